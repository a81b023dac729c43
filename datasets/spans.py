"""Where the target stands in its context. Offsets count code points; ends are exclusive."""

import operator
import re
import unicodedata
from functools import lru_cache
from itertools import accumulate, pairwise, takewhile

type Span = tuple[int, int]

_SPAN = re.compile(r"\s*(\d{1,9})\s*:\s*(\d{1,9})\s*")
_POS_SUFFIX = re.compile(r"[_.](nn|vb|jj|rb|n|v|a|j|r|noun|verb|adj|adv)$", re.IGNORECASE)
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f])"
_ENGLISH = """
    be am is are was were been; bear bore borne; begin began begun; bite bit; break broke; bring
    brought; buy bought; catch caught; child children; come came; do did done; draw drew; drink
    drank drunk; drive drove; eat ate; fall fell; feed fed; feel felt; fight fought; find found;
    fly flew flown; foot feet; get got; give gave; go went gone; goose geese; grow grew; hang
    hung; hold held; keep kept; know knew; lead led; leave left; lie lay lying; lose lost; make
    made; man men; meet met; mouse mice; ride rode; ring rang rung; rise rose; run ran; say
    said; see saw; sell sold; shoot shot; sing sang sung; sit sat; speak spoke; stand stood;
    steal stole; stick stuck; strike struck; take took; teach taught; tell told; think thought;
    throw threw; tooth teeth; wear wore worn; win won; woman women; write wrote
"""
_IRREGULAR = {word: forms for word, *forms in map(str.split, _ENGLISH.split(";"))}


def parse_spans(text: str) -> list[Span]:
    """Read `17:25` or `17:20,31:33`; a ValueError for anything else but an empty text."""
    if not text:
        return []
    matches = [_SPAN.fullmatch(part) for part in text.split(",")]
    if not all(matches):
        raise ValueError(f"“{text}” is not a span; write it as start:end, such as 17:25")
    return sorted((int(match[1]), int(match[2])) for match in matches if match)


def format_spans(spans: list[Span]) -> str:
    return ",".join(f"{start}:{end}" for start, end in spans)


def fit(spans: list[Span], context: str) -> bool:
    """Whether the spans are not empty, do not overlap, and lie inside the context."""
    ends = [end for span in spans for end in span]
    return all(a < b for a, b in spans) and ends == sorted(ends) and ends[-1] <= len(context)


def shifted(span: Span, context: str) -> bool:
    """Whether a span cuts into a word at one end, and takes in a space or a mark at the other."""
    start, end = span
    if context[start].isalnum() == context[end - 1].isalnum():
        return False
    cut = start if context[start].isalnum() else end
    return 0 < cut < len(context) and context[cut - 1 : cut + 1].isalpha()


def segments(context: str, spans: list[Span]) -> list[str]:
    """The context cut at the spans: the odd segments are the target."""
    cuts = [0, *(end for span in spans for end in span), len(context)]
    return [context[start:end] for start, end in pairwise(cuts)]


def between(parts: list[str]) -> list[Span]:
    """The reverse of `segments`."""
    ends = list(accumulate(map(len, parts)))
    return list(zip(ends[::2], ends[1::2], strict=False))


@lru_cache(maxsize=4096)
def bare(lemma: str) -> str:
    """The word without a part-of-speech suffix such as `_nn`."""
    return _POS_SUFFIX.sub("", lemma).replace("_", " ") or lemma


def locate(lemma: str, context: str) -> Span | None:
    """The first occurrence of the word: as it is, else inflected, else inside a longer word."""
    for pattern in _patterns(lemma):
        if match := pattern.search(context):
            return match.span()
    return None


@lru_cache(maxsize=65536)
def resembles(lemma: str, form: str) -> bool:
    """Whether a marked form can be the word, allowing for inflection and old spelling."""
    if len(form.split()) > len(bare(lemma).split()) + 3:
        return False
    word, form = _fold(bare(lemma)), _fold(form)
    shared = _shared_start(word, form) + _shared_start(word[::-1], form[::-1])
    return shared >= min(2, len(word)) or word[:3] in form or form in _IRREGULAR.get(word, ())


@lru_cache(maxsize=1024)
def _patterns(lemma: str) -> list[re.Pattern[str]]:
    word = bare(lemma)
    # Endings replace a final vowel or two in many languages: mammy, mammies; burka, burke.
    stem = re.sub(r"(?<=...)[aeiouyаеиоыяйь]{1,2}$", "", word)
    whole = "|".join(map(re.escape, [word, unicodedata.normalize("NFD", word)]))
    irregular = "".join(f"|{form}" for form in _IRREGULAR.get(word.lower(), ()))
    start, end = f"(?<!{_LETTER})", f"(?!{_LETTER})"
    return [
        re.compile(pattern, re.IGNORECASE)
        for pattern in (
            f"{start}(?:{whole}){end}",
            f"{start}(?:(?:{whole}){_LETTER}{{1,4}}{irregular}){end}",
            f"{start}{re.escape(stem)}{_LETTER}{{1,4}}{end}",
            f"(?:{whole})" if len(word) > 3 or not word.isascii() else f"{start}(?:{whole})",
        )
    ]


def _fold(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if c.isalnum())


def _shared_start(a: str, b: str) -> int:
    return sum(takewhile(bool, map(operator.eq, a, b, strict=False)))
