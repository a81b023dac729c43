"""Presence annotation through the API and its pages."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.models import F
from sklearn.metrics import cohen_kappa_score

from lscd_site.annotation.inventory.actions import change
from lscd_site.annotation.presence.actions import configure
from lscd_site.annotation.presence.models import Mark, Sheet
from lscd_site.datasets.models import Project, Usage, touch
from lscd_site.datasets.projects.actions import change_settings
from tests.annotation.presence_steps import (
    API,
    annotate,
    case_path,
    fill,
    gold,
    mark,
    sense,
    usages,
)
from tests.support import export, import_files, import_path, read_table

RIVER, TOWN = range(5), range(5, 10)
AGREED = {("1900", "shore"): RIVER, ("2000", "shore"): RIVER, ("2000", "money"): TOWN}


@pytest.fixture
def bank(empty_project, cast):
    configure(fill(empty_project))
    return empty_project


@pytest.fixture
def disputed(bank, client_of):
    """The second annotator alone finds `row` in 1900. Returns that annotator's sheets."""
    annotate(client_of("annotator1"), AGREED)
    return annotate(client_of("annotator2"), AGREED | {("1900", "row"): TOWN})


def waiting(client):
    rows = client.get(f"{API}disagreements/").json()["results"]
    return [(row["grouping"], row["sense"]) for row in rows]


def edit(project, action, *keys, **plan):
    change(project.words.get(), None, "why", action=action, senses=list(map(sense, keys)), **plan)


def test_marks_become_gold_through_agreement_and_adjudication(bank, client_of):
    annotate(client_of("annotator1"), AGREED)
    assert gold(bank)[0] == {"money": "??", "row": "??", "shore": "??"}
    second = client_of("annotator2")
    paths = annotate(second, AGREED | {("1900", "row"): TOWN})
    present, found = gold(bank)
    assert present == {"shore": "11", "money": "01", "row": "?0"} and found["labels"] is None

    judge = client_of("adjudicator")
    assert waiting(judge) == [("1900", "row")]
    assert mark(judge, case_path("1900"), "1900", "row", True).status_code == 200
    present, found = gold(bank)
    assert present["row"] == "10" and not waiting(judge)
    assert (found["labels"], found["gained"], found["lost"]) == ("SA,SR", ["money"], ["row"])
    assert sorted(found["weak"]) == ["money", "row"] and found["graded"] is None
    early, late = judge.get(API).json()["agreement"]["periods"]
    assert early["kappa"] == pytest.approx(cohen_kappa_score([1, 0, 0], [1, 0, 1]))
    assert late["kappa"] == 1
    tables = client_of("researcher").get("/api/projects/test/statistics/").json()["tables"]
    assert "Presence & $0.40$ & $1.00$ & $0.67$ & 6" in tables["agreement"]["tex"]

    mark(second, paths["1900"], "1900", "row", False, [5])
    assert gold(bank)[0]["row"] == "10" and waiting(judge) == [("1900", "row")]


def test_a_decision_made_on_an_old_view_asks_for_another_look(disputed, client_of):
    judge, path = client_of("adjudicator"), case_path("1900")
    seen = next(row["seen"] for row in judge.get(path).json()["senses"] if row["sense"] == "row")
    mark(client_of("annotator2"), disputed["1900"], "1900", "row", False, [])
    assert mark(judge, path, "1900", "row", True, seen=seen).status_code == 400
    mark(judge, path, "1900", "row", True, seen=seen, comment="known from elsewhere")
    assert waiting(judge) == [("1900", "row")]


def test_a_mark_needs_its_proof_and_counts_once(bank, client_of):
    client = client_of("annotator1")
    path = annotate(client, AGREED)["1900"]
    before = Mark.objects.count()
    for refused, cause in [
        (mark(client, path, "1900", "row", True, [5, 6, 7, 8, 8]), "this has 4"),
        (mark(client, path, "1900", "row", False, TOWN), "so the sense is present"),
        (mark(client, path, "2000", "row", True, TOWN), "not one of this word and period"),
        (mark(client, path, "1900", "row", True, range(4, 9)), "already proves the sense shore"),
        (client.post(path, {"sense": 0, "present": False}), "(shore)"),
    ]:
        assert refused.status_code == 400 and cause in refused.json()["detail"]
    for _ in range(2):
        mark(client, path, "1900", "row", True, TOWN)
    assert Mark.objects.count() == before + 1


def test_annotators_see_neither_other_marks_nor_the_period(disputed, bank, client_of):
    first, second = client_of("annotator1"), client_of("annotator2")
    mark(client_of("adjudicator"), case_path("1900"), "1900", "row", False, comment="secret")
    path = disputed["1900"]
    for shown in (path, path + "usages/", path[4:], "/projects/test/presence/sheets/"):
        text = second.get(shown).text
        assert not [s for s in ("annotator1", "secret", " 1900", '"1900', "old3") if s in text]
    assert first.get(path).status_code == first.get(path[4:]).status_code == 404
    assert first.get(case_path("1900")).status_code == 403
    assert "/presence/sheets/" in first.get("/").text
    assert "/presence/sheets/" not in client_of("adjudicator").get("/").text
    configure(bank, show_periods=True)
    assert second.get(path).json()["title"] == "1900"
    configure(bank, open=False)
    assert mark(second, path, "1900", "money", None).status_code == 404


def test_no_sheet_gets_too_many_annotators_and_an_abandoned_one_returns(bank, client_of):
    configure(bank, per_sheet=1)
    clients, barrier = [client_of(f"annotator{n}") for n in "123"], threading.Barrier(3)

    def take(client):
        barrier.wait()
        try:
            return client.post(f"{API}sheets/").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as pool:
        statuses = list(pool.map(take, clients))
    assert sorted(statuses) == [200, 200, 400]
    late = clients[statuses.index(400)]
    assert "with other annotators" in late.get("/projects/test/presence/sheets/").text
    Sheet.objects.update(active=F("active") - timedelta(days=4))
    assert late.post(f"{API}sheets/").status_code == 200


def test_the_sheets_of_someone_left_out_go_to_others(disputed, bank, client_of):
    mark(client_of("adjudicator"), case_path("1900"), "1900", "row", False)
    third = client_of("annotator3")
    assert third.post(f"{API}sheets/").status_code == 400
    bank.annotators.filter(user__username__in=["annotator2", "adjudicator"]).update(left_out=True)
    assert gold(bank)[0] == {"money": "??", "row": "0?", "shore": "??"}
    assert client_of("annotator2").get(disputed["1900"]).status_code == 404
    annotate(third, AGREED)
    assert gold(bank)[1]["labels"] == "SA"


def test_a_crowd_worker_gets_no_sheet(bank, cast, client_of):
    cast.annotator3.set_unusable_password()
    cast.annotator3.save()
    assert client_of("annotator3").post(f"{API}sheets/").status_code == 404


def test_search(bank, client_of):
    import_files(
        bank, {"u.csv": "id,word,period,text\nx,bank,1900,ØL at the bank (100%) cafe\u0301\n"}
    )
    client = client_of("adjudicator")
    counts = {"": 11, "RIVER": 5, '"the  river" -3': 4, "river town": 0, "øl": 1, "café": 1}
    for search, count in (counts | {"(100%": 1, ".*": 0, '-river "': 0, '" "': 11}).items():
        assert client.get(case_path("1900") + "usages/", {"q": search}).json()["count"] == count


def test_marks_follow_merges_restores_and_splits(bank, client_of):
    found = {("1900", "shore"): RIVER, ("2000", "shore"): [0, 1], ("2000", "row"): [2, 3]}
    clients = [client_of("annotator1"), client_of("annotator2")]
    paths = [annotate(client, found) for client in clients]
    edit(bank, "merge", "shore", into=sense("row"))
    assert gold(bank)[0] == {"money": "00", "row": "1?"}
    assert client_of("adjudicator").get(API).json()["progress"] == {"finished": 2, "wanted": 4}
    for client, path in zip(clients, paths, strict=True):
        mark(client, path["2000"], "2000", "row", True, RIVER)
    assert gold(bank)[0] == {"money": "00", "row": "11"}
    edit(bank, "restore", "shore")
    assert gold(bank)[0] == {"money": "00", "row": "0?", "shore": "10"}
    edit(bank, "split", "shore", parts=["of a river", "of a lake"])
    present, found = gold(bank)
    assert sorted(present.values()) == ["00", "0?", "??", "??"] and found["labels"] is None


def test_collected_instances_count_once_fewer_are_needed(bank, client_of):
    for name in ("annotator1", "annotator2"):
        annotate(client_of(name), {("1900", "row"): range(3)})
    bank.min_instances = 3
    bank.save()
    assert gold(bank)[0]["row"] == "10"


def test_marks_with_too_few_instances_reopen_once_more_are_needed(disputed, bank, client_of):
    judge = client_of("adjudicator")
    mark(judge, case_path("1900"), "1900", "row", True)
    mark(judge, case_path("2000"), "2000", "row", True, [], comment="known from elsewhere")
    before = gold(bank)[0]
    assert before == {"shore": "11", "money": "01", "row": "11"}
    change_settings(bank, min_instances=6)
    assert gold(bank)[0] == {"shore": "??", "money": "0?", "row": "?1"}
    assert waiting(judge) == [("1900", "row")]
    assert judge.get(API).json()["progress"]["finished"] == 0
    change_settings(bank, min_instances=5)
    assert gold(bank)[0] == before


def test_an_absence_does_not_cover_usages_that_came_later(disputed, bank, client_of):
    judge = client_of("adjudicator")
    mark(judge, case_path("1900"), "1900", "row", False)
    assert gold(bank)[1]["labels"] == "SA"
    import_files(bank, {"more.csv": "id,word,period,text\nx,bank,1900,The bank lent money.\n"})
    present, found = gold(bank)
    assert present == {"shore": "11", "money": "?1", "row": "?0"} and found["labels"] is None
    assert waiting(judge) == [("1900", "row")]
    mark(judge, case_path("1900"), "1900", "row", False)
    assert gold(bank)[0]["row"] == "00"


def test_a_decision_that_an_edit_undermines_returns_to_the_adjudicator(disputed, bank, client_of):
    judge = client_of("adjudicator")
    mark(judge, case_path("1900"), "1900", "row", True)
    proof = Usage.objects.filter(pk__in=usages("1900", [5]))
    for excluded, state, queue in [(True, "?0", [("1900", "row")]), (False, "10", [])]:
        proof.update(excluded=excluded)
        touch(bank.words.all())
        assert gold(bank)[0]["row"] == state and waiting(judge) == queue
    mark(judge, case_path("1900"), "1900", "row", False)
    edit(bank, "merge", "row", into=sense("money"))
    assert gold(bank)[0]["money"] == "?1" and waiting(judge) == [("1900", "money")]


def test_conflicts_with_instance_labels(disputed, bank, client_of):
    labels = {f"old{n}": "money" for n in TOWN} | {"old0": "row"}
    labels |= {f"new{n}": "shore" for n in range(6)}
    rows = "".join(f"{name},bank,{key}\n" for name, key in labels.items())
    import_files(bank, {"labels.csv": "id,word,sense\n" + rows + "old1,bank,shore\n"})
    assert gold(bank)[0] == {"shore": "11", "money": "11", "row": "00"}
    judge = client_of("adjudicator")

    def conflicts():
        rows = judge.get(f"{API}conflicts/").json()["results"]
        return {(row["grouping"], row["sense"]): row["conflict"] for row in rows}

    expected = {("1900", "money"): "absent", ("1900", "shore"): "present"}
    assert conflicts() == expected | {("2000", "money"): "present"}
    mark(judge, case_path("1900"), "1900", "money", False)
    assert gold(bank)[0]["money"] == "01" and conflicts()["1900", "money"] == "absent"
    period = bank.periods.get(name="1900").pk
    evidence = judge.get(f"{API}evidence/{sense('shore')}/{period}/").json()["results"]
    assert [(e["identifier"], e["sense"]) for e in evidence[:2]] == [
        ("old0", "row"),
        ("old1", "shore"),
    ]


@pytest.mark.sqlite_only
def test_marks_survive_a_round_trip(disputed, bank, client_of, tmp_path):
    mark(client_of("adjudicator"), case_path("2000"), "2000", "money", False, comment="names only")
    first = export(bank, "senses", tmp_path / "first")
    assert import_path(bank, first)[0].startswith("Nothing new")
    copy = Project.objects.create(slug="copy", name="Copy")
    import_path(copy, first)
    second = export(copy, "senses", tmp_path / "second")
    for name in ("presence.tsv", "changes.tsv", "marks.tsv"):
        rows = [sorted(map(str, read_table(folder / name))) for folder in (first, second)]
        assert rows[0] == rows[1] != []


def test_the_task_is_set_up_by_the_api_and_the_command(empty_project, client_of, capsys):
    researcher = client_of("researcher")
    assert "No word has senses" in researcher.put(API, {}).json()["detail"]
    fill(empty_project)
    assert "no member “eve”" in researcher.put(API, {"people": ["eve"]}).json()["detail"]
    assert client_of("adjudicator").put(API, {}).status_code == 403
    researcher.put(API, {"people": ["annotator1"], "words": ["bank"]})
    assert client_of("annotator2").post(f"{API}sheets/").status_code == 404
    annotate(client_of("annotator1"), AGREED)
    call_command("presence", "test", "--per-sheet", "1")
    assert "Sets finished: 2 of 2" in capsys.readouterr().out
    assert gold(empty_project)[1]["labels"] == "SA"
