"""The tasks on which models are run, and the table that each predicts."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Task:
    name: str
    label: str
    question: str
    keys: tuple[str, ...]
    """The columns of the predictions before `prediction`."""
    metric: str
    """The one by which models are ranked."""
    needs: str
    """What a project must have for this to be scored."""


_PERIODS = ("lemma", "grouping")
TASKS = {
    task.name: task
    for task in (
        Task(
            "graded",
            "Graded change",
            "How much did each word's senses change?",
            _PERIODS,
            "spearman",
            "sense clusters or sense labels in two periods",
        ),
        Task(
            "compare",
            "COMPARE",
            "How related are each word's old and new usages?",
            _PERIODS,
            "spearman",
            "judged pairs that span two periods",
        ),
        Task(
            "binary",
            "Binary change",
            "Did the word gain or lose a sense?",
            _PERIODS,
            "f1",
            "sense clusters or sense labels in two periods",
        ),
        Task(
            "wic",
            "Word in context",
            "How related are the meanings of two usages?",
            ("lemma", "identifier1", "identifier2"),
            "spearman",
            "judged pairs or sense labels",
        ),
        Task(
            "wsi",
            "Sense induction",
            "Which usages belong together?",
            ("lemma", "identifier"),
            "ari",
            "sense clusters or sense labels",
        ),
        Task(
            "wsd",
            "Sense labelling",
            "Which sense of the inventory does each usage have?",
            ("lemma", "identifier", "grouping"),
            "accuracy",
            "sense labels",
        ),
        Task(
            "change",
            "Senses added or removed",
            "Between two periods, was a sense added, removed, both or neither?",
            ("lemma", "grouping1", "grouping2"),
            "accuracy",
            "sense labels in two periods",
        ),
    )
}
SENSE_TASKS = frozenset({"wsd", "change"})
CHANGE_TASKS = frozenset({"graded", "compare", "binary"})
WORD_TASKS = CHANGE_TASKS | {"change"}
"""Those that predict something of a whole word."""
RELATEDNESS_TASKS = CHANGE_TASKS | {"wic", "wsi"}

METRICS = {
    "spearman": "Spearman's ρ",
    "pearson": "Pearson's r",
    "ordinal_alpha": "Ordinal α",
    "spearman_earlier": "ρ on earlier pairs",
    "spearman_later": "ρ on later pairs",
    "spearman_compare": "ρ on pairs across periods",
    "binary_accuracy": "Accuracy on pairs judged 1 or 4",
    "ari": "Adjusted Rand index",
    "f1": "F1",
    "precision": "Precision",
    "recall": "Recall",
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "majority_accuracy": "Accuracy of the commonest answer",
}
