"""Scores of a table of predictions against a dataset's gold."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score, f1_score

from lscd_core import metrics
from lscd_core.arrays import Floats, Ints
from lscd_core.graph import SCALE
from lscd_site.modeling.engine import gold
from lscd_site.modeling.engine.data import Dataset, word_key
from lscd_site.modeling.engine.tasks import TASKS


@dataclass(frozen=True)
class Scored:
    """The rows that have both a prediction and gold, and how to score them."""

    rows: pd.DataFrame
    """Sorted by their keys, with `word` numbering the lemmas from 0."""
    gold_items: int
    left_out: list[str]
    """The lemmas with gold on which the model was tuned."""

    @property
    def word(self) -> Ints:
        return self.rows["word"].to_numpy()

    def fingerprint(self, task: str) -> str:
        """Equal for two runs exactly when they were scored on the same items with the same gold."""
        text = self.rows[[*TASKS[task].keys, "gold"]].to_csv(index=False, float_format="%.9g")
        return hashlib.sha256(text.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Scores:
    figures: dict[str, float]
    main: Callable[[Floats], float]
    """The task's metric, given a weight for every word."""
    by_word: list[dict] = field(default_factory=list)
    """What to look at to find the model's mistakes: a row for each word, or word and periods."""
    cuts: list[float] | None = None


def unseen_gold(
    task: str, dataset: Dataset, tuned_on: Iterable[str]
) -> tuple[pd.DataFrame, list[str]]:
    """The gold of the words on which a model was not tuned, and the lemmas of the others."""
    truth, seen = gold.table(task, dataset), set(map(word_key, tuned_on))
    left_out = [lemma for lemma in truth["lemma"].unique() if word_key(lemma) in seen]
    return truth[~truth["lemma"].isin(left_out)], left_out


def match(
    task: str, dataset: Dataset, predictions: pd.DataFrame, tuned_on: Iterable[str] = ()
) -> Scored:
    (truth, left_out), keys = unseen_gold(task, dataset, tuned_on), [*TASKS[task].keys]
    if task == "wic":
        truth, predictions = gold.unordered(truth), gold.unordered(predictions)
    rows = truth.merge(predictions, on=keys).sort_values(keys, ignore_index=True)
    return Scored(rows.assign(word=pd.factorize(rows["lemma"])[0]), len(truth), left_out)


def score(task: str, scored: Scored) -> Scores:
    """There must be at least one row."""
    return _SCORERS[task](scored)


def _numbers(rows: pd.DataFrame) -> tuple[Floats, Floats]:
    return rows["gold"].to_numpy(float), rows["prediction"].to_numpy(float)


def _points(rows: pd.DataFrame) -> list[dict]:
    return rows.drop(columns="word").to_dict("records")


def _ranking(scored: Scored) -> Scores:
    truth, predicted = _numbers(scored.rows)
    rho, word = metrics.weighted_spearman(truth, predicted), scored.word
    figures = {"spearman": rho(np.ones(len(word))), "pearson": metrics.pearson(truth, predicted)}
    return Scores(figures, lambda weights: rho(weights[word]), _points(scored.rows))


def _wic(scored: Scored) -> Scores:
    rows, word = scored.rows, scored.word
    truth, predicted = _numbers(rows)
    rho = metrics.weighted_spearman(truth, predicted)
    figures = {"spearman": rho(np.ones(len(word))), "pearson": metrics.pearson(truth, predicted)}
    labels, cuts = predicted, None
    if not np.isin(predicted, SCALE).all():
        own = metrics.cuts_from_other_words(truth, predicted, word, int(word.max()) + 1)[word]
        labels = np.where(np.isnan(own[:, 0]), np.nan, (predicted[:, None] >= own).sum(axis=1) + 1)
        cuts = metrics.fit_cuts(truth, predicted).tolist()
    known = ~np.isnan(labels)
    figures["ordinal_alpha"] = metrics.ordinal_alpha(truth[known], labels[known].astype(np.int64))
    clear = known & np.isin(truth, (1, 4))
    right = (labels[clear] > 2.5) == (truth[clear] == 4)
    figures["binary_accuracy"] = float(right.mean()) if clear.any() else np.nan
    for group in ("earlier", "later", "compare"):
        figures[f"spearman_{group}"] = rho(np.where(rows["group"] == group, 1.0, 0))
    by_word = [
        {"lemma": lemma, "items": len(own), "spearman": metrics.spearman(*_numbers(own))}
        for lemma, own in rows.groupby("lemma")
    ]
    return Scores(figures, lambda weights: rho(weights[word]), by_word, cuts)


def _binary(scored: Scored) -> Scores:
    truth, predicted = (values == 1 for values in _numbers(scored.rows))
    precision, recall, f1 = metrics.precision_recall_f1(truth, predicted)
    accuracy = float(np.mean(truth == predicted))
    return Scores(
        {"f1": f1, "precision": precision, "recall": recall, "accuracy": accuracy},
        lambda weights: metrics.precision_recall_f1(truth, predicted, weights[scored.word])[2],
        _points(scored.rows.astype({"gold": int})),
    )


def _accuracy(truth: pd.Series, predicted: pd.Series) -> float:
    return float((truth == predicted).mean())


def _commonest(truth: pd.Series, predicted: pd.Series | None = None) -> float:
    return float(truth.value_counts(normalize=True).iloc[0])


def _macro_f1(truth: pd.Series, predicted: pd.Series) -> float:
    return float(f1_score(truth, predicted, average="macro", zero_division=0))


def _mean_over_words(**scorers: Callable[[pd.Series, pd.Series], float]) -> Callable:
    """The first of the scorers is the task's metric."""

    def scorer(scored: Scored) -> Scores:
        by_word = [
            {"lemma": lemma, "items": len(own)}
            | {name: f(own["gold"], own["prediction"]) for name, f in scorers.items()}
            for lemma, own in scored.rows.groupby("lemma")
        ]
        each = {name: np.array([row[name] for row in by_word]) for name in scorers}
        first = next(iter(each.values()))
        return Scores(
            {name: float(values.mean()) for name, values in each.items()},
            lambda weights: float(np.average(first, weights=weights)),
            by_word,
        )

    return scorer


def _sense_change(scored: Scored) -> Scores:
    truth, predicted = scored.rows["gold"], scored.rows["prediction"]
    events = (
        np.concatenate([labels.str.contains(event) for event in ("SA", "SR")])
        for labels in (truth, predicted)
    )
    figures = {"accuracy": _accuracy(truth, predicted), "majority_accuracy": _commonest(truth)}
    figures |= zip(("precision", "recall", "f1"), metrics.precision_recall_f1(*events), strict=True)
    right = (truth == predicted).to_numpy()
    return Scores(
        figures,
        lambda weights: float(np.average(right, weights=weights[scored.word])),
        _points(scored.rows),
    )


_SCORERS: dict[str, Callable[[Scored], Scores]] = {
    "graded": _ranking,
    "compare": _ranking,
    "binary": _binary,
    "wic": _wic,
    "wsi": _mean_over_words(ari=adjusted_rand_score),
    "wsd": _mean_over_words(accuracy=_accuracy, macro_f1=_macro_f1, majority_accuracy=_commonest),
    "change": _sense_change,
}
