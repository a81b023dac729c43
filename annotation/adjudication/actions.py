"""What adjudicators do. Each action adds an `Act` to the trail, and none deletes evidence."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from lscd_site.accounts.models import User
from lscd_site.annotation import evidence as evidences
from lscd_site.annotation.adjudication import disagreements, queries
from lscd_site.annotation.adjudication.models import Act, OpenCase, Report, Rules, Withdrawal
from lscd_site.annotation.annotators import annotator_for
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.models import Decision, Enrolment, Subject
from lscd_site.annotation.work import items
from lscd_site.datasets import bulk, spans
from lscd_site.datasets.models import Project, Usage, Word, touch
from lscd_site.datasets.models.usages import exclusion_changed
from lscd_site.errors import Refusal

MAX_ACCEPTED = 2000
"""Majorities accepted at a time, so that the request stays short."""


@transaction.atomic
def decide(
    project: Project,
    user: User,
    subject: Subject,
    *,
    labels: Sequence[int],
    reason: str,
    seen: int | None = None,
    standing: int | None = None,
) -> Act:
    """`seen` and `standing` are the case's at the time that the adjudicator read it."""
    touch(project.words.filter(usages=subject.usage_id))  # Also the lock that orders decisions.
    case, by = queries.case(project, subject), annotator_for(project, user)
    kind, word = KINDS[subject.task], case.word
    if kind.asks == "sense":
        raise Refusal(_("Ratings are combined by their median, and take no decision."))
    if unknown := set(labels) - {option.label for option in case.options}:
        raise kind.unknown(min(unknown), case.options)
    if any(usage.excluded for usage in case.usages):
        raise Refusal(_("A usage of this case is left out, so a decision would not count."))
    if standing not in (None, case.standing):
        mine = Act.objects.filter(decisions=case.standing, by=by, reason=reason).first()
        if mine and set(case.decisions[0].labels) == set(labels):
            return mine  # A double click.
        raise Refusal(_("The decision on this case changed while you read it. Look again."))
    decision = Decision.objects.create(
        word=word,
        annotator=by,
        comment=reason,
        seen=case.seen if seen is None else min(seen, case.seen),
        **subject._asdict(),
        **kind.parse(labels[0], word.pk, labels[1:]),
    )
    OpenCase.objects.filter(**subject._asdict()).delete()
    text = kind.describe(decision, case.options).text
    act = Act.objects.create(
        project=project,
        by=by,
        kind=Act.Kind.DECIDE,
        usage=case.usages[0],
        before={"answer": case.decisions[0].text} if case.decisions else {},
        after={"task": subject.task, "other": subject.other_id, "answer": text},
        reason=reason,
        count=1,
    )
    act.decisions.add(decision)
    return act


def accept_majorities(project: Project, user: User, waiting: QuerySet[OpenCase]) -> Act:
    """Decide cases as their majority did, a word at a time so that annotators do not wait."""
    by_word = defaultdict(list)
    chosen = waiting.filter(majority=True).order_by("word_id")[:MAX_ACCEPTED]
    for word_id, *subject in chosen.values_list("word_id", *Subject._fields):
        by_word[word_id].append(Subject(*subject))
    act = Act(project=project, by=annotator_for(project, user), kind=Act.Kind.ACCEPT)
    for word in project.words.filter(pk__in=by_word):
        _accept(act, evidences.load(project, word), by_word[word.pk])
    if not act.count:
        raise Refusal(_("None of these cases has a majority now."))
    return act


@transaction.atomic
def _accept(act: Act, evidence: evidences.Evidence, subjects: list[Subject]) -> None:
    word = evidence.word
    touch(Word.objects.filter(pk=word.pk))
    still = OpenCase.objects.filter(word=word, majority=True).values_list("id", *Subject._fields)
    queued = {Subject(*subject): pk for pk, *subject in still}
    made = {}
    for subject in subjects:
        judgments, kind = evidence.by_subject.get(subject), KINDS[subject.task]
        if subject in queued and judgments and (labels := disagreements.majority(judgments)):
            one = next(j for j in judgments if (kind.label(j), *kind.also(j)) == labels)
            made[queued[subject]] = Decision(
                word=word,
                annotator=act.by,
                seen=judgments[-1].id,
                comment=_("The majority’s answer"),
                **{name: getattr(one, name) for name in evidences.LABEL_FIELDS[2:]},
            )
    if made:
        act.count += len(made)
        act.save()
        act.decisions.add(*Decision.objects.bulk_create(made.values()))
        OpenCase.objects.filter(pk__in=made).delete()


def report(enrolment: Enrolment, *, item: int, side: int, key: str, **fields: str) -> None:
    """An annotator flags a usage, named by its place on their screen. A repeated key is ignored."""
    if not (usage := items.usage_at(enrolment, item, side)):
        raise Refusal(_("Item %s was not given to you.") % item, key=key)
    Report.objects.get_or_create(
        annotator_id=enrolment.annotator_id, key=key, defaults={"usage_id": usage, **fields}
    )


@transaction.atomic
def settle(
    project: Project, user: User, usage: Usage, *, action: str, target: str = "", reason: str = ""
) -> Act:
    """Close a usage's flags: correct its target, keep it as it is, or leave it out."""
    before = _locked(usage)
    after = before | {"flag": "", "excluded": action == Act.Kind.EXCLUDE}
    if action == Act.Kind.SPAN:
        after["target"] = _checked(target, usage.context)
    unsettled = Report.objects.filter(usage=usage, settled_by=None)
    by = annotator_for(project, user)
    last = _fixes(usage).first()
    if last and (last.by, last.kind, before) == (by, action, after) and not unsettled.exists():
        return last  # A double click.
    act = Act.objects.create(
        project=project, by=by, kind=action, usage=usage, before=before, after=after, reason=reason
    )
    unsettled.update(settled_by=act)
    _change(usage, before, after)
    return act


@transaction.atomic
def undo(project: Project, user: User, act: Act) -> Act:
    """An undone decision stays on record, and the one before it counts again."""
    act = Act.objects.select_for_update(no_key=True).get(pk=act.pk)
    if not act.undoable:
        raise Refusal(_("This is undone already, or cannot be undone."))
    undoing = Act.objects.create(
        project=project,
        by=annotator_for(project, user),
        kind=Act.Kind.UNDO,
        undoes=act,
        usage_id=act.usage_id,
    )
    if act.count:
        for word in sorted(set(act.decisions.values_list("word_id", flat=True))):
            touch(Word.objects.filter(pk=word))
        bulk.insert(Withdrawal, ["decision_id"], list(act.decisions.values_list("id")), act=undoing)
    elif act.usage:
        now = _locked(act.usage)
        if _fixes(act.usage).filter(pk__gt=act.pk).exists():
            raise Refusal(_("This usage was changed again since. Undo the later change first."))
        act.reports.update(settled_by=None)
        _change(act.usage, now, act.before)
    return undoing


@transaction.atomic
def set_rules(project: Project, user: User, **fields: Any) -> Rules:
    rules = Rules.of(project)
    after = {name: value for name, value in fields.items() if value != getattr(rules, name)}
    if after:
        before = {name: getattr(rules, name) for name in after}
        by = annotator_for(project, user)
        Act.objects.create(project=project, by=by, kind=Act.Kind.RULES, before=before, after=after)
        rules = Rules.objects.update_or_create(project=project, defaults=after)[0]
        if after.keys() != {"blind"}:
            touch(project.words.all())
    return rules


def _fixes(usage: Usage) -> QuerySet[Act]:
    """Those that stand, newest first."""
    return Act.objects.filter(kind__in=Act.FIXES, undone_by=None, usage=usage)


def _locked(usage: Usage) -> dict[str, Any]:
    rows = Usage.objects.filter(pk=usage.pk).select_for_update(no_key=True)
    return dict(rows.values("target", "flag", "excluded").get())


def _checked(target: str, context: str) -> str:
    try:
        found = spans.parse_spans(target)
    except ValueError as error:
        raise Refusal(str(error)) from error
    if not found:
        raise Refusal(_("Select the word in the text first."))
    if not spans.fit(found, context):
        raise Refusal(_("The selected parts overlap, or lie outside the text."))
    return spans.format_spans(found)


def _change(usage: Usage, before: dict[str, Any], after: dict[str, Any]) -> None:
    Usage.objects.filter(pk=usage.pk).update(**after)
    usage.refresh_from_db()
    if before["excluded"] != after["excluded"]:
        exclusion_changed.send(Usage, usage=usage)  # Studies lock before words, as in a turn.
    if before | {"flag": ""} != after | {"flag": ""}:
        touch(Word.objects.filter(pk=usage.word_id))
    if usage.excluded:
        OpenCase.objects.filter(Q(usage=usage) | Q(other=usage)).delete()
