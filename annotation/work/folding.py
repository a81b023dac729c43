"""Which ends of a long context an annotator sees only on asking."""

import re

from lscd_site.datasets.spans import parse_spans

SHORT = 400
"""A context up to this length is never folded."""
LEAST, MOST = 40, 400
"""How many characters stay on each side of the target, at least and about at most."""
WORTHWHILE = 60

_SENTENCE_END = re.compile(r"[.!?…؟।][\"'”’»)]*\s+|[。！？]|\n\s*")


def folds(context: str, target: str) -> tuple[int, int]:
    """The code points to hide at the start and at the end: whole sentences, where there are any."""
    if len(context) <= SHORT or not (spans := parse_spans(target)):
        return 0, 0
    first, last = spans[0][0], spans[-1][1]
    low, high = max(first - MOST, 0), last + MOST
    starts = [end.end() for end in _SENTENCE_END.finditer(context, low, first - LEAST)]
    start = starts[-1] if starts else context.rfind(" ", 0, low) + 1
    stop = _SENTENCE_END.search(context, last + LEAST, high)
    end = stop.end() if stop else context.find(" ", high) + 1 or len(context)
    before, after = (n if n >= WORTHWHILE else 0 for n in (start, len(context) - end))
    return before, after
