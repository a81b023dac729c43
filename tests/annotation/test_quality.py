"""Attention checks, repeats, the figures on annotators, and leaving annotators out."""

import random

import krippendorff
import pytest
from scipy.stats import spearmanr

from lscd_site.annotation import evidence
from lscd_site.annotation.models import Decision, Item, Judgment
from lscd_site.annotation.quality import queries
from tests.annotation.study_steps import API, PAGES, add_usages, first, work
from tests.support import answer, open_study, run_jobs, turn


def review(client_of, study):
    found = client_of("researcher").get(f"{API}{study.pk}/quality/").json()
    return found | {person["annotator"]["username"]: person for person in found["annotators"]}


def manage(client_of, project, name, **body):
    pk = project.annotators.get(user__username=name).pk
    assert client_of("researcher").patch(f"{API}annotators/{pk}/", body).status_code == 200


def counting(project):
    return evidence.load(project, project.words.get())


@pytest.mark.parametrize(("design", "usages"), [("all", 4), ("usages", 31)])
def test_checks_and_repeats_blend_in_and_never_count(project, client_of, design, usages):
    add_usages(project, usages)
    study, client = open_study(project, design, repeat_every=5), client_of("annotator1")
    right, wrong = (4, 1) if design == "all" else [s.pk for s in project.words.get().senses.all()]
    checks = [
        {"identifier1": "old1", "identifier2": "old2", "label": right},
        {"identifier1": "new1", "identifier2": "old2", "label": wrong},
    ]
    assert (
        client_of("researcher").post(f"{API}{study.pk}/checks/", {"checks": checks}).status_code
        == 201
    )
    items = work(client, study, first)

    probes = Item.objects.exclude(owner=None)
    repeats = probes.filter(reason="repeat").count()
    assert len(items) == 66 + 2 + repeats and repeats > 3
    assert len({tuple(item) for item in items}) == 1
    history = client.get(f"{API}{study.pk}/history/").json()
    assert history["count"] == turn(client, study).json()["answered"] == len(items)
    study.refresh_from_db()
    assert len(counting(project).judgments) == study.answered == 66

    answer(client, study, {"id": probes.filter(reason="repeat")[0].pk}, wrong)
    mine = review(client_of, study)["annotator1"]
    assert (mine["checks_right"], mine["checks"]) == (1, 2)
    assert (mine["repeats_same"], mine["repeats"]) == (repeats - 1, repeats)
    assert sum(mine["labels"].values()) == 66
    assert [j.id for j in counting(project).judgments] == list(
        Judgment.with_staged.filter(item__owner=None).order_by("id").values_list("id", flat=True)
    )


def test_the_figures_match_their_definitions(project, client_of):
    add_usages(project, 3)
    study, rng = open_study(project, per_item=3), random.Random(0)
    order = list(study.items.order_by("position").values_list("id", flat=True))
    truth = {item: rng.choice([1, 2, 2]) for item in order}
    tired = {item: truth[item] + 2 * (n >= 22) for n, item in enumerate(order)}
    work(client_of("annotator1"), study, lambda item: truth[item["id"]], seconds=9)
    work(client_of("annotator2"), study, lambda item: truth[item["id"]], seconds=9)
    work(client_of("annotator3"), study, lambda item: tired[item["id"]], seconds=1)

    found, (steady, drifting) = review(client_of, study), ([*truth.values()], [*tired.values()])
    alpha = krippendorff.alpha([steady, steady, drifting], level_of_measurement="ordinal")
    assert found["alpha"] == pytest.approx(alpha)
    third = found["annotator3"]
    assert third["agreement"] == pytest.approx(spearmanr(steady, drifting).statistic)
    assert (third["same_early"], third["same_late"], third["shift"]) == (1, 0, 2)
    assert (third["seconds"], third["hasty"], found["annotator1"]["hasty"]) == (1, 1, 0)
    assert {entry["item"]["id"] for entry in found["hardest"]} <= set(order[22:])
    assert "100% → 0%" in client_of("researcher").get(f"{PAGES}{study.pk}/quality/").text


@pytest.mark.parametrize("design", ["all", "usages"])
def test_agreement_without_overlap_or_variance_is_undefined(project, client_of, design):
    study = open_study(project, design)
    for name in ("annotator1", "annotator2"):
        work(client_of(name), study, first)
        found = review(client_of, study)
        assert (found["alpha"], found[name]["agreement"]) == (None, None)


def test_a_large_study_is_reviewed_by_one_job(project, client_of, monkeypatch):
    monkeypatch.setattr(queries, "AT_ONCE", 2)
    study = open_study(project)
    work(client_of("annotator1"), study, first)
    assert review(client_of, study)["job"] == review(client_of, study)["job"] is not None
    run_jobs()
    found = review(client_of, study)
    assert (found["job"], found["annotator1"]["labels"]) == (None, {"4": 6})


def test_a_paused_annotator_loses_their_items_but_no_answer(project, client_of):
    study, client = open_study(project, per_item=1), client_of("annotator1")
    item = turn(client, study).json()["items"][0]
    manage(client_of, project, "annotator1", paused=True)
    result = answer(client, study, item, 4).json()
    assert (result["status"], result["hand"], result["answered"]) == ("paused", [], 1)
    assert len(turn(client_of("annotator2"), study).json()["hand"]) == 5
    manage(client_of, project, "annotator1", paused=False)
    assert turn(client, study).json()["status"] == "waiting"


@pytest.mark.parametrize("design", ["all", "usages"])
def test_leaving_out_asks_others_and_can_be_undone(project, client_of, design):
    study, other = open_study(project, design, per_item=1), client_of("annotator2")
    count = len(work(client_of("annotator1"), study, first))
    assert not work(other, study, first)
    given, revision = Judgment.objects.first(), project.words.get().revision
    fields = {name: getattr(given, name) for name in ("task", "value", "annotator")}
    Decision.objects.create(**given.item.about | {"sense_id": given.sense_id}, **fields, seen=0)

    for _ in range(2):
        manage(client_of, project, "annotator1", left_out=True)
    study.refresh_from_db()
    assert (counting(project).judgments, len(counting(project).decisions)) == ([], 1)
    assert (study.answered, project.words.get().revision) == (0, revision + 1)
    item = turn(other, study).json()["items"][0]
    answer(other, study, item, first(item))

    manage(client_of, project, "annotator1", left_out=False)
    study.refresh_from_db()
    assert (len(counting(project).judgments), study.answered) == (count + 1, count)
    assert not work(client_of("annotator3"), study, first)
