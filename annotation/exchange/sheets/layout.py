"""What the writer and the reader of a sheet agree on."""

from django.utils.crypto import salted_hmac

from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.kinds.base import Option
from lscd_site.datasets.models import Sense

CODE, ANSWER, COMMENT = "item", "answer", "comment"
"""The columns that are read back. Their names are never translated."""


def code(enrolment_id: int, item_id: int) -> str:
    """Names a row's annotator and item. Ids would give away the order and the attention checks."""
    digest = salted_hmac("sheet", f"{enrolment_id}:{item_id}", algorithm="sha256").hexdigest()
    return f"A{enrolment_id}-{digest[:12]}"


def choices(task: str, word_id: int) -> dict[str, Option]:
    """The drop-down's entries, as `key: text` where there is a key.

    A sense goes by its own key and not by its place, which may change while the sheet is out.
    """
    kind = KINDS[task]
    if kind.graded:
        return {f"{option.key}: {option.text}": option for option in kind.options(word_id)}
    keys = dict(Sense.objects.filter(word=word_id).values_list("id", "key"))
    return {
        " ".join(f"{keys[o.label]}: {o.text[:200]}".split()) if o.label in keys else o.text: o
        for o in kind.options(word_id)
    }
