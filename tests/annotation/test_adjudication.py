import itertools

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from lscd_site.annotation.models import Decision, Judgment, WordGold
from lscd_site.annotation.work.folding import folds
from lscd_site.datasets.models import Usage
from tests.support import (
    answer_all,
    compute_gold,
    export,
    import_files,
    open_study,
    read_table,
    turn,
)

API = "/api/projects/test/"
OURS, PAGES = API + "adjudication/", "/projects/test/adjudication/"


def waiting(client, **filters):
    return client.get(API + "disagreements/", filters).json()["results"]


def disagree_on_one(project, client_of, design, **fields):
    study = open_study(project, design, **fields)
    first = answer_all(client_of("annotator1"), study, lambda item: item["options"][0]["label"])[0]
    answer_all(
        client_of("annotator2"), study, lambda i: i["options"][i["id"] == first["id"]]["label"]
    )
    compute_gold(project)
    return study


def decide(client, case, choice):
    body = {key: case[key] for key in ("task", "usage", "other", "seen", "standing")}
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


def judged(project, answers):
    """Import and compute a word from {"a1 b2": "413"}: usages a… are early, and b… late."""
    names = sorted({name for pair in answers for name in pair.split()})
    uses = "".join(f"rock\t{name}\t{name[0]}\t{name} rock\n" for name in names)
    rows = "".join(
        f"rock\t{'\t'.join(pair.split())}\tperson{n}\t{value}\n"
        for pair, values in answers.items()
        for n, value in enumerate(values)
    )
    files = {
        "rock/uses.csv": "lemma\tidentifier\tgrouping\tcontext\n" + uses,
        "rock/judgments.csv": "lemma\tidentifier1\tidentifier2\tannotator\tjudgment\n" + rows,
    }
    import_files(project, files)
    compute_gold(project)


def pair_of(case):
    return " ".join(sorted(segments[0].strip() for segments in case["usages"]))


def alike(names):
    return {f"{a} {b}": "44" for a, b in itertools.combinations(names.split(), 2)}


def test_cases_that_can_change_the_result_come_first_and_do_change_it(empty_project, client_of):
    # b2 and b3 are a new sense, which counts as gained if b4 joins them. a5 may join a1 or not.
    clear = alike("a1 a2 a3 a4 b1") | alike("b2 b3") | {"a1 b2": "11", "a2 b3": "11"}
    judged(empty_project, clear | {"a3 a4": "14", "a1 a5": "13", "b3 b4": "13", "a1 a2": "43"})
    client = client_of("adjudicator")
    cases = waiting(client)
    ranked = [(pair_of(case), case["effect"]) for case in cases]
    assert ranked == [("b3 b4", 2), ("a1 a5", 1), ("a3 a4", 0), ("a1 a2", 0)]
    assert waiting(client, effect=0) == cases[2:]

    def gained():
        compute_gold(empty_project)
        return WordGold.objects.get().pairs["changes"][0]["change_binary_gain"]

    decide(client, cases[1], 1), decide(client, cases[2], 3)
    assert gained() == 0
    decide(client, cases[0], 1)
    assert gained() == 1


@pytest.mark.parametrize(("minimum", "effect"), [(1, 2), (5, 1)])
def test_a_sense_case_ranks_by_whether_presence_is_at_stake(project, client_of, minimum, effect):
    project.min_instances = minimum
    project.save()
    disagree_on_one(project, client_of, "usages")
    assert [case["effect"] for case in waiting(client_of("adjudicator"))] == [effect]


MIXED = {"a1 a2": "43", "a1 b1": "32", "a1 b2": "42", "a2 b1": "40", "a2 b2": "441", "b1 b2": "001"}


def test_the_rules_say_what_counts_and_who_is_named(empty_project, client_of):
    judged(empty_project, MIXED)
    client, researcher = client_of("adjudicator"), client_of("researcher")

    def left_out_by(**rules):
        assert researcher.patch(OURS + "rules/", rules).status_code == 200
        compute_gold(empty_project)
        return sorted(MIXED.keys() - set(map(pair_of, waiting(client))))

    assert left_out_by() == []
    assert left_out_by(pairs="threshold") == ["a1 a2"]
    assert left_out_by(pairs="two") == ["a1 a2", "a1 b1"]
    assert left_out_by(pairs="any", undecided=False) == ["a2 b1", "b1 b2"]
    assert left_out_by(undecided=True, outvoted=False) == ["a2 b2"]

    case = waiting(client)[0]
    paths = (API + "disagreements/", f"{PAGES}pairs/{case['usage']}/{case['other']}/")
    assert all("person0" in client.get(path).text for path in paths)
    assert client.patch(OURS + "rules/", {"blind": True}).status_code == 403
    left_out_by(blind=True)
    assert not any("person0" in client.get(path).text for path in paths)
    assert "adjudicators: no → yes" in client.get(PAGES + "trail/").text


def test_majorities_are_accepted_together_and_undone_together(empty_project, client_of):
    judged(empty_project, MIXED | {"a1 a3": "1122", "a2 a3": "323"})
    client = client_of("adjudicator")
    before = {pair_of(case) for case in waiting(client)}
    assert {pair_of(case) for case in waiting(client, show="majority")} == {"a2 b2", "a2 a3"}
    assert client.post(OURS + "majorities/", {"task": "senses"}).status_code == 400
    act = client.post(OURS + "majorities/", {}).json()
    decided = client.get(API + "decisions/").json()["results"]
    assert {pair_of(c): c["decisions"][0]["label"] for c in decided} == {"a2 b2": 4, "a2 a3": 3}
    assert (act["count"], len(waiting(client))) == (2, len(before) - 2)

    assert client.post(f"{OURS}trail/{act['id']}/undo/").status_code == 201
    assert client.post(f"{OURS}trail/{act['id']}/undo/").status_code == 400
    compute_gold(empty_project)
    assert {pair_of(case) for case in waiting(client)} == before
    assert Decision.objects.count() == 2
    trail = client.get(OURS + "trail/").json()["results"]
    assert [(line["kind"], line["by"], line["undoable"]) for line in trail] == [
        ("undo", "adjudicator", False),
        ("accept", "adjudicator", False),
    ]


def test_a_decision_is_not_doubled_or_overwritten_unseen_and_undo_steps_back(
    empty_project, client_of
):
    judged(empty_project, {"a1 b1": "42"})
    client, other = client_of("adjudicator"), client_of("researcher")
    [case] = waiting(client)
    first = decide(client, case, 3).json()
    assert decide(client, case, 3).json() == first
    assert "changed while you read it" in decide(other, case, 0).json()["detail"]
    second = decide(other, client.get(API + "decisions/").json()["results"][0], 0).json()

    def compare():
        compute_gold(empty_project)
        return WordGold.objects.get().pairs["changes"][0]["COMPARE"]

    assert (compare(), Decision.objects.count()) == (4, 2)
    client.post(f"{OURS}trail/{second['id']}/undo/")
    assert (compare(), waiting(client)) == (1, [])
    client.post(f"{OURS}trail/{first['id']}/undo/")
    assert (compare(), len(waiting(client))) == (3, 1)


def test_a_flag_names_the_usage_that_was_seen_in_that_place(project, client_of):
    study, annotator = open_study(project), client_of("annotator1")
    path, items = f"{API}studies/{study.pk}/flags/", turn(annotator, study).json()["items"]
    for item in items:
        flag = {"key": f"k{item['id']}", "item": item["id"], "side": 1, "reason": "junk"}
        flag["comment"] = "".join(item["usages"][1])
        assert {annotator.post(path, flag).status_code for _ in range(2)} == {204}
    assert client_of("annotator2").post(path, flag).json()["key"] == flag["key"]
    assert annotator.post(path, flag | {"enrolment": 10**9}).status_code == 403
    flagged = client_of("adjudicator").get(OURS + "flags/").json()["results"]
    reports = [(usage["context"], r["comment"]) for usage in flagged for r in usage["reports"]]
    assert len(reports) == len(items)
    assert all(context == seen for context, seen in reports)


def test_a_doubted_span_is_corrected_and_the_correction_undone(project, client_of):
    import_files(project, {"more.csv": "id,word,period,text\nodd,bank,1900,😀 The b4nk closed\n"})
    client = client_of("adjudicator")
    [usage] = client.get(OURS + "flags/").json()["results"]
    path = f"{OURS}usages/{usage['id']}/"
    for wrong in ("6:99", "six", "6:10,8:12", "10:6"):
        assert client.post(path, {"action": "span", "target": wrong}).status_code == 400
    fix = client.post(path, {"action": "span", "target": "6:10"}).json()
    assert Usage.objects.get(identifier="odd").segments[1] == "b4nk"
    assert client.get(OURS + "flags/").json()["count"] == 0

    later = client.post(path, {"action": "exclude"}).json()
    assert "later change first" in client.post(f"{OURS}trail/{fix['id']}/undo/").json()["detail"]
    for act in (later, fix):
        client.post(f"{OURS}trail/{act['id']}/undo/")
    assert client.get(OURS + "flags/").json()["results"] == [usage]


@pytest.mark.parametrize(("design", "format"), [("all", "wug"), ("usages", "senses")])
def test_a_left_out_usage_leaves_gold_queues_and_exports_until_it_is_let_back(
    project, client_of, tmp_path, design, format
):
    study = disagree_on_one(project, client_of, design, per_item=3)
    client, count = client_of("adjudicator"), Judgment.objects.count()
    [case] = waiting(client)
    usage = Usage.objects.get(pk=case["usage"])

    def exported(name):
        files = export(project, format, tmp_path / name).rglob("*.?sv")
        return any(usage.identifier in file.read_text() for file in files)

    def asked():
        items = turn(client_of("annotator3"), study).json()["items"]
        return usage.segments in [seen for item in items for seen in item["usages"]]

    client.post(f"{OURS}usages/{usage.pk}/", {"action": "exclude"})
    assert (waiting(client), exported("without"), asked()) == ([], False, False)
    assert decide(client, case, 0).status_code == 400
    assert client.get(OURS + "left-out/").json()["count"] == 1
    client.post(f"{OURS}usages/{usage.pk}/", {"action": "dismiss"})
    assert (exported("with"), asked(), waiting(client)) == (True, True, [case])
    assert Judgment.objects.count() == count


def test_the_pages_need_no_more_queries_for_more_cases(empty_project, client_of):
    client = client_of("adjudicator")

    def queries():
        decide(client, waiting(client)[0], 0)
        counts = []
        for page in ("", "decided/", "flags/", "trail/"):
            with CaptureQueriesContext(connection) as captured:
                assert client.get(PAGES + page).status_code == 200
            counts.append(len(captured))
        return counts

    judged(empty_project, {"a1 b1": "14", "a1 b2": "14"})
    few = queries()
    judged(empty_project, {f"a{n} b{n}": "141" for n in range(3, 30)})
    assert queries() == few


@pytest.mark.parametrize(
    ("before", "after", "folded"),
    [
        ("Short. " * 9, " Short." * 9, False),
        ("😀 Far off. " * 40, " Far off." * 40, True),
        ("遠い。" * 200, " " + "遠い。" * 200, True),
    ],
)
def test_long_contexts_fold_around_the_sentence(before, after, folded):
    sentence = f"It was {'very ' * 8}late at the bank, and {'very ' * 8}cold."
    context, at = before + sentence + after, len(before) + sentence.index("bank")
    start, end = folds(context, f"{at}:{at + 4}")
    assert context[start : len(context) - end].strip() == (sentence if folded else context)


def test_a_context_without_sentences_folds_between_words():
    context = "word " * 300 + "bank" + " word" * 300
    start, end = folds(context, "1500:1504")
    assert context[start:-end].split() == ["word"] * 80 + ["bank"] + ["word"] * 80
