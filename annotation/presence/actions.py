from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from lscd_site.accounts.models import User
from lscd_site.annotation.annotators import annotator_for
from lscd_site.annotation.kinds.senses import check_inventories
from lscd_site.annotation.presence.desk import Desk, Row
from lscd_site.annotation.presence.models import Mark, PresenceTask, merged_into, sense_ends
from lscd_site.annotation.studies.queries import candidates
from lscd_site.datasets.models import Project, Sense, Usage, Word, touch
from lscd_site.errors import Refusal

MAX_PROOF = 200


@transaction.atomic
def configure(
    project: Project,
    *,
    words: Iterable[Word] | None = None,
    people: Iterable[User] | None = None,
    **settings: Any,
) -> PresenceTask:
    """Start the project's task or change it. No words means every word that has senses."""
    task, created = PresenceTask.objects.update_or_create(project=project, defaults=settings)
    if words is not None or created:
        chosen = list(words or project.words.filter(pk__in=Sense.objects.values("word")))
        if not chosen:
            raise Refusal(_("No word has senses yet. Add some on the Senses tab."))
        check_inventories(chosen)
        task.words.set(chosen)
    if people is not None:
        task.people.set(people)
    if not (usages := Usage.objects.filter(word__in=task.words.all())).exists():
        raise Refusal(_("These words have no usages to read. Import some first."))
    if not usages.exclude(period=None).exists():
        raise Refusal(_("The usages of these words belong to no period."))
    outdated = Mark.objects.filter(word__in=task.words.all(), annotator__user__isnull=False)
    outdated = outdated.filter(decision=False).exclude(quorum=task.per_sheet)
    touch(project.words.filter(pk__in=outdated.values("word")))
    outdated.update(quorum=task.per_sheet)
    return task


def configure_by_name(
    project: Project,
    *,
    words: Sequence[str] | None = None,
    people: Sequence[str] | None = None,
    **settings: Any,
) -> PresenceTask:
    """As `configure`, with lemmas and usernames."""
    members = candidates(project)
    return configure(
        project,
        words=_named(project.words.all(), "lemma", words, _("The project has no word “%s”.")),
        people=_named(members, "username", people, _("The project has no member “%s”.")),
        **settings,
    )


def _named(rows: QuerySet, field: str, names: Sequence[str] | None, error: str) -> list | None:
    if names is None:
        return None
    known = {getattr(row, field): row for row in rows}
    if strays := [name for name in names if name not in known]:
        raise Refusal(error % strays[0])
    return [known[name] for name in names]


@transaction.atomic
def mark(
    desk: Desk,
    sense: int,
    *,
    present: bool | None,
    proof: Sequence[int] | None = None,
    comment: str | None = None,
    seen: int | None = None,
) -> None:
    """Say that a sense is present or absent, or with None leave it open.

    The proof and the comment stay unless they are given. An adjudicator who finds a sense present
    takes over the annotators' instances, and can give a reason in place of missing ones.
    """
    rows, needed = _locked(desk, sense), desk.project.min_instances
    row = rows[sense]
    if comment is None:
        comment = row.own.comment if row.own else ""
    if proof is not None:
        proof = _checked(desk, proof)
        for other in (other for other in rows.values() if other is not row):
            if shared := set(proof) & set(other.proof):
                raise Refusal(
                    _("Usage %(usage)d already proves the sense %(sense)s.")
                    % {"usage": min(shared), "sense": other.sense.key}
                )
    elif desk.sheet:
        proof = row.proof
    elif present:
        taken = {usage for other in rows.values() if other is not row for usage in other.proof}
        kept = row.proof if len(row.proof) >= needed else row.found
        proof = [usage for usage in kept if usage not in taken]
    else:
        proof = row.proof if len(row.proof) < needed else []
    counts = {"found": len(proof), "needed": needed}
    if present and len(proof) < needed and (desk.sheet or not comment):
        short = _("A sense is present with %(needed)d instances, and this has %(found)d.") % counts
        raise Refusal(short if desk.sheet else short + " " + _("Find more, or give a reason."))
    if not present and len(proof) >= needed:
        raise Refusal(_("You found %(found)d instances, so the sense is present.") % counts)
    _append(desk, row, present, proof, comment, row.seen if seen is None else min(seen, row.seen))


@transaction.atomic
def collect(desk: Desk, sense: int, usage: int) -> None:
    """Add an instance, taking it from any other sense. Enough of them make the sense present."""
    rows = _locked(desk, sense)
    row = rows[sense]
    proof = _checked(desk, [*row.proof, usage])
    for other in (other for other in rows.values() if other is not row):
        _drop(desk, other, usage)
    _amend(desk, row, len(proof) >= desk.project.min_instances or row.present, proof)


@transaction.atomic
def drop(desk: Desk, sense: int, usage: int) -> None:
    _drop(desk, _locked(desk, sense)[sense], usage)


@transaction.atomic
def note(desk: Desk, sense: int, comment: str) -> None:
    row = _locked(desk, sense)[sense]
    _append(desk, row, row.present, row.proof, comment, row.own.seen if row.own else 0)


def _drop(desk: Desk, row: Row, usage: int) -> None:
    """With too few instances left, a present sense is open again."""
    if usage in row.proof:
        proof = [kept for kept in row.proof if kept != usage]
        short = row.present and len(proof) < desk.project.min_instances
        _amend(desk, row, None if short else row.present, proof)


def _locked(desk: Desk, sense: int) -> dict[int, Row]:
    list(Word.objects.filter(pk=desk.word.pk).select_for_update(no_key=True).values("pk"))
    if sense not in (rows := desk.rows()):
        known = ", ".join(f"{pk} ({row.sense.key})" for pk, row in rows.items())
        raise Refusal(_("That sense is not in the word’s inventory, which has: %s.") % known)
    return rows


def _checked(desk: Desk, proof: Sequence[int]) -> list[int]:
    ids = list(dict.fromkeys(proof))
    if len(ids) > (limit := max(MAX_PROOF, desk.project.min_instances)):
        raise Refusal(_("A mark can have at most %d instances.") % limit)
    if strays := set(ids) - set(desk.usages().filter(pk__in=ids).values_list("id", flat=True)):
        raise Refusal(_("Usage %d is not one of this word and period.") % min(strays))
    return ids


def _amend(desk: Desk, row: Row, present: bool | None, proof: list[int]) -> None:
    comment, seen = (row.own.comment, row.own.seen) if row.own else ("", 0)
    _append(desk, row, present, proof, comment, seen if present == row.present else row.seen)


def _append(
    desk: Desk, row: Row, present: bool | None, proof: Sequence[int], comment: str, seen: int
) -> None:
    """Saying the same again adds no row, so a double click or a retry counts once."""
    said: dict[str, Any] = {"present": present, "proof": list(proof), "comment": comment}
    said["seen"] = 0 if desk.sheet else seen
    if row.own and all(getattr(row.own, name) == value for name, value in said.items()):
        return
    Mark.objects.create(
        word=desk.word,
        period=desk.period,
        sense=row.sense,
        annotator=annotator_for(desk.project, desk.user),
        decision=not desk.sheet,
        quorum=desk.quorum,
        needed=desk.project.min_instances,
        among=desk.usages().count(),
        covers=merged_into(row.sense.pk, sense_ends([desk.word])),
        **said,
    )
    touch(desk.project.words.filter(pk=desk.word.pk))
    if desk.sheet:
        desk.sheet.save(update_fields=["active"])
