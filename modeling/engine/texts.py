"""The text modes of the LSCD Benchmark: which form of a usage a model reads."""

from lscd_site.datasets.spans import bare
from lscd_site.modeling.engine.data import ModelError, Text, Usage
from lscd_site.modeling.engine.recipes import TextMode

TARGET_COLUMN = "indexes_target_token_tokenized"
COLUMNS = {
    "tokenized": "context_tokenized",
    "toklem": "context_tokenized",
    "lemmatized": "context_lemmatized",
    "normalized": "context_normalized",
}


def prepare(usage: Usage, lemma: str, mode: TextMode) -> Text:
    """The usage's text in a mode, with the target's span in that text."""
    text = _from_tokens(usage, lemma, COLUMNS[mode]) if mode in COLUMNS else usage.text
    if mode not in ("toklem", "lemma") or text.start == text.end:
        return text
    form = bare(lemma) if mode == "lemma" else lemma.partition("_")[0]
    context = text.context[: text.start] + form + text.context[text.end :]
    return Text(context, text.start, text.start + len(form))


def _from_tokens(usage: Usage, lemma: str, column: str) -> Text:
    context, index = usage.extra.get(column, ""), usage.extra.get(TARGET_COLUMN, "").strip()
    tokens = context.split(" ")
    if not (context and index.isdecimal() and int(index) < len(tokens)):
        raise ModelError(
            f"Usage {usage.identifier} of “{lemma}” has no {column}, or its {TARGET_COLUMN} is "
            "not the number of one of those tokens. Choose the text mode raw or lemma."
        )
    start = sum(len(token) + 1 for token in tokens[: int(index)])
    return Text(context, start, start + len(tokens[int(index)]))
