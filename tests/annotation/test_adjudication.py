import pytest

from tests.support import answer_all, compute_gold, export, open_study, read_table

API = "/api/projects/test/"


def waiting(client):
    return client.get(API + "disagreements/").json()["results"]


def disagree_on_one(project, client_of, design, **fields):
    study = open_study(project, design, **fields)
    first = answer_all(client_of("annotator1"), study, lambda item: item["options"][0]["label"])[0]
    answer_all(
        client_of("annotator2"), study, lambda i: i["options"][i["id"] == first["id"]]["label"]
    )
    compute_gold(project)
    return study


def decide(client, case, choice):
    body = {key: case[key] for key in ("task", "usage", "other", "seen")}
    label = case["options"][choice]["label"]
    return client.post(API + "decisions/", body | {"label": label, "reason": "because"})


@pytest.mark.parametrize("design", ["all", "usages"])
def test_a_decision_stays_and_a_late_judgment_flags_it(project, client_of, design):
    study, client = (
        disagree_on_one(project, client_of, design, per_item=3),
        client_of("adjudicator"),
    )
    [case] = waiting(client)
    assert [given["annotator"] for given in case["answers"]] == ["annotator1", "annotator2"]
    assert decide(client, case, 1).status_code == 201
    assert waiting(client) == []
    compute_gold(project)
    assert waiting(client) == []

    answer_all(client_of("annotator3"), study, lambda item: item["options"][0]["label"])
    compute_gold(project)
    [again] = waiting(client)
    assert [(d["label"], d["reason"]) for d in again["decisions"]] == [
        (case["options"][1]["label"], "because")
    ]


def test_a_decision_on_evidence_that_has_changed_since_it_was_read_is_flagged(project, client_of):
    study, client = disagree_on_one(project, client_of, "all", per_item=3), client_of("adjudicator")
    [case] = waiting(client)
    answer_all(client_of("annotator3"), study, lambda item: 1)
    decide(client, case, 0)
    compute_gold(project)
    assert any(queued["decisions"] for queued in waiting(client))


def test_a_decision_replaces_the_weight_but_not_the_agreement(project, client_of, tmp_path):
    disagree_on_one(project, client_of, "matched", size=1)
    before = export(project, "wug", tmp_path / "before") / "stats"
    decide(client_of("adjudicator"), waiting(client_of("adjudicator"))[0], 3)
    after = export(project, "wug", tmp_path / "after") / "stats"
    compare = [read_table(f / "opt/stats_groupings.csv")[0]["COMPARE"] for f in (before, after)]
    assert compare == ["3.5", "1.0"]
    assert read_table(before / "stats_agreement.csv") == read_table(after / "stats_agreement.csv")


def test_a_tied_sense_has_no_gold_until_it_is_decided(project, client_of, tmp_path):
    def senses():
        instances = read_table(export(project, "senses", tmp_path) / "instances.tsv")
        return sorted(row["sense"] for row in instances)

    disagree_on_one(project, client_of, "usages")
    assert senses() == ["", "money", "money", "money"]
    decide(client_of("adjudicator"), waiting(client_of("adjudicator"))[0], 1)
    assert senses() == ["money", "money", "money", "shore"]
