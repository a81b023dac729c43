"""What adjudicators say about clusters: pins, names, and senses made from the names."""

import numpy as np
from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from lscd_site.accounts.models import User
from lscd_site.annotation import evidence as evidences
from lscd_site.annotation.annotators import annotator_for
from lscd_site.annotation.gold import groups
from lscd_site.annotation.gold.queries import Names
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.models import ClusterName, Decision, Pin, Task, WordGold
from lscd_site.datasets.models import Project, Sense, Word, touch
from lscd_site.errors import Refusal


@transaction.atomic
def pin(
    project: Project, user: User, word: Word, *, usage: int, other: int, together: bool | None
) -> None:
    """Make two usages share a cluster, or not. None removes their pin."""
    from lscd_core.clustering.signed import components  # SciPy is slow to load.

    touch(project.words.filter(pk=word.pk))  # Also locks the word against a contradicting pin.
    if word.usages.filter(pk__in=[usage, other]).count() != 2:
        raise Refusal(_("A pin needs two different usages of this word."))
    pair = {"word": word, "usage_id": min(usage, other), "other_id": max(usage, other)}
    Pin.objects.filter(**pair).delete()
    if together is None:
        return
    Pin.objects.create(together=together, annotator=annotator_for(project, user), **pair)
    rows = np.array(Pin.objects.filter(word=word).values_list("usage_id", "other_id", "together"))
    ids, ends = np.unique(rows[:, :2], return_inverse=True)
    joined = rows[:, 2] == 1
    a, b = components(len(ids), *ends[joined].T)[ends[~joined]].T
    if (a == b).any():
        raise Refusal(
            _("With the other pins, two usages would be both together and apart. Remove one first.")
        )


@transaction.atomic
def name_cluster(project: Project, word: Word, *, usage: int, name: str) -> None:
    """Name the cluster that holds a usage, or with no name remove its name.

    A usage stands for the cluster because the numbers may have changed since the page was read.
    """
    group = next((group for group in _clusters(project, word) if usage in group.usages), None)
    if not group:
        raise Refusal(_("This usage is in no cluster."))
    ClusterName.objects.filter(pk__in=[entry.pk for entry in group.names]).delete()
    if name := " ".join(name.split()):
        ClusterName.objects.create(word=word, name=name, usages=group.usages)


@transaction.atomic
def make_senses(project: Project, user: User, word: Word) -> dict[str, int]:
    """Each name becomes a sense, and labels those of its usages that have no sense label yet."""
    named = [group for group in _clusters(project, word) if group.names]
    if not named:
        raise Refusal(_("Name a cluster first."))
    if not WordGold.objects.filter(word=word, revision=Word.objects.get(pk=word.pk).revision):
        raise Refusal(_("The clusters are being brought up to date. Try again in a moment."))
    if merged := [group.name for group in named if group.name != group.names[0].name]:
        raise Refusal(_("Clusters have merged into “%s”. Give that one name first.") % merged[0])
    touch(project.words.filter(pk=word.pk))
    evidence = evidences.load(project, word)
    labelled = {row.usage_id for row in evidence.judgments_of(Task.SENSES)}
    labelled |= {row.usage_id for row in evidence.decisions_of(Task.SENSES)}
    seen = max((judgment.id for judgment in evidence.judgments), default=0)
    shared = {"word": word, "task": Task.SENSES, "annotator": annotator_for(project, user)}
    decisions, before = [], word.senses.count()
    for group in named:
        if usages := [usage for usage in group.usages if usage not in labelled]:
            fields = shared | KINDS[Task.SENSES].fields(_sense(word, group.name).pk)
            comment = _("From the cluster “%s”") % group.name
            decisions += [
                Decision(usage_id=u, seen=seen, comment=comment, **fields) for u in usages
            ]
    Decision.objects.bulk_create(decisions)
    return {"senses": word.senses.count() - before, "labels": len(decisions)}


def _clusters(project: Project, word: Word) -> list[groups.Group]:
    """Locks the word."""
    list(Word.objects.filter(pk=word.pk).select_for_update(no_key=True).values("pk"))
    gold = WordGold.objects.filter(word=word).first()
    return groups.clusters(Names(project), gold) if gold else []


def _sense(word: Word, name: str) -> Sense:
    position = Sense.ever.filter(word=word).aggregate(last=Max("position", default=0))["last"] + 1
    sense = Sense.ever.get_or_create(word=word, key=name, defaults={"position": position})[0]
    if sense.state != Sense.State.IN_USE:
        raise Refusal(_("The sense “%s” was merged or retired. Choose another name.") % name)
    return sense
