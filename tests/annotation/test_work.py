"""The annotator's round trip, with the faults that annotation tools are known for."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from lscd_site.annotation import evidence
from lscd_site.annotation.models import Judgment, Lease
from tests.support import answer, answer_all, import_files, open_study, turn


@pytest.fixture(params=["all", "usages"])
def design(request):
    return request.param


def label(item, choice=0):
    return item["options"][choice]["label"]


def counting(project):
    return evidence.load(project, project.words.get()).judgments


def expire_leases():
    Lease.objects.exclude(expires=None).update(expires=timezone.now() - timedelta(seconds=1))


def test_a_correction_counts_once_and_keeps_the_old_answer(project, client_of, design):
    study, client = open_study(project, design), client_of("annotator1")
    item = turn(client, study).json()["items"][0]
    answer(client, study, item, label(item, 0))
    assert answer(client, study, item, label(item, 1), comment="slip").json()["answered"] == 1
    assert Judgment.objects.count() == 2
    assert [judgment.comment for judgment in counting(project)] == ["slip"]
    [own] = client.get(f"/api/projects/test/studies/{study.pk}/history/").json()["results"]
    assert (own["id"], own["label"], own["usages"]) == (item["id"], label(item, 1), item["usages"])


def test_a_retry_is_stored_once_and_does_not_undo_a_correction(project, client_of, design):
    study, client = open_study(project, design), client_of("annotator1")
    item = turn(client, study).json()["items"][0]
    answer(client, study, item, label(item, 0), key="first")
    answer(client, study, item, label(item, 1), key="second")
    assert answer(client, study, item, label(item, 0), key="first").status_code == 200
    assert list(Judgment.objects.order_by("id").values_list("key", flat=True)) == [
        "first",
        "second",
    ]


def test_answers_from_two_tabs_land_on_their_own_items(project, client_of, design):
    study, client = open_study(project, design), client_of("annotator1")
    one, other = turn(client, study).json()["items"][:2]
    answer(client, study, other, label(other, 1), comment="other")
    answer(client, study, one, label(one, 0), comment="one")
    assert {j.item_id: j.comment for j in counting(project)} == {
        one["id"]: "one",
        other["id"]: "other",
    }


def test_a_label_outside_the_scale_is_refused_with_its_whole_batch(project, client_of):
    study, client = open_study(project), client_of("annotator1")
    first, second = turn(client, study).json()["hand"][:2]
    answers = [{"key": "a", "item": first, "label": 4}, {"key": "b", "item": second, "label": 5}]
    response = turn(client, study, answers=answers)
    assert (response.status_code, response.json()["key"]) == (400, "b")
    assert "4 (Identical), 3 (Closely related)" in response.json()["detail"]
    assert not Judgment.objects.exists()


def test_a_label_that_is_no_sense_of_the_word_is_refused(project, client_of):
    study, client = open_study(project, "usages"), client_of("annotator1")
    item = turn(client, study).json()["items"][0]
    response = answer(client, study, item, 10**20)
    assert (response.status_code, Judgment.objects.count()) == (400, 0)
    assert all(option["text"] in response.json()["detail"] for option in item["options"])


def test_an_item_that_was_given_to_someone_else_cannot_be_answered(project, client_of):
    study = open_study(project, per_item=1)
    item = turn(client_of("annotator1"), study).json()["items"][0]
    assert answer(client_of("annotator2"), study, item, 4).status_code == 400


def test_annotators_at_the_same_instant_fill_each_item_exactly(project, client_of, design):
    rows = "".join(f"n{n},bank,1900,bank number {n}\n" for n in range(30 if design != "all" else 5))
    import_files(project, {"more.csv": "id,word,period,text\n" + rows})
    study = open_study(project, design, per_item=2)
    clients = [client_of(name) for name in ("annotator1", "annotator2", "annotator3", "admin")]

    def work(client):
        try:
            return [item["id"] for item in answer_all(client, study, label)]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        done = list(pool.map(work, clients))
    assert all(len(items) == len(set(items)) for items in done)
    assert Counter(Counter(item for items in done for item in items).values()) == {
        2: study.item_count
    }


def test_items_held_by_someone_who_left_come_back(project, client_of, design):
    study, stayer = open_study(project, design, per_item=1), client_of("annotator2")
    turn(client_of("annotator1"), study)
    assert turn(stayer, study).json()["status"] == "waiting"
    expire_leases()
    assert len(answer_all(stayer, study, label)) == study.item_count
    assert turn(stayer, study).json()["status"] == "finished"


def test_an_answer_that_outlives_its_lease_is_kept(project, client_of, design):
    study, late = open_study(project, design, per_item=1), client_of("annotator1")
    item = turn(late, study).json()["items"][0]
    expire_leases()
    answer_all(client_of("annotator2"), study, label)
    assert answer(late, study, item, label(item)).status_code == 200
    study.refresh_from_db()
    assert (len(counting(project)), study.answered) == (study.item_count + 1, study.item_count)


def test_a_latecomer_gets_all_that_still_needs_a_judgment(project, client_of, design):
    study = open_study(project, design, per_item=2)
    for name, expected in [("annotator1", 1), ("annotator2", 1), ("annotator3", 0)]:
        assert len(answer_all(client_of(name), study, label)) == expected * study.item_count


def test_a_skipped_item_comes_last(project, client_of, design):
    study, client = open_study(project, design), client_of("annotator1")
    first = turn(client, study).json()["items"][0]["id"]
    items = [item["id"] for item in turn(client, study, skips=[first]).json()["items"]]
    assert (items[-1], len(items)) == (first, study.item_count)


def test_a_closed_study_gives_nothing_but_takes_unsent_answers(project, client_of):
    study, client = open_study(project), client_of("annotator1")
    item = turn(client, study).json()["items"][0]
    client_of("researcher").patch(f"/api/projects/test/studies/{study.pk}/", {"open": False})
    result = answer(client, study, item, 3).json()
    assert (result["status"], result["items"], result["answered"]) == ("closed", [], 1)


def test_items_tell_nothing_of_periods_and_put_the_earlier_on_either_side(project, client_of):
    rows = "".join(
        f"x{p}{n},bank,{p},{t} bank\n" for p, t in [(1900, "A"), (2000, "B")] for n in range(6)
    )
    import_files(project, {"more.csv": "id,word,period,text\n" + rows})
    study = open_study(project, "groups", size=100)
    items = answer_all(client_of("annotator1"), study, label)
    keys = {"id", "lemma", "usages", "folds", "gloss", "options"}
    assert {key for item in items for key in item} == keys
    assert {("A ", "B "), ("B ", "A ")} <= {tuple(u[0] for u in item["usages"]) for item in items}


def test_only_chosen_annotators_take_part(project, cast, client_of):
    study = open_study(project, annotators=[cast.annotator1])
    assert turn(client_of("annotator2"), study).status_code == 404
    assert client_of("annotator2").get("/api/my/studies/").json() == []
    [mine] = client_of("annotator1").get("/api/my/studies/").json()
    assert (mine["study"], mine["remaining"]) == (study.pk, 6)


def test_a_removed_account_leaves_its_judgments_under_a_pseudonym(project, cast, client_of, design):
    answered = answer_all(client_of("annotator1"), open_study(project, design), label)
    cast.annotator1.delete()
    assert len(counting(project)) == len(answered) > 0
    assert str(project.annotators.get()).startswith("annotator-")
