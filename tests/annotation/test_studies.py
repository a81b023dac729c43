"""Designs, rounds and assignment, through the API, the form and the command."""

from collections import Counter
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from lscd_site.annotation.models import Item, Judgment, Study
from lscd_site.annotation.work import offline, returns
from lscd_site.annotation.work.actions import Answer, record_answers
from tests.annotation.study_steps import API, PAGES, add_usages, first
from tests.support import answer, answer_all, open_study, run_jobs, turn


def asked(study):
    rows = study.items.order_by("position").values_list("usage__identifier", "other__identifier")
    return list(rows)


def create(client, **fields):
    response = client.post(API, fields)
    assert response.status_code == 201, response.json()
    run_jobs()
    return Study.objects.get(pk=response.json()["id"])


@pytest.mark.parametrize(
    ("fields", "items", "judgments"),
    [
        ({"design": "all"}, 45, 90),
        ({"design": "share", "size": 10}, 5, 10),
        ({"design": "groups", "size": 4, "per_item": 3}, 12, 36),
        ({"design": "matched", "size": 30}, 5, 10),
        ({"design": "usages", "overlap": 20}, 10, 12),
        ({"design": "sample", "size": 3, "task": "ratings"}, 12, 24),
        ({"design": "all", "per_item": 1, "pilot": 5}, 45, 50),
    ],
)
def test_the_estimate_is_what_is_drawn(project, client_of, fields, items, judgments):
    add_usages(project, 3)
    client = client_of("researcher")
    effort = client.post(API + "estimate/", {"name": "S"} | fields).json()
    assert not Study.objects.exists()
    study = create(client, name="S", **fields)
    assert (effort["items"], effort["judgments"]) == (items, judgments)
    assert (study.items.count(), sum(i.needed for i in study.items.all())) == (items, judgments)
    assert effort["hours"] == pytest.approx(judgments * effort["seconds"] / 3600)
    assert {item.reason for item in study.items.all()} == {"random"}


def test_hours_follow_the_projects_pace_without_breaks(project, client_of):
    add_usages(project, 4)
    study, client = open_study(project), client_of("annotator1")
    times = iter([3600] + [5] * 65)
    while hand := turn(client, study).json()["hand"]:
        turn(
            client,
            study,
            answers=[{"key": "k", "item": i, "label": 4, "seconds": next(times)} for i in hand],
        )
    effort = client_of("researcher").post(API + "estimate/", {"name": "S", "design": "all"}).json()
    assert (effort["measured"], effort["seconds"]) == (True, pytest.approx((120 + 5 * 65) / 66))


def test_the_seed_decides_items_and_order(project):
    add_usages(project, 5)
    one, same, other = (asked(open_study(project, "groups", size=5, seed=s)) for s in (1, 1, 2))
    assert one == same != other


@pytest.mark.parametrize(
    ("design", "counts"), [("groups", [9, 9, 3]), ("matched", [3, 1]), ("sample", [6, 2])]
)
def test_a_further_round_draws_only_what_is_new(project, client_of, design, counts):
    add_usages(project, 2)
    client = client_of("researcher")
    rounds = [create(client, name="Main", design=design, size=3, consent="Agree.")]
    for _ in counts[1:]:
        rounds.append(create(client, previous=rounds[-1].pk))
    everything = [subject for study in rounds for subject in asked(study)]
    assert [study.item_count for study in rounds] == counts
    assert len(set(everything)) == len(everything)
    assert (rounds[-1].name, rounds[-1].consent) == (f"Main, round {len(counts)}", "Agree.")
    if design == "matched":
        assert len({usage for pair in everything for usage in pair}) == 8


def upload(client, content, **fields):
    file = SimpleUploadedFile("pairs.csv", content)
    form = {"name": "Listed", "design": "list", "file": file} | fields
    response = client.post(PAGES + "new/", form, format="multipart")
    run_jobs()
    return response


@pytest.mark.parametrize(
    "content",
    [
        b"identifier1,identifier2\nold1,new1\nnew2,old2\nnew1,old1\n",
        "List\n\nIdentifier 2;Word;Identifier 1\r\nnew1 ;Bank;old1\r\n;;\r\nold2;bank;new2".encode(
            "utf-16"
        ),
    ],
)
def test_an_uploaded_list_is_asked_once_per_pair(project, client_of, content):
    assert upload(client_of("researcher"), content).status_code == 302
    study = Study.objects.get()
    assert {frozenset(pair) for pair in asked(study)} == {
        frozenset(["old1", "new1"]),
        frozenset(["old2", "new2"]),
    }
    assert [item.reason for item in study.items.all()] == ["listed"] * 2


def test_a_wrong_list_names_its_rows_and_creates_nothing(project, client_of):
    page = upload(client_of("researcher"), b"identifier1,identifier2\nold1,old1\nold1,x\n").text
    assert "pairs.csv, row 2: a usage is paired with itself" in page
    assert "pairs.csv, row 3: the project has no usage “x”" in page
    assert "needs a header with" in upload(client_of("researcher"), b"a,b\n1,2\n").text
    assert not Study.objects.exists()


def test_fixed_shares_are_even_and_can_be_ended(project, cast, client_of):
    add_usages(project, 1)
    people = [cast.annotator1, cast.annotator2, cast.annotator3]
    study = open_study(project, fixed=True, annotators=people)
    for name in ("annotator1", "annotator2"):
        assert len(answer_all(client_of(name), study, first)) == 10
    client_of("researcher").patch(f"{API}{study.pk}/", {"end_fixed_shares": True})
    for name in ("annotator1", "annotator2"):
        assert len(answer_all(client_of(name), study, first)) == 5
    assert set(Counter(Judgment.objects.values_list("item", flat=True)).values()) == {2}


@pytest.mark.parametrize(("choice", "again"), [("keep_pilot", 0), ("repeat_pilot", 2)])
def test_the_main_round_waits_for_the_pilots_review(project, client_of, choice, again):
    study, one, two = open_study(project, pilot=2), client_of("annotator1"), client_of("annotator2")
    turn(one, study, skips=turn(one, study).json()["hand"][:1])
    pilot = answer_all(one, study, lambda item: 4)
    assert len(pilot) == len(answer_all(two, study, lambda item: 1)) == 2
    assert turn(one, study).json()["status"] == "pilot"
    researcher = client_of("researcher")
    review = researcher.get(f"{API}{study.pk}/quality/").json()
    assert (review["compared"], len(review["hardest"])) == (2, 2)
    assert review["alpha"] < 0
    assert researcher.patch(f"{API}{study.pk}/", {"main_round": choice}).status_code == 200
    assert Judgment.objects.count() == 4 - 2 * again
    for client in (one, two):
        assert len(answer_all(client, study, lambda item: 3)) == 4 + again
    study.refresh_from_db()
    assert (Judgment.objects.count(), study.answered, study.wanted) == (12, 12, 12)
    assert Judgment.with_staged.count() == 12 + 2 * again


def test_a_retry_does_not_answer_an_item_that_is_asked_again(project, client_of):
    study, client = open_study(project, per_item=1), client_of("annotator1")
    item = turn(client, study).json()["items"][0]
    answer(client, study, item, 4, key="once")
    assert [returns.ask_again(Judgment.objects.all()) for _ in range(2)] == [1, 0]
    assert item["id"] in answer(client, study, item, 4, key="once").json()["hand"]
    assert Judgment.objects.count() == 1


def test_withdrawn_items_leave_hands_and_progress_still_ends(project, client_of):
    study, client = open_study(project, per_item=1), client_of("annotator1")
    turn(client, study)
    bad = Item.objects.filter(usage__identifier="old1")
    returns.withdraw(bad)
    assert len(answer_all(client, study, first)) == 3
    study.refresh_from_db()
    assert (study.answered, study.wanted) == (3, 3)
    assert client.get("/api/my/studies/").json()[0]["remaining"] == 0
    returns.restore(bad)
    assert len(answer_all(client, study, first)) == 3


def test_a_sheet_holds_its_items_apart_from_every_hand(project, cast, client_of):
    study = open_study(project, per_item=1, annotators=[cast.annotator1, cast.annotator2])
    enrolment = study.enrolments.get(annotator__user=cast.annotator1).pk
    sheet = offline.reserve(enrolment)
    assert (len(sheet), offline.reserve(enrolment)) == (3, sheet)
    online = answer_all(client_of("annotator1"), study, first)
    assert {item["id"] for item in online}.isdisjoint(sheet)
    assert turn(client_of("annotator2"), study).json()["status"] == "waiting"
    assert record_answers(enrolment, [Answer("k", sheet[0], 2)]) == 1
    offline.release(enrolment)
    assert turn(client_of("annotator2"), study).json()["hand"] == sheet[1:]


def test_the_command_creates_follows_and_closes(project, client_of, tmp_path):
    def lscd(*arguments):
        call_command("study", *map(str, arguments), stdout=(out := StringIO()))
        return out.getvalue()

    (guidelines := tmp_path / "g.md").write_text("Judge **carefully**.")
    creation = ["create", "test", "--name", "First", "--design", "all", "--guidelines", guidelines]
    assert "6 items and 12 judgments" in lscd(*creation, "--dry-run")
    lscd(*creation, "--closed")
    study = Study.objects.get()
    assert (study.state, study.guidelines) == ("closed", "Judge **carefully**.")
    lscd("open", "test", study.pk)
    answer_all(client_of("annotator1"), study, first)
    status = lscd("status", "test", study.pk)
    assert "First\tpairs\topen\t6\t12" in status
    assert "annotator1\t6\t" in status
    assert "\tclosed\t" in lscd("close", "test", study.pk)
    with pytest.raises(SystemExit, match="--per-item"):
        lscd(*creation, "--per-item", "0")
