"""Gold from sense labels, its files, and the statistics tables."""

import re
from itertools import combinations

import pytest
from django.core.management import call_command
from scipy.spatial.distance import jensenshannon

from lscd_site.annotation.inventory.actions import change
from lscd_site.annotation.models import Decision, Judgment
from lscd_site.annotation.presence.models import Mark
from lscd_site.datasets.models import Project
from lscd_site.errors import Refusal
from tests.annotation.presence_steps import SENSES, USAGES, fill, gold, sense
from tests.real_data import real
from tests.support import compute_gold, export, import_files, import_path, read_table

FAITHFUL = ("BMW", "Chronic", "Eat", "Mammy", "Rodent", "Salty")
"""For the other four words, the released file and the paper's tables disagree."""
PERIODS = ("T1", "T2", "T3")
WIDE = "word,sense,gloss,T1,T2,T3\nx,1,a,1,1,1\nx,2,b,1,1,1\nx,3,c,0,0,1\nx,4,d,1,0,1\n"


def papers_table(text, number):
    body = text.partition(f"\nTable {number}:")[2].split("\n\n")[1]
    return {row[0]: row[1:] for row in (line.split("\t") for line in body.splitlines()[1:])}


def labelled(*keys, period="1900"):
    rows = (f'{period}-{n},bank,{period},a bank {n},"{key}"\n' for n, key in enumerate(keys))
    return "id,word,period,text,sense\n" + "".join(rows)


def senses_of(folder):
    return [row["sense"] for row in read_table(folder / "instances.tsv")]


@pytest.mark.sqlite_only
def test_st_wsd_gives_the_papers_presence_and_change(empty_project, client_of, tmp_path):
    data, paper = real("st-wsd"), real("../papers/bd-lsc.txt").read_text(encoding="utf-8")
    counts, inventory = papers_table(paper, 2), papers_table(paper, 3)
    glosses = {
        (word, str(n)): gloss
        for word, row in inventory.items()
        for n, gloss in enumerate(re.split(r"(?:^| )\d[.-] ", row[0])[1:], 1)
    }
    rows = "".join(f"{word}\t{key}\t{gloss}\n" for (word, key), gloss in glosses.items())
    import_path(empty_project, data)
    import_files(empty_project, {"senses.tsv": "word\tsense\tgloss\n" + rows})
    out = export(empty_project, "senses", tmp_path)
    written = {(r["lemma"], r["sense"]): r["gloss"] for r in read_table(out / "senses.tsv")}
    presence, changes = read_table(out / "presence.tsv"), read_table(out / "changes.tsv")
    tables = client_of("researcher").get("/api/projects/test/statistics/").json()["tables"]
    overview = {row[0]: row[1:] for row in tables["words"]["rows"]}
    for word in FAITHFUL:
        assert {k: g for k, g in written.items() if k[0] == word} == {
            k: g for k, g in glosses.items() if k[0] == word
        }
        for period, published in zip(PERIODS, inventory[word][1:], strict=True):
            cells = [r for r in presence if (r["lemma"], r["grouping"].upper()) == (word, period)]
            assert [r["sense"] for r in cells if r["present"] == "1"] == re.findall(
                r"\d", published
            )
        found = {
            (r["grouping1"].upper(), r["grouping2"].upper()): r["labels"]
            for r in changes
            if r["lemma"] == word
        }
        assert found == dict(zip(combinations(PERIODS, 2), counts[word][4:], strict=True))
        assert overview[word][0] == int(counts[word][0]) and overview[word][4:] == counts[word][4:]
    assert {r["weak"] for r in presence if r["among"] == "22" and r["present"] == "0"} == {"1"}


def test_only_unambiguous_majorities_are_instances(empty_project, tmp_path):
    votes = {
        "old0": ["shore", "shore", "row"],
        "old1": ["shore", "(ambiguous)"],
        "old2": ["shore", ""],
        "old3": ["shore|row", "row|shore"],
        "old4": ["(none)", "(none)", "row"],
    }
    rows = "".join(f"{u},bank,a{n},{v}\n" for u, vs in votes.items() for n, v in enumerate(vs))
    rated = {
        "old5": (4, 2, 1),
        "old6": (4, 4, 1),
        "old7": (2, 1, 1),
        "old8": (3,),
        "old9": (1, 3, 0),
    }
    ratings = "".join(
        f"{usage},bank,a0,{key},{value}\n"
        for usage, values in rated.items()
        for key, value in zip(("shore", "money", "row"), values, strict=False)
    )
    files = {"labels.csv": "id,word,annotator,sense\n" + rows}
    files["ratings.csv"] = "id,word,annotator,sense,rating\n" + ratings
    import_files(fill(empty_project), files)
    first = export(empty_project, "senses", tmp_path / "first")
    assert senses_of(first)[:10] == ["shore", "", "shore", "", "", "shore", "", "", "", "money"]
    copy = Project.objects.create(slug="copy", name="Copy")
    import_path(copy, first)
    for path in export(copy, "senses", tmp_path / "second").iterdir():
        assert path.read_text() == (first / path.name).read_text()
    assert not Mark.objects.exists()


def test_graded_change_and_labels_that_wait_after_a_split(empty_project):
    early, late = labelled(*"aaaaaabbbbbb"), labelled(*"aaaaab", period="2000")
    import_files(empty_project, {"early.csv": early, "late.csv": late})
    present, found = gold(empty_project)
    assert present == {"a": "11", "b": "10"} and (found["labels"], found["weak"]) == ("SR", ["b"])
    assert found["graded"] == pytest.approx(jensenshannon([6, 6], [5, 1], base=2))
    word = empty_project.words.get()
    change(word, None, "why", action="split", senses=[sense("b")], parts=["one", "two"])
    present, found = gold(empty_project)
    assert sorted(present.values()) == ["11", "?0", "?0"] and found["labels"] is None


def test_sense_cells_as_people_type_them(empty_project, tmp_path):
    cells = ["1", "2.0", "NA", "1, 2", "2|1", "Ambiguous", "salt, old", " 1 "]
    import_files(empty_project, {"table.csv": labelled(*cells)})
    written = [
        row["sense"] for row in read_table(export(empty_project, "senses", tmp_path) / "labels.tsv")
    ]
    assert written == ["1", "2", "1|2", "1|2", "(ambiguous)", "salt, old", "1"]


def test_instances_beside_labels_add_no_annotator_and_lose_no_edit(empty_project, tmp_path):
    labels = "id,word,annotator,sense\n" + "".join(
        f"1900-{n},bank,{who},{key}\n"
        for n, keys in enumerate(["aa", "ab"])
        for who, key in zip("xy", keys, strict=True)
    )
    with pytest.raises(Refusal, match=r"gold\.csv, row 2: the sense is not the one that follows"):
        import_files(empty_project, {"gold.csv": labelled(*"bbb"), "raw.csv": labels})
    import_files(empty_project, {"gold.csv": labelled(*"abb"), "raw.csv": labels})
    assert (Judgment.objects.count(), Decision.objects.count()) == (5, 1)
    out = export(empty_project, "senses", tmp_path)
    assert senses_of(out) == list("abb")
    assert import_path(empty_project, out / "instances.tsv")[0].startswith("Nothing new")


def test_a_presence_only_dataset(empty_project, client_of, tmp_path):
    import_files(empty_project, {"table.csv": WIDE})
    assert import_files(empty_project, {"table.csv": WIDE})[0].startswith("Nothing new")
    first = export(empty_project, "senses", tmp_path / "first")
    assert [row["labels"] for row in read_table(first / "changes.tsv")] == ["SR", "SA", "SA"]
    page = client_of("researcher").get(empty_project.words.get().get_absolute_url()).text
    assert page.count("vanishes and returns") == 1
    for name, path in {"all": first, "alone": first / "presence.tsv"}.items():
        copy = Project.objects.create(slug=name, name=name)
        import_path(copy, path)
        second = export(copy, "senses", tmp_path / name)
        for table in ("presence.tsv", "changes.tsv"):
            assert read_table(second / table) == read_table(first / table)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("bank,1900,row,maybe,,", "row 3: “maybe” under “present” is not 1"),
        ("bank,NA,row,1,,", "row 3: the period is “NA”, which stands for a missing value"),
        ("bank,1900,#REF!,1,,", "row 3: the sense is “#REF!”"),
        ("bank,1900,shore,0,,", "row 3: an earlier row says the opposite"),
        ("bank,1900,row,1,x,new1", "row 3: the proof “new1” is a usage from another period"),
        ("bank,1900,row,1,x,old1|lost", "row 3: no usage of this word has the identifier “lost”"),
    ],
)
def test_bad_presence_rows_change_nothing(empty_project, row, cause):
    table = f"word,period,sense,present,annotator,proof\nbank,1900,shore,yes,,\n{row}\n"
    with pytest.raises(Refusal, match=cause):
        import_files(empty_project, {"presence.csv": table, "u.csv": USAGES, "s.csv": SENSES})
    assert not Mark.with_staged.exists() and not empty_project.words.exists()


def test_statistics_keep_users_text_as_text(empty_project, client_of, tmp_path):
    gloss = r"=1+1 \input{x} 50% & <b>_"
    import_files(empty_project, {"table.csv": WIDE + f"[y],*,{gloss},1,,0\n"})
    client, path = client_of("researcher"), "/projects/test/statistics/"
    assert client.get(path + "senses.tex").status_code == 302  # Gold is stale.
    compute_gold(empty_project)
    assert "&lt;b&gt;" in client.get(path).text
    tex = client.get(path + "senses.tex").text
    escaped = r"=1+1 \textbackslash{}input\{x\} 50\% \& \textless{}b\textgreater{}\_"
    assert r"{[}y{]} & {*} & " + escaped + r" & 1 & – & 0 \\" in tex.splitlines()
    call_command("statistics", "test", "--out", str(tmp_path))
    assert (tmp_path / "statistics-senses.tex").read_text() == tex
    assert "'" + gloss in [row["Gloss"] for row in read_table(tmp_path / "statistics-senses.tsv")]
    words = {row["Word"]: row for row in read_table(tmp_path / "statistics-words.tsv")}
    assert (words["x"]["T1–T2"], words["[y]"]["T1–T2"], words["[y]"]["T1–T3"]) == (
        "SR",
        "nan",
        "SR",
    )
