"""Edits of an inventory. None changes a stored label: `kinds.fates` applies them on reading."""

import re
import unicodedata
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, product
from string import ascii_lowercase
from typing import Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Max
from django.utils.text import get_valid_filename
from django.utils.translation import gettext as _

from lscd_site.accounts.models import User
from lscd_site.annotation.inventory import relabelling, sources
from lscd_site.annotation.inventory.models import Action, SenseEdit
from lscd_site.annotation.inventory.queries import Impact, Inventory
from lscd_site.annotation.models import Judgment
from lscd_site.datasets.models import Batch, Project, Sense, Word, touch
from lscd_site.errors import Refusal
from lscd_site.jobs import models as jobs
from lscd_site.jobs.actions import enqueue

State = Sense.State
FIELDS = {"key": 200, "gloss": 5000, "examples": 20_000, "register": 200, "category": 200}
FIELDS |= {"sources": 5000}
"""What can be edited, with its greatest length."""
MAX_SENSES = 500
MAX_PARTS = 20
CHANGES = {Action.MERGE: "into", Action.SPLIT: "parts", Action.RETIRE: "", Action.RESTORE: ""}
"""What `change` can do, and what else it must be told for that."""


def add(word: Word, user: User | None, reason: str = "", **fields: str) -> Sense:
    with _editing(word):
        sense = _create(word, fields)
        _log(word, user, Action.ADD, reason, [], [sense])
    return sense


def add_new(word: Word, user: User | None, reason: str, senses: Sequence[Mapping]) -> int:
    """Add those whose gloss the word never had, even under another wording now; say how many."""
    with _editing(word):
        steps = SenseEdit.objects.filter(word=word).values_list("after", flat=True)
        had = {sense["gloss"].casefold() for after in steps for sense in after}
        ever = Sense.ever.filter(word=word).exclude(state=State.PROPOSED)
        had |= {gloss.casefold() for gloss in ever.values_list("gloss", flat=True)}
        new = {fields["gloss"].casefold(): fields for fields in senses}
        if added := [_create(word, fields) for gloss, fields in new.items() if gloss not in had]:
            _log(word, user, Action.ADD, reason, [], added)
    return len(added)


def start_wordnet(
    project: Project, user: User, file: UploadedFile, words: Sequence[Word] = ()
) -> jobs.Job:
    """Import the senses of these words, or of all, from an uploaded wordnet."""
    folder = f"uploads/{uuid.uuid4().hex}"
    path = default_storage.save(f"{folder}/{get_valid_filename(file.name or '')[-200:]}", file)
    ids = [word.pk for word in words]
    return enqueue("wordnet", project.pk, user, path=path, words=ids, upload=folder)


def edit(sense: Sense, user: User | None, reason: str = "", **fields: str) -> Sense:
    """Rename or describe a sense, whose labels stay with it. Editing a proposal accepts it."""
    word = sense.word
    with _editing(word):
        (sense,) = _senses(word, [sense.pk], State.IN_USE, State.PROPOSED)
        before, accepting = snapshot(sense), sense.state == State.PROPOSED
        labels = Inventory(word.project, word).impact([sense]).total
        if accepting:
            sense.key, sense.state, sense.position = "", State.IN_USE, _last_position(word) + 1
        _save(sense, fields)
        if snapshot(sense) != before:
            action = Action.ACCEPT if accepting else Action.EDIT
            _log(word, user, action, reason, [before], [sense], labels=labels)
    return sense


@dataclass(frozen=True)
class Change:
    """A merge, split, retirement or restoration that was checked, and can be shown or made."""

    word: Word
    action: Action
    senses: list[Sense]
    into: Sense | None
    parts: Sequence[str]
    impact: Impact


def preview(
    word: Word,
    action: str,
    senses: Sequence[int],
    into: int | None = None,
    parts: Sequence[str] = (),
) -> Change:
    """Merging a proposal maps it, and retiring it rejects it. `parts` are a split's glosses."""
    allowed = {
        Action.RESTORE: (State.MERGED, State.RETIRED),
        Action.SPLIT: (State.IN_USE,),
    }.get(kind := Action(action), (State.IN_USE, State.PROPOSED))
    kept = None
    if kind == Action.MERGE:
        if into is None:
            raise Refusal(_("Choose the sense to keep."))
        (kept,) = _senses(word, [into], State.IN_USE)
        if not (senses := [pk for pk in senses if pk != into]):
            raise Refusal(_("Choose at least two senses to merge."))
    if not (chosen := _senses(word, senses, *allowed)):
        raise Refusal(_("Choose a sense first."))
    if kind == Action.RESTORE and any(sense.is_proposal for sense in chosen):
        raise Refusal(_("A proposal cannot be restored. Add it as a new sense."))
    if kind == Action.SPLIT:
        if len(chosen) > 1:
            raise Refusal(_("Split one sense at a time."))
        if not 2 <= len(parts := [part for part in parts if part.strip()]) <= MAX_PARTS:
            raise Refusal(_("Give the glosses of 2 to %s new senses.") % MAX_PARTS)
    impact = Inventory(word.project, word).impact(chosen)
    return Change(word, kind, chosen, kept, parts if kind == Action.SPLIT else (), impact)


def change(word: Word, user: User | None, reason: str, **plan: Any) -> SenseEdit:
    """Make the change that `preview` shows for the same arguments."""
    if not reason.strip():
        raise Refusal(_("Give a reason. It is kept in the word’s history."))
    with transaction.atomic():
        relabelling.hold_queues(word)
        with _editing(word):
            planned = preview(word, **plan)
            action, senses = planned.action, planned.senses
            before = [snapshot(sense) for sense in senses]
            after = {Action.MERGE: _merge, Action.RESTORE: _restore}.get(action, _retire)(planned)
            if all(sense.is_proposal for sense in senses):
                action = Action.MAP if planned.into else Action.REJECT
            study = relabelling.send_back(word)
            outcome = {"labels": planned.impact.total, "study": study}
            return _log(word, user, action, reason, before, after, **outcome)


def _merge(change: Change) -> list[Sense]:
    """The sense that is kept also gets the others' examples and sources."""
    assert change.into
    kept, everything = change.into, [change.into, *change.senses]
    _set(change.senses, state=State.MERGED, successor=kept)
    examples = (line for sense in everything for line in sense.examples.splitlines())
    kept.examples = "\n".join(dict.fromkeys(examples))
    if any(sense.sources for sense in change.senses):
        kept.sources = sources.write(s for each in everything for s in sources.parse(each.sources))
    kept.save()
    return [kept]


def _retire(change: Change) -> list[Sense]:
    """The parts of a split are new senses, which start with the old one's register and sources."""
    newest = Judgment.with_staged.aggregate(id=Max("id", default=0))["id"]
    _set(change.senses, state=State.RETIRED, seen=newest)
    old, parts = change.senses[0], []
    shared = {name: getattr(old, name) for name in ("register", "category", "sources")}
    taken = _keys(change.word)
    endings = ("".join(letters) for n in count(1) for letters in product(ascii_lowercase, repeat=n))
    keys = (key for end in endings if (key := old.key[:190] + end).casefold() not in taken)
    for gloss, key in zip(change.parts, keys, strict=False):
        part = Sense(word=change.word, key=key, position=old.position, **shared)
        parts.append(_save(part, {"gloss": gloss}))
    relabelling.rate_parts(change.word, old, parts)
    return parts


def _restore(change: Change) -> list[Sense]:
    _set(change.senses, state=State.IN_USE, successor=None)
    relabelling.rate_again(change.word, change.senses)
    return change.senses


@contextmanager
def _editing(word: Word) -> Iterator[None]:
    """A transaction that holds the word's lock, so that edits come one after the other."""
    with transaction.atomic():
        touch(Word.objects.filter(pk=word.pk))
        importing = Batch.objects.filter(project=word.project_id).values("job_id")
        if jobs.Job.objects.filter(pk__in=importing, state=jobs.State.RUNNING).exists():
            raise Refusal(_("An import is under way in this project. Try again when it is done."))
        yield


def _senses(word: Word, ids: Sequence[int], *states: str) -> list[Sense]:
    found = list(Sense.ever.filter(word=word, pk__in=ids))
    if unknown := set(ids) - {sense.pk for sense in found}:
        names = {"word": word, "id": min(unknown)}
        raise Refusal(_("“%(word)s” has no sense with the id %(id)s.") % names)
    for sense in found:
        if sense.state not in states:
            names = {"sense": sense.gloss or sense.key, "state": sense.get_state_display().lower()}
            raise Refusal(_("That cannot be done with “%(sense)s”, which is %(state)s.") % names)
    return found


def _create(word: Word, fields: Mapping[str, str]) -> Sense:
    return _save(Sense(word=word, position=_last_position(word) + 1), fields)


def _save(sense: Sense, fields: Mapping[str, str]) -> Sense:
    """An empty key keeps the sense's own, or takes the next free number."""
    old_key, old_gloss, taken = sense.key, sense.gloss, _keys(sense.word, sense.pk or 0)
    for name, text in fields.items():
        if len(text) > FIELDS[name]:
            limit = {"field": name, "limit": FIELDS[name]}
            raise Refusal(_("The %(field)s may have at most %(limit)s characters.") % limit)
        lines = text.splitlines() if name == "examples" else [text]
        tidy = (" ".join(unicodedata.normalize("NFC", line).split()) for line in lines)
        setattr(sense, name, "\n".join(filter(None, tidy)))
    if not sense.gloss and (old_gloss or not sense.pk):
        raise Refusal(_("A sense needs a gloss."))
    numbers = (int(key) for key in taken if re.fullmatch(r"[0-9]{1,9}", key))
    sense.key = sense.key or old_key or str(max(numbers, default=0) + 1)
    if sense.key != old_key:
        if re.search(r"^\(|[|,]", sense.key):
            raise Refusal(_("A sense’s name cannot have “,” or “|” in it, or start with “(”."))
        if sense.key.casefold() in taken:
            raise Refusal(_("This word has, or once had, a sense named “%s”.") % sense.key)
    if Sense.objects.filter(word=sense.word).exclude(pk=sense.pk).count() >= MAX_SENSES:
        raise Refusal(_("A word can have at most %s senses.") % MAX_SENSES)
    sense.save()
    return sense


def _keys(word: Word, without: int = 0) -> set[str]:
    senses = Sense.with_staged.filter(word=word).exclude(pk=without)
    return {key.casefold() for key in senses.values_list("key", flat=True)}


def _last_position(word: Word) -> int:
    return Sense.ever.filter(word=word).aggregate(last=Max("position", default=0))["last"]


def _set(senses: list[Sense], **fields: Any) -> None:
    for sense in senses:
        for name, value in fields.items():
            setattr(sense, name, value)
        sense.save(update_fields=fields)


def snapshot(sense: Sense) -> dict[str, Any]:
    fields = {name: getattr(sense, name) for name in ("id", *FIELDS)}
    return fields | {"key": ""} if sense.is_proposal else fields


def _log(
    word: Word,
    user: User | None,
    action: Action,
    reason: str,
    before: list[dict[str, Any]],
    after: list[Sense],
    **outcome: Any,
) -> SenseEdit:
    return SenseEdit.objects.create(
        word=word,
        user=user,
        action=action,
        reason=reason.strip(),
        before=before,
        after=[snapshot(sense) for sense in after],
        **outcome,
    )
