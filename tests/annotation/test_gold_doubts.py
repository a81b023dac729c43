"""Proofs, ties, intervals and half-annotated words, from import to pages and exports."""

import re
from datetime import timedelta
from itertools import combinations

import numpy as np
import pytest
from django.utils import timezone

from lscd_site.annotation.gold import clusters
from lscd_site.annotation.models import Depth, ProjectGold, WordGold
from lscd_site.datasets.models import Project, touch
from lscd_site.jobs import foreground, sweeper
from tests.annotation.test_gold import API, HEADER, ONE_CLUSTER, TWO_SENSES, bank
from tests.support import compute_gold, export, import_files, read_table, run_jobs

# new2 is as close to old1 as to new1, which are unrelated: three clusterings tie.
TIED = HEADER + "old1,old2,a,4,bank\nold1,new2,a,4,bank\nnew1,new2,a,4,bank\nold1,new1,a,1,bank\n"


def simulated(words, usages, noise):
    """Words whose later period has a growing share of a second sense; all pairs judged twice."""
    rng, texts, judgments = np.random.default_rng(0), ["id,word,period,text"], [HEADER]
    for word in range(words):
        sense = np.arange(usages) >= usages - word
        texts += [f"{word}-{n},w{word},{1 + 2 * n // usages},a w{word}" for n in range(usages)]
        for a, b in combinations(range(usages), 2):
            said = np.rint(rng.normal(3.7 if sense[a] == sense[b] else 1.3, noise, 2)).clip(1, 4)
            judgments += [
                f"{word}-{a},{word}-{b},{n},{v:.0f},w{word}\n" for n, v in enumerate(said)
            ]
    return {"usages.csv": "\n".join(texts), "judgments.csv": "".join(judgments)}


def test_a_check_keeps_imported_clusters_and_says_that_better_ones_exist(
    project, client_of, tmp_path
):
    client = client_of("researcher")
    import_files(project, {"judgments.csv": TWO_SENSES, "clusters/opt/bank.csv": ONE_CLUSTER})
    assert bank(project, client)["graph"]["lower_bound"] is None
    assert "bank (1.5 → 0)" in " ".join(foreground.run("check", project.pk)["summary"])
    found = bank(project, client)
    assert set(found["clusters"].values()) == {0}
    assert found["pair_changes"][0]["better_graded"] == 1
    assert "A better clustering exists" in client.get(project.words.get().get_absolute_url()).text
    [row] = read_table(export(project, "wug", tmp_path) / "stats/opt/stats.csv")
    assert [row[key] for key in ("loss", "better_loss", "optimal")] == ["1.5", "0.0", "0"]


@pytest.mark.parametrize("imported", [{}, {"clusters/opt/bank.csv": ONE_CLUSTER}])
def test_ties_give_a_range_and_say_when_the_label_differs(project, client_of, imported):
    client = client_of("researcher")
    import_files(project, {"judgments.csv": TIED} | imported)
    client.patch(API, {"rare": 0, "frequent": 2})
    client.post(API + "gold/", {"check": True})
    run_jobs()
    found = bank(project, client)
    assert [found["graph"][key] for key in ("optimal", "ties", "ties_complete")] == [1, 3, 1]
    [change] = found["pair_changes"]
    assert (change["tied_graded_low"], change["tied_graded_high"], change["tied_binary"]) == (
        0,
        1,
        1,
    )
    assert found["need"]["reasons"][0]["code"] == "tie"
    assert "and others none" in client.get(project.words.get().get_absolute_url()).text


def test_live_gold_cuts_the_proof_short_and_finishes_it_later(project, monkeypatch, tmp_path):
    def swept():
        sweeper.sweep()
        run_jobs()
        gold = WordGold.objects.get()
        return gold.depth, gold.pairs["stats"]["optimal"]

    monkeypatch.setattr(clusters, "DRAFT_EFFORT", 0)
    import_files(project, {"judgments.csv": TIED})
    touch(project.words.all())
    assert swept() == swept() == (Depth.DRAFT, 0)
    [row] = read_table(export(project, "wug", tmp_path) / "stats/opt/stats.csv")
    assert (row["optimal"], row["ties"]) == ("1", "nan")
    ProjectGold.objects.update(computed=timezone.now() - timedelta(minutes=1))
    assert swept() == (Depth.CHECKED, 1)


@pytest.mark.parametrize("imported", [{}, {"clusters/opt/bank.csv": ONE_CLUSTER}])
def test_a_check_changes_no_exported_gold(project, tmp_path, imported):
    def exported(name):
        folder = export(project, "wug", tmp_path / name)
        return {
            (file.relative_to(folder), number, column): cell
            for file in folder.rglob("*.csv")
            for number, row in enumerate(read_table(file))
            for column, cell in row.items()
        }

    import_files(project, {"judgments.csv": TIED} | imported)
    before = exported("before")
    foreground.run("check", project.pk)
    filled = {key[2] for key, cell in exported("after").items() if before[key] != cell}
    ties = {"ties", "ties_complete", "tied_graded_low", "tied_graded_high", "tied_binary"}
    assert filled - {"optimal", "lower_bound"} == ties


def test_row_order_changes_no_cluster_or_figure(db, tmp_path):
    def gold(slug, step):
        project = Project.objects.create(slug=slug, name=slug)
        tables = {name: text.splitlines() for name, text in simulated(3, 10, noise=2).items()}
        import_files(project, {n: "\n".join([t[0], *t[1:][::step]]) for n, t in tables.items()})
        out = export(project, "wug", tmp_path / slug)
        files = [*out.glob("clusters/opt/*.csv"), *out.glob("stats/**/*.csv")]
        return {file.name: re.sub(r"(\.\d{6})\d+", r"\1", file.read_text()) for file in files}

    forwards = gold("forwards", 1)
    assert len(forwards) == 6
    assert gold("backwards", -1) == forwards


def test_a_half_annotated_word_is_not_shown_as_changed(project, client_of, tmp_path):
    client, word = client_of("researcher"), project.words.get()
    import_files(project, {"judgments.csv": HEADER + "old1,old2,a,4,bank"})
    [change] = bank(project, client)["pair_changes"]
    assert (change["change_graded"], change["incomplete"]) == (1, 1)
    for url in project.get_absolute_url(), word.get_absolute_url():
        page = client.get(url).text
        assert "few pairs" in page and "1.00" not in page
    for figure in "gold/ranking.svg", f"words/{word.pk}/figures/clusters.svg":
        assert client.get(API + figure).status_code == 400
    [row] = read_table(export(project, "wug", tmp_path) / "stats/opt/stats_groupings.csv")
    assert (row["incomplete"], row["tied_binary"]) == ("1", "nan")

    import_files(project, {"judgments.csv": TWO_SENSES})
    compute_gold(project)
    assert "1.00" in client.get(project.get_absolute_url()).text


def test_intervals_ranking_and_ceiling(empty_project, client_of):
    client = client_of("researcher")
    import_files(empty_project, simulated(words=5, usages=12, noise=0.6))
    compute_gold(empty_project)
    assert client.get(API + "gold/").json()["ceilings"] is None
    foreground.run("check", empty_project.pk)

    gold = client.get(API + "gold/").json()
    for name in "kri_full", "kappa_weighted":
        low, value, high = (gold["agreement"]["pairs"][name + end] for end in ("_low", "", "_high"))
        assert low < value < high
    assert 0.6 < gold["ceilings"]["wic"] < 1
    assert gold["ceilings"]["periods"][0]["graded"] > 0.8
    [change] = client.get(API + "words/").json()["results"][4]["pair_changes"]
    assert change["graded_low"] < change["change_graded"] < change["graded_high"]
    assert change["COMPARE_low"] < change["COMPARE"] < change["COMPARE_high"]
    assert (change["change_binary"], change["margin"]) == (1, 2)
    rows = client.get(empty_project.get_absolute_url()).context["page"]
    assert [row["lemma"] for row in rows] == ["w4", "w3", "w2", "w1", "w0"]
