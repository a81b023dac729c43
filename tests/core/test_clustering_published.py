import csv

import numpy as np
import pandas as pd
import pytest

from lscd_core import graph
from lscd_core.clustering import ties
from lscd_core.clustering.correlation import cluster
from lscd_core.clustering.partition import loss
from tests.real_data import real


def read(path):
    return pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE)


def published(folder, lemma="*"):
    """Each word's name, graph as `cluster` takes it, and the loss of its published clusters."""
    for path in sorted((folder / "clusters" / "opt").glob(f"{lemma}.?sv")):
        labels = read(path).set_index("identifier").sort_index()["cluster"]
        rows = read(folder / "data" / path.stem / f"judgments{path.suffix}")
        word = graph.build(
            len(labels),
            pairs=np.column_stack([labels.index.get_indexer(rows[f"identifier{i}"]) for i in "12"]),
            annotators=pd.factorize(rows["annotator"])[0],
            judgments=rows["judgment"],
        )
        kept, pairs, weights = word.clusterable()
        yield path.stem, (len(kept), pairs, weights), loss(labels, word.pairs, word.weights)


def test_every_nordiachange_word_is_proved_with_all_its_ties():
    words = list(published(real("nordiachange-1")))
    assert len(words) == 40
    for lemma, word, known in words:
        result = cluster(*word)
        assert (result.loss, result.optimal) == (known, True), lemma
        assert ties.find(*word, result).complete, lemma


@pytest.mark.parametrize(("lemma", "best"), [("circle_vb", 123.5), ("heel_nn", 80)])
def test_proves_better_clusters_than_dwug_published(lemma, best):
    [(_, word, known)] = published(real("dwug-en-half"), lemma)
    result = cluster(*word)
    assert result.optimal
    assert result.loss == best < known


def test_the_hardest_dwug_word_gets_the_best_known_loss_and_a_bound():
    [(_, word, _)] = published(real("dwug-en-half"), "twist_nn")
    result = cluster(*word, effort=0.05)
    assert 150 < result.lower_bound < result.loss <= 198
