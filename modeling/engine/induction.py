"""Word sense induction: clusters of each word's usages, over all periods at once."""

import numpy as np
from sklearn.cluster import KMeans

from lscd_core.arrays import Ints
from lscd_core.clustering.methods import METHODS
from lscd_core.clustering.partition import renumber
from lscd_site.modeling.engine import pairing
from lscd_site.modeling.engine.data import Dataset, Progress
from lscd_site.modeling.engine.recipes import Recipe
from lscd_site.modeling.engine.relatedness import Relatedness

THRESHOLD_DEVIATIONS = 0.5
STAGE = "Clustering"


def induce(
    dataset: Dataset, model: Relatedness, recipe: Recipe, progress: Progress
) -> dict[str, Ints]:
    """Each word's labels, numbered from 0 by falling size."""
    words, labels = dataset.words, {}
    if recipe.clustering == "kmeans":
        for done, word in enumerate(words):
            progress(STAGE, done / len(words))
            vectors = model.vectors[word.lemma]
            k = min(recipe.clusters, len(np.unique(vectors, axis=0)))
            means = KMeans(k, n_init=5, random_state=recipe.seed)
            labels[word.lemma] = renumber(means.fit_predict(vectors))
        return labels

    edges = []
    for done, word in enumerate(words):
        progress("Comparing usages", done / len(words))
        pairs = pairing.among(word, recipe, [np.arange(len(word.usages))])
        edges.append((pairs, model.similarities(word, pairs)))
    threshold = _threshold(np.concatenate([weights for _, weights in edges]), recipe)
    for done, (word, (pairs, weights)) in enumerate(zip(words, edges, strict=True)):
        progress(STAGE, done / len(words))
        labels[word.lemma] = METHODS[recipe.clustering](
            len(word.usages), pairs, weights, threshold=threshold, seed=recipe.seed
        )
    return labels


def _threshold(similarities: np.ndarray, recipe: Recipe) -> float:
    if recipe.cluster_threshold is not None:
        return recipe.cluster_threshold
    if recipe.thresholds or not len(similarities):
        return 2.5
    return float(similarities.mean() - THRESHOLD_DEVIATIONS * similarities.std())
