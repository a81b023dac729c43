import pytest

from lscd_site.annotation.releases.queries import release_named, rows
from lscd_site.errors import Refusal
from lscd_site.jobs import foreground
from lscd_site.modeling.models import Run
from lscd_site.modeling.runs import actions
from lscd_site.modeling.training import actions as training
from tests.modeling import tiny
from tests.support import import_files


def release(project, name, split_by):
    foreground.run("release", project.pk, name=name, split_by=split_by, dev=0, test=50, seed=0)
    return release_named(project, name)


def run(project, **values):
    pk = actions.create(project, None, values).pk
    foreground.run("run", project.pk, run=pk)
    return Run.objects.get(pk=pk)


def test_a_release_scores_as_the_project_did_and_stays_so(empty_project, tiny_model):
    project = empty_project
    import_files(project, tiny.wug_files())
    tested = {row["lemma"] for row in rows(release(project, "1", "word"), "words", "test")}
    tasks = ("graded", "wic", "wsi")
    before = [run(project, task=task, model=tiny_model) for task in tasks]
    late = "lemma\tidentifier1\tidentifier2\tannotator\tjudgment\nbank\tbank0\tbank7\tcy\t1\n"
    import_files(project, {"judgments.csv": late})
    for earlier in before:
        frozen = run(project, task=earlier.task, model=tiny_model, release="1")
        assert (frozen.score, frozen.gold_key) == (earlier.score, earlier.gold_key)

    model = training.create(project, None, {"model": tiny_model, "release": "1", "epochs": 1})
    foreground.run("train", project.pk, model=model.pk)
    model.refresh_from_db()
    assert set(model.report["tuned_on"]) == set(tiny.LEMMAS) - tested
    scored = run(project, task="compare", model=model.reference, release="1", split="test")
    assert {row["lemma"] for row in scored.by_word} == tested
    with pytest.raises(Refusal, match="Splits belong to a release"):
        run(project, task="wic", model="random", split="test")


def test_a_split_by_usage_trains_senses_on_train(empty_project):
    import_files(empty_project, tiny.sense_files())
    frozen = release(empty_project, "1", "instance")
    scored = run(empty_project, task="wsd", release="1", split="test")
    labelled = [row for row in rows(frozen, "usages", "test") if row["sense"]]
    assert scored.report["coverage"]["items"] == len(labelled)
    assert scored.report["coverage"]["trained_on_split"]
    assert scored.score > 0.8
    with pytest.raises(Refusal, match="split by usage"):
        run(empty_project, task="change", release="1", split="test")
