"""An English tutorial for pairs. Its sentences and labels were written by a language model."""

from typing import Any

_EXAMPLES = [
    (
        "candle",
        "She lit a *candle* when the power failed.",
        "*Candles* are on the second shelf, next to the soap.",
        4,
        "The situations differ, but both are about sticks of wax that give light.",
    ),
    (
        "swim",
        "We *swam* across the lake before breakfast.",
        "He never learned to *swim*.",
        4,
        "The form of the word differs, which does not matter. Both mean moving through water.",
    ),
    (
        "newspaper",
        "He folded the *newspaper* and put it in his pocket.",
        "I read it in the *newspaper* this morning.",
        3,
        "The paper object and what is printed in it are two aspects of one thing.",
    ),
    (
        "window",
        "Somebody has broken the *window*.",
        "The cat climbed in through the open *window*.",
        3,
        "The pane and the opening are two aspects of one thing.",
    ),
    (
        "mouse",
        "A *mouse* has been at the flour again.",
        "Move the *mouse* to the icon and click twice.",
        2,
        "The two are different things, but the device is named for looking like the animal.",
    ),
    (
        "root",
        "The *roots* of the oak have lifted the pavement.",
        "Money was at the *root* of their quarrel.",
        2,
        "A cause is not part of a plant, but the figure of speech is easy to see.",
    ),
    (
        "bat",
        "A *bat* flew out of the cave at dusk.",
        "She swung the *bat* and missed the ball.",
        1,
        "The animal and the piece of sports equipment only share their spelling.",
    ),
    (
        "bark",
        "The dog’s *bark* rang through the forest.",
        "Deer had stripped the *bark* from half the trees in the forest.",
        1,
        "Both are set in a forest, but a sound has nothing to do with the skin of a tree.",
    ),
]


def examples() -> list[dict[str, Any]]:
    return [
        {"lemma": lemma, "usages": [a.split("*"), b.split("*")], "label": label, "explanation": why}
        for lemma, a, b, label, why in _EXAMPLES
    ]
