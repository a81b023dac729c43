import csv
import json
import re

import openpyxl
import pytest

from lscd_site.annotation.exchange.formats.comedi import cleaned_median, mean_disagreement
from lscd_site.annotation.exchange.models import ListedPair
from lscd_site.annotation.kinds.senses import Value, named
from lscd_site.annotation.models import ImportedClusters, Judgment
from lscd_site.datasets.models import Project, Sense, Usage
from lscd_site.errors import Refusal
from tests.real_data import real
from tests.support import export, import_files, import_path


def data(project):
    """All that an import stores, without database ids. Tables hold a line break as a space."""
    of = {"word__project": project}
    usages = Usage.objects.filter(**of).select_related("word", "period")
    name = {usage.pk: (usage.word.lemma, usage.identifier) for usage in usages}
    senses = {s.pk: s for s in Sense.objects.filter(**of).select_related("word")}

    def about(row):
        return sorted(name[pk] for pk in (row.usage_id, row.other_id) if pk)

    def filled(extra):
        return sorted((key, value) for key, value in extra.items() if value.strip())

    return {
        "periods": [period.name for period in project.periods.all()],
        "usages": {
            name[u.pk]: (
                *(
                    str(u.period),
                    re.sub(r"[\t\r\n\x85\u2028]", " ", u.context),
                    u.target,
                    u.sentence,
                    u.flag,
                ),
                *(u.pos, u.date, u.description, filled(u.extra)),
            )
            for u in usages
        },
        "senses": sorted((s.word.lemma, s.key, s.gloss) for s in senses.values()),
        "judgments": sorted(
            (
                *(about(j), j.task, j.annotator.name, j.value),
                *(sorted(senses[pk].key for pk in named(j)), j.comment, j.round, filled(j.extra)),
            )
            for j in Judgment.objects.filter(**of).select_related("annotator")
        ),
        "pairs": sorted(
            (about(p), p.name, filled(p.extra)) for p in ListedPair.objects.filter(**of)
        ),
        "tutorial": list(
            project.examples.values_list("task", "lemma", "usages", "gloss", "options", "label")
        ),
    }


def clusters(project):
    name = dict(Usage.objects.filter(word__project=project).values_list("id", "identifier"))
    found = {}
    for clustering in ImportedClusters.objects.filter(word__project=project):
        for usage, cluster in clustering.labels:
            found.setdefault((clustering.word_id, cluster), set()).add(name[usage])
    return sorted(sorted(members) for members in found.values())


def copied(project, format, folder):
    copy = Project.objects.create(slug=f"copy-{format}", name="Copy")
    import_path(copy, export(project, format, folder))
    return copy


def judgments():
    rows = Judgment.objects.order_by("id")
    return list(rows.values_list("usage__identifier", "other__identifier", "value"))


def quoted_table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


LARGE = [
    ("nordiachange-1", "wug", {"judgments": 14419}),
    ("dwug-en-half", "wug", {}),
    ("st-wsd", "senses", {"usages": 12712, "judgments": 12712}),
    ("durel-download", "durel", {"usages": 428}),
    ("phitag-pairs", "phitag", {"usages": 400, "pairs": 557, "judgments": 951, "tutorial": 15}),
    ("phitag-senses", "phitag", {"usages": 20, "senses": 9, "judgments": 160, "tutorial": 8}),
]


@pytest.mark.parametrize(
    ("folder", "format", "sizes"),
    [
        ("use-sense-graph", "wug", {"usages": 60, "senses": 3, "judgments": 180}),
        *(pytest.param(*case, marks=pytest.mark.sqlite_only) for case in LARGE),
    ],
)
def test_published_data_imports_exports_and_imports_again_to_the_same(
    empty_project, tmp_path, folder, format, sizes
):
    import_path(empty_project, real(folder))
    first = data(empty_project)
    assert {part: len(first[part]) for part in sizes} == sizes
    copy = copied(empty_project, format, tmp_path)
    assert data(copy) == first
    assert clusters(empty_project) in ([], clusters(copy))


USES = (
    "lemma,identifier,identifier_system,context\nbank,1,2,a bank\nbank,2,3,b bank\nbank,x,4,bank\n"
)
JUDGED = "identifier1,identifier2,annotator,judgment\n"


@pytest.mark.parametrize(("rows", "pair"), [("1,x,a,3", ("1", "x")), ("2,4,a,3", ("1", "x"))])
def test_durel_judgments_go_by_either_kind_of_identifier(empty_project, rows, pair):
    import_files(empty_project, {"bank_uses.csv": USES, "bank_annotations.csv": JUDGED + rows})
    assert judgments() == [(*pair, 3)]


def test_identifiers_that_fit_both_ways_are_not_guessed(empty_project):
    uses = "lemma,identifier,identifier_system,context\nbank,1,2,a\nbank,2,3,b\nbank,3,1,c\n"
    with pytest.raises(Refusal, match="fit both “identifier” and “identifier_system”"):
        import_files(empty_project, {"uses.csv": uses, "judgments.csv": JUDGED + "1,2,a,3"})


@pytest.mark.parametrize("row", ["1\tx\tbank", "bank\t1\tx"])
def test_durel_instances_may_have_the_lemma_last(empty_project, row):
    instances = f"lemma\tidentifier1\tidentifier2\n{row}\n"
    import_files(empty_project, {"bank_uses.csv": USES, "bank_instances.csv": instances})
    assert data(empty_project)["pairs"] == [([("bank", "1"), ("bank", "x")], "", [])]


def test_a_name_of_both_a_usage_and_a_sense_must_be_told_apart(empty_project, tmp_path):
    files = {
        "uses.csv": "lemma,identifier,context\nbank,1,a bank\nbank,2,the bank\n",
        "senses.csv": "identifier_sense,description_sense\n1,shore\n2,money\n",
    }
    with pytest.raises(Refusal, match="“2” names both a usage and a sense"):
        import_files(empty_project, files | {"judgments.csv": JUDGED + "1,2,a,3"})
    told = JUDGED.strip() + ",identifier2_is\n1,2,a,3,sense\n1,2,a,1,usage"
    import_files(empty_project, files | {"judgments.csv": told})
    assert judgments() == [("1", None, 3), ("1", "2", 1)]
    assert data(copied(empty_project, "wug", tmp_path)) == data(empty_project)


PHITAG = {
    "uses.tsv": "dataID\tcontext\tindices_target_token\tindices_target_sentence\tlemma\tgroup\r\n"
    'u,1\t"""Take it off"""\t1:5,9:12\t0:13\ttake off\told\r\nv\ta bank\t2:6\t0:6\tbank\tnew\r\n',
    "senses.tsv": "senseID\tdefinition\tlemma\ns\tshore\tbank\nm\tmoney\tbank\nr\tremove\ttake off",
    "instances.tsv": "instanceID\tdataIDs\tlabel_set\tnon_label\n"
    "1\tv,s\t1,0\t-\n2\tv,m\t1,0\t-\n3\tu,1,r\t1,2,3,4\t-\n",
    "judgments.tsv": "instanceID\tlabel\tcomment\tannotator\n1\t1\t-\tboth\n2\t1\t-\tboth\n"
    "1\t0\t\tone\n2\t1\twhy\tone\n1\t0\t\tnone\n2\t0\t\tnone\n1\t-\t\tunsure\n3\t4\t\trater\n",
}


def test_phitag_answers_about_senses_become_one_label(empty_project, tmp_path):
    import_files(empty_project, PHITAG)
    assert [row[1:6] for row in data(empty_project)["judgments"]] == [
        ("senses", "both", Value.SEVERAL, ["m", "s"], ""),
        ("senses", "none", Value.NONE, [], ""),
        ("senses", "one", Value.ONE, ["m"], "why"),
        ("senses", "unsure", Value.CANNOT_DECIDE, [], ""),
        ("ratings", "rater", 4, ["r"], ""),
    ]
    assert Usage.objects.get(identifier="u,1").segments == ['"', "Take", " it ", "off", '"']
    assert data(copied(empty_project, "phitag", tmp_path)) == data(empty_project)
    assert import_files(empty_project, PHITAG)[0].startswith("Nothing new")


def test_another_scale_is_refused(empty_project):
    instances = PHITAG["instances.tsv"].replace("1,2,3,4", "1,2,3,4,5")
    with pytest.raises(Refusal, match=r"1 problem was found.\n.*row 4: the label set “1,2,3,4,5”"):
        import_files(empty_project, PHITAG | {"instances.tsv": instances})


CROWD = (
    "\tword\tsent1\tsent2\tmean\tannotator1\tannotator2\tsource\n"
    '0\tbank\t"""A bank <b><i>bank</i></b>"""\t=Two <b><i>banks</i></b>\t3.5\t3\t4\tweb\n'
    '1\tbank\t"""A bank <b><i>bank</i></b>"""\tA **bank** loan\t1\t1.0\t\t\n'
    '2\tbank\t"""A bank <b><i>bank</i></b>"""\tA **bank** loan\t2\t2\t0\t\n'
)


def test_a_sentence_in_several_pairs_is_one_usage_with_its_marked_target(empty_project):
    import_files(empty_project, {"crowd.tsv": CROWD})
    assert [(str(usage.period), usage.segments) for usage in Usage.objects.order_by("id")] == [
        ("1", ['"A bank ', "bank", '"']),
        ("2", ["=Two ", "banks", ""]),
        ("2", ["A ", "bank", " loan"]),
    ]
    assert [value for *_, value in judgments()] == [3, 4, 1, 2, 0]
    assert import_files(empty_project, {"crowd.tsv": CROWD})[0].startswith("Nothing new")


@pytest.mark.parametrize("format", ["pairs", "pairs-xlsx"])
def test_a_pair_table_survives_a_round_trip(empty_project, tmp_path, format):
    import_files(empty_project, {"crowd.tsv": CROWD})
    assert data(copied(empty_project, format, tmp_path)) == data(empty_project)
    if format == "pairs-xlsx":
        cell = openpyxl.load_workbook(tmp_path / "pairs.xlsx").active["D2"]
        assert (cell.value, cell.data_type) == ("=Two <b><i>banks</i></b>", "s")


@pytest.mark.parametrize(
    ("header", "periods", "people"),
    [
        ("sentence_2018,Sentence from 1997,score_anno1,score_anno2", "1997 2018", "anno1 anno2"),
        ("2018,1997,Rater 1,Rater 2", "1997 2018", "Rater 1 Rater 2"),
        ("new sentence,old sentence,Ana,Bor", "1 2", "Ana Bor"),
    ],
)
def test_pair_columns_are_found_in_any_order(empty_project, header, periods, people):
    import_files(empty_project, {"t.csv": f"id,word,{header}\n1,burka,nove burke,stara burka,4,0"})
    assert " ".join(period.name for period in empty_project.periods.all()) == periods
    assert Usage.objects.get(period__position=1).segments == ["nove ", "burke", ""]
    assert " ".join(judgment.annotator.name for judgment in Judgment.objects.all()) == people


@pytest.mark.parametrize(
    ("values", "median", "disagreement"),
    [
        ([4, 3, 4], 4, 2 / 3),
        ([3, 4], None, 1),
        ([2, 4, 4], None, 4 / 3),
        ([2, 3, 3, 3, 0], None, 0.5),
        ([4, 0], None, None),
        ([4], None, None),
    ],
)
def test_comedi_labels_follow_the_shared_task(values, median, disagreement):
    assert (cleaned_median(values), mean_disagreement(values)) == pytest.approx(
        (median, disagreement)
    )


def test_comedi_files_name_each_usage_once_across_words(empty_project, tmp_path):
    uses = 'lemma,identifier,context\nbank,1,"""A bank"\nbank,2,banks\npen,1,a pen\n'
    judged = f"lemma,{JUDGED}bank,1,2,a,3\nbank,1,2,b,4\nbank,2,1,c,4"
    import_files(empty_project, {"uses.csv": uses, "judgments.csv": judged})
    folder = export(empty_project, "comedi", tmp_path) / "subtask_1"
    assert (folder / "labels.tsv").read_text().splitlines() == [
        "identifier1\tidentifier2\tlemma\tmedian_cleaned\tjudgments",
        "bank-1\tbank-2\tbank\t4.0\t[3, 4, 4]",
    ]
    assert quoted_table(folder / "uses.tsv")[0] == {
        "identifier": "bank-1",
        "lemma": "bank",
        "context": '"A bank',
        "indices_target_token": "3:7",
    }


def test_json_lines_keep_a_text_exactly(empty_project, tmp_path):
    text = "😀\ta\nbank\u2028"
    import_files(empty_project, {"t.csv": f'id,word,period,text,sense\nu,bank,1,"{text}",shore'})
    folder = export(empty_project, "jsonl", tmp_path)
    (usage,) = map(json.loads, (folder / "usages.jsonl").read_text().splitlines())
    assert (usage["context"], usage["target"], usage["sense"]) == (text, [[4, 8]], "shore")
    assert json.loads((folder / "judgments.jsonl").read_text())["senses"] == ["shore"]


@pytest.mark.parametrize(
    ("header", "cells", "given"),
    [
        ("annotator_id,judgment", "2,4", [("2", 4)]),
        ("annotator,annotator_age,rating,rating_confidence", "Ana,3,4,2", [("Ana", 4)]),
        ("annotator,relatedness", "Ana,4", [("Ana", 4)]),
        ("score_Ana,score_Bor,score_final", "4,3,4", [("Ana", 4), ("Bor", 3)]),
        ("round,Ana,Bor", "1,4,3", [("Ana", 4), ("Bor", 3)]),
    ],
)
def test_other_numbers_in_a_pair_table_are_no_judgments(empty_project, header, cells, given):
    import_files(empty_project, {"t.csv": f"word,sent1,sent2,{header}\nbank,a bank,banks,{cells}"})
    assert sorted(Judgment.objects.values_list("annotator__name", "value")) == given


def test_a_label_beside_the_annotators_columns_is_not_taken_for_one_more(empty_project):
    table = "word,sent1,sent2,annotator1,annotator2,label\nbank,a bank,banks,4,3,4"
    with pytest.raises(Refusal, match="“label” may be one more annotator"):
        import_files(empty_project, {"t.csv": table})


def test_a_changed_judgment_that_is_imported_beside_the_old_one_is_reported(empty_project):
    table = "word,sent1,sent2,annotator1,annotator2\nbank,a bank,banks,4,"
    assert "beside" not in "".join(import_files(empty_project, {"t.csv": table}))
    assert "beside" not in "".join(import_files(empty_project, {"t.csv": table + "3"}))
    assert import_files(empty_project, {"t.csv": table + "2"})[-1].endswith("replace it: 1.")
