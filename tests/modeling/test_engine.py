from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lscd_site.modeling.engine import (
    gold,
    pairing,
    prediction,
    relatedness,
    scoring,
    senses,
    sweeps,
)
from lscd_site.modeling.engine.data import ModelError, Text, Usage, Word
from lscd_site.modeling.engine.measures import MEASURES
from lscd_site.modeling.engine.networks import adaptation, tuning
from lscd_site.modeling.engine.presets import DEFAULT
from lscd_site.modeling.engine.recipes import SYSTEMS, Grid, Recipe, Training
from lscd_site.modeling.engine.tasks import TASKS
from tests.modeling import tiny

DATA = tiny.dataset()
PLAIN = Recipe()


def perfect(recipe=PLAIN, data=DATA):
    """A model whose vectors are the gold senses, with a little noise."""
    rng = np.random.default_rng(0)
    states = np.eye(8)[[u.cluster for word in data.words for u in word.usages]]
    states += rng.normal(0, 0.02, states.shape)
    return relatedness.from_states(data, states[None, :, None], recipe)


def figures(task, table, data=DATA):
    return scoring.score(task, scoring.match(task, data, table)).figures


def predicted(task, recipe, data=DATA):
    return prediction.table(task, data, recipe, perfect(recipe, data), tiny.quiet)


@pytest.mark.parametrize("task", ["graded", "compare"])
@pytest.mark.parametrize(
    "measure", ["apd", "diasense", "jsddot", "prt", "transport", "jsd", "wasserstein"]
)
def test_true_senses_rank_the_words_rightly(task, measure):
    assert figures(task, predicted(task, Recipe(measure=measure)))["spearman"] > 0.9


@pytest.mark.parametrize("measure", MEASURES)
def test_every_measure_covers_every_two_periods(measure):
    table = predicted("graded", Recipe(measure=measure), tiny.dataset(periods=3))
    assert table.groupby("grouping").size().to_dict() == {"t1_t2": 6, "t1_t3": 6, "t2_t3": 6}


@pytest.mark.parametrize("similarity", ["cosine", "dot", "euclidean", "manhattan"])
def test_compare_is_the_mean_similarity_across_periods(similarity):
    recipe = Recipe(similarity=similarity, pair_group="compare")
    means = predicted("wic", recipe).groupby("lemma", sort=False)["prediction"].mean()
    assert predicted("compare", recipe)["prediction"].tolist() == pytest.approx(
        means.tolist(), abs=1e-5
    )


@pytest.mark.parametrize(
    "clustering", ["correlation", "chinese-whispers", "spectral", "wsbm", "kmeans"]
)
def test_clusterers_find_clear_senses(clustering):
    two = replace(DATA, words=DATA.words[3:])
    table = predicted("wsi", Recipe(clustering=clustering, clusters=2), two)
    assert figures("wsi", table, two)["ari"] == 1


def test_binary_change_by_threshold_and_from_clusters():
    for how in ("threshold", "clusters"):
        assert predicted("binary", Recipe(binary=how))["prediction"].tolist() == [0, 0, 0, 1, 1, 1]


def test_a_word_on_its_own_has_changed_only_if_its_clusters_have():
    recipe = Recipe(cluster_threshold=0.5)
    alone = [replace(DATA, words=[DATA.words[n]]) for n in (0, 5)]
    assert [predicted("binary", recipe, data)["prediction"].item() for data in alone] == [0, 1]


def test_equal_frequencies_are_no_change():
    table = prediction.table("binary", DATA, Recipe(system="frequency"), None, tiny.quiet)
    assert table["prediction"].tolist() == [0] * 6


def test_ordinal_thresholds():
    for cuts in ((0.4, 0.5, 0.6), "fit"):
        table = predicted("wic", Recipe(thresholds=cuts))
        assert set(table["prediction"]) <= {1, 2, 3, 4}
        assert figures("wic", table)["ordinal_alpha"] > 0.95
    with pytest.raises(ModelError, match="other words"):
        perfect(Recipe(thresholds="fit"), replace(DATA, words=DATA.words[3:4]))


def test_pair_sets():
    word = replace(DATA.words[0], usages=DATA.words[0].usages[:10], graph=None)

    def count(**options):
        pairs = pairing.for_wic(word, Recipe(**options), 2)
        assert len(np.unique(np.sort(pairs), axis=0)) == len(pairs)
        return len(pairs)

    groups = [count(pair_group=group) for group in ("all", "compare", "earlier", "later")]
    assert groups == [45, 24, 15, 6]
    assert count(pair_sample="downsampled") == 28
    assert count(pair_sample="random", pair_count=7, pair_group="compare") == 7
    assert count(pair_sample="annotated") == 0
    assert (
        count(pair_sample="list", pair_list=[("bank", "bank7", "bank1"), ("seal", "a", "b")]) == 1
    )


def test_a_usage_without_a_period_does_not_shrink_a_downsample():
    usages = DATA.words[0].usages
    word = Word("bank", [*usages[:10], replace(usages[10], period=-1)])
    assert len(pairing.for_wic(word, Recipe(pair_sample="downsampled"), 2)) == 28


@pytest.mark.parametrize("system", ["vectors", "ngrams", "majority", "frequency", "random"])
def test_every_system_does_its_tasks_and_refuses_the_others(system, tiny_model, store):
    recipe = DEFAULT.but(system=system, model=tiny_model)
    for name, task in TASKS.items():
        if name in SYSTEMS[system]:
            table = prediction.predict(name, DATA, recipe, store, tiny.quiet).predictions
            assert list(table) == [*task.keys, "prediction"]
            assert len(scoring.match(name, DATA, table).rows) == len(gold.table(name, DATA)) > 0
            assert task.metric in figures(name, table)
        else:
            with pytest.raises(ModelError, match="cannot do"):
                prediction.predict(name, DATA, recipe, store, tiny.quiet)


def test_the_transport_plan_adds_up_to_the_measure(tiny_model, store):
    recipe = DEFAULT.but(model=tiny_model, measure="transport")
    outcome = prediction.predict("graded", DATA, recipe, store, tiny.quiet)
    means = outcome.plans.groupby("lemma", sort=False)["cost"].mean()
    assert means.tolist() == pytest.approx(outcome.predictions["prediction"].tolist(), abs=1e-4)


def test_a_sweeps_cells_equal_single_runs(tiny_model, store):
    recipe = DEFAULT.but(model=tiny_model)
    result = sweeps.sweep("graded", DATA, recipe, Grid(regularisations=[0.2]), store, tiny.quiet)
    assert (len(result["cells"]), len(result["norms"])) == (5 * 6, 5)
    for cell in result["cells"][11::7]:
        single = recipe.but(layers=cell["layers"], measure=cell["measure"], regularisation=0.2)
        table = prediction.predict("graded", DATA, single, store, tiny.quiet).predictions
        assert cell["score"] == figures("graded", table)["spearman"]


def test_ngrams_learn_senses_and_label_the_unlabelled():
    word = DATA.words[5]
    hidden = [replace(u, sense=None) if i in (0, 7) else u for i, u in enumerate(word.usages)]
    labels = senses.label(replace(word, usages=hidden), Recipe(system="ngrams"))
    assert labels == [usage.sense for usage in word.usages]
    assert senses.changes(DATA, word, labels) == {(0, 1): "SA,SR"}


def test_repeated_texts_do_not_give_their_labels_away():
    rng = np.random.default_rng(0)
    noise = [
        (" ".join(map(str, rng.integers(10**6, size=5))), str(rng.integers(2))) for _ in range(60)
    ]
    usages = [
        Usage("", 0, Text(t + end, 0, 0), sense=s) for t, s in noise for end in ("", " ", ".")
    ]
    labels = senses.label(Word("noise", usages), Recipe(system="ngrams"))
    assert (
        np.mean([usage.sense == label for usage, label in zip(usages, labels, strict=True)]) < 0.7
    )


def test_tuning_helps_on_unseen_words_and_seen_words_are_never_scored(tiny_model, store, tmp_path):
    recipe, options = DEFAULT.but(model=tiny_model), Training(epochs=12, learning_rate=0.003)
    report = tuning.tune(DATA.words[2:5], recipe, options, tmp_path / "tuned", store, tiny.quiet)
    assert report["tuned_on"] == ["bolt", "pitch", "seal"]
    scores = []
    for model in (tiny_model, str(tmp_path / "tuned")):
        outcome = prediction.predict("wic", DATA, recipe.but(model=model), store, tiny.quiet)
        scored = scoring.match("wic", DATA, outcome.predictions, report["tuned_on"])
        scores.append(scoring.score("wic", scored).figures["spearman"])
    assert scores[1] > scores[0] + 0.1
    assert outcome.provenance["tuned_on"] == report["tuned_on"]
    assert set(scored.rows["lemma"]) == {"bank", "spring", "crane"}
    assert scoring.unseen_gold("wic", DATA, ["Bank_nn"])[1] == ["bank"]

    again = recipe.but(model=str(tmp_path / "tuned"))
    report = tuning.tune(
        DATA.words[5:], again, Training(epochs=1), tmp_path / "2", store, tiny.quiet
    )
    assert report["tuned_on"] == ["bolt", "crane", "pitch", "seal"]


def test_adapting_lowers_the_masked_language_loss(tiny_model, store, tmp_path):
    recipe, options = Recipe(model=tiny_model), Training(epochs=8, learning_rate=0.003)
    losses = adaptation.adapt(DATA.words, recipe, options, tmp_path / "new", tiny.quiet)["losses"]
    assert np.mean(losses[-5:]) < np.mean(losses[:5]) - 0.2
    adapted = recipe.but(model=str(tmp_path / "new"))
    assert (
        prediction.predict("graded", DATA, adapted, store, tiny.quiet).provenance["tuned_on"] == []
    )


def test_pairs_are_scored_whichever_way_round():
    table = predicted("wic", Recipe())
    turned = table.rename(columns={"identifier1": "identifier2", "identifier2": "identifier1"})
    pd.testing.assert_series_equal(*(pd.Series(figures("wic", t)) for t in (table, turned)))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"layer": 3}, "layer: Extra inputs"),
        ({"thresholds": [3, 2, 1]}, "must rise"),
        ({"measure": "prt", "system": "cross-encoder"}, "no vectors"),
        ({"regularisation": float("nan")}, "regularisation"),
    ],
)
def test_a_wrong_recipe_says_why(values, message):
    with pytest.raises(ModelError, match=message):
        Recipe.of(values)
