"""Real datasets, through the command line, against what their authors published."""

import json
import math

import pytest

from tests.real_data import real
from tests.support import read_table


def keyed(folder, name, key):
    return {row[key]: row for row in read_table(next(folder.glob(f"{name}.?sv")))}


def same(ours, published):
    if ours == published:
        return True
    ours, published = (json.loads(text.replace("nan", "NaN")) for text in (ours, published))
    return ours == pytest.approx(published, abs=1e-6, nan_ok=True)


@pytest.mark.parametrize(
    ("name", "words"),
    [("nordiachange-1", 40), pytest.param("dwug-en-half", 23, marks=pytest.mark.sqlite_only)],
)
def test_export_matches_the_published_statistics(installation, name, words):
    data, out = real(name), installation.folder / "out"
    installation.run("import", data, "--project", "p")
    installation.run("export", "p", "--format", "wug", "--out", out)

    for table in ("stats/opt/stats_groupings", "stats/opt/stats"):
        ours, published = keyed(out, table, "lemma"), keyed(data, table, "lemma")
        assert len(ours) == words
        for lemma, row in ours.items():
            for column, value in published[lemma].items():
                assert same(row[column], value), (lemma, column)

    ours, published = (keyed(f, "stats/stats_agreement", "data") for f in (out, data))
    columns = ["kri_full", "spr_mean_weighted", "judgments_total"]
    if len(ours) == len(published):
        columns.append("kri2_full")
    else:
        del ours["full"]  # The published row, and kri2's chance, cover words that we lack.
    for lemma, row in ours.items():
        for column in columns:
            printed_as_zero = math.isnan(float(row[column])) and published[lemma][column] == "0.0"
            assert printed_as_zero or same(row[column], published[lemma][column]), (lemma, column)


@pytest.mark.sqlite_only
def test_reclustering_proves_nordiachange_and_is_never_worse(installation):
    data, out = real("nordiachange-1"), installation.folder / "out"
    installation.run("import", data, "--project", "p")
    installation.run("gold", "p", "--recluster")
    installation.run("export", "p", "--format", "wug", "--out", out)
    ours, published = (keyed(folder, "stats/opt/stats", "lemma") for folder in (out, data))
    assert ours.keys() == published.keys()
    for lemma, row in ours.items():
        assert float(row["loss"]) <= float(published[lemma]["loss"]) + 1e-9
        assert (row["optimal"], row["lower_bound"]) == ("1", row["loss"])


@pytest.mark.sqlite_only
def test_st_wsd_keeps_every_row_and_gives_the_papers_labels(installation):
    out = installation.folder / "out"
    installation.run("import", real("st-wsd") / "st-wsd.csv", "--project", "p")
    assert "Nothing new" in installation.run("import", real("st-wsd"), "--project", "p").stdout
    installation.run("export", "p", "--format", "senses", "--out", out)

    instances = read_table(out / "instances.tsv")
    assert len(instances) == 12_712
    assert len({row["lemma"] for row in instances}) == 10
    assert {row["grouping"] for row in instances} == {"T1", "T2", "T3"}
    assert sum(not row["indexes_target_token"] for row in instances) <= 75
    changes = [row for row in read_table(out / "changes.tsv") if row["lemma"] == "Mammy"]
    assert [(row["grouping1"], row["grouping2"], row["labels"]) for row in changes] == [
        ("T1", "T2", "SR"),
        ("T1", "T3", "SA"),
        ("T2", "T3", "SA"),
    ]
