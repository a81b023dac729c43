"""A study before it is saved: whether it makes sense, and how much work it is."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Sum
from django.utils.translation import gettext as _

from lscd_site.accounts.models import User
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.models import Enrolment, Study, Task
from lscd_site.annotation.studies import lists
from lscd_site.annotation.studies.designs import DESIGNS, IMPORTED
from lscd_site.annotation.studies.lists import Row
from lscd_site.datasets.models import Project, Sense, Usage, Word
from lscd_site.errors import Refusal

MAX_ITEMS = 5_000_000
MAX_SEATS = 62
ASSUMED_SECONDS: dict[str, int] = {Task.PAIRS: 20, Task.SENSES: 15, Task.RATINGS: 10}
ENOUGH_TIMED = 50


@dataclass(frozen=True)
class Effort:
    items: int
    judgments: int
    hours: float
    """Of all annotators together, with checks and repeats."""
    seconds: float
    """For one answer."""
    measured: bool
    """Whether `seconds` is the pace of this project's annotators, or an assumption."""


@dataclass(frozen=True)
class Plan:
    study: Study
    words: list[Word]
    annotators: Sequence[User]
    listed: list[Row]
    effort: Effort


def plan(
    project: Project,
    *,
    words: Sequence[Word] = (),
    annotators: Sequence[User] = (),
    listed: Sequence[Row] = (),
    **fields: Any,
) -> Plan:
    """No words means all; no annotators, everyone. A later round may come out smaller."""
    study = Study(project=project, everyone=not annotators, **fields)
    design, words = DESIGNS[study.design], list(words or project.words.all())
    study.task = study.task or design.tasks[0]
    study.round = study.previous.round + 1 if study.previous else 1
    _check_design(study, len(set(annotators)))
    check_settings(study)
    rows = []
    if design.count:
        periods: dict[int, dict[int | None, int]] = defaultdict(dict)
        usages = Usage.objects.filter(word__in=words, excluded=False)
        for word, period, count in usages.values_list("word", "period").annotate(Count("id")):
            periods[word][period] = count
        counts = {w: design.count(design.groups(p), study.size or 0) for w, p in periods.items()}
    else:
        if study.design == IMPORTED:
            listed = lists.imported(words)
        elif not listed:
            raise Refusal(_("Upload the list of items."))
        chosen = {word.pk for word in words}
        rows = [row for row in dict.fromkeys(listed) if row.word in chosen]
        counts = Counter(row.word for row in rows)
    words = [word for word in words if counts.get(word.pk)]
    KINDS[study.task].check_words(words)
    if KINDS[study.task].asks == "sense":
        senses = Counter(Sense.objects.filter(word__in=words).values_list("word", flat=True))
        counts = {word: count * senses[word] for word, count in counts.items()}
    items = _checked(sum(counts.values()))
    judgments = sum(count * each for count, each in layers(study, items, len(set(annotators))))
    return Plan(study, words, annotators, rows, _effort(study, items, judgments))


def layers(study: Study, items: int, people: int) -> list[tuple[int, int]]:
    """How many items get how many annotators: those of the pilot, the overlap, and the rest."""
    pilot = min(study.pilot or 0, items)
    shared = math.ceil((items - pilot) * study.overlap / 100)
    return [
        (pilot, people or max(study.per_item, 2)),
        (shared, study.per_item),
        (items - pilot - shared, 1),
    ]


def effort_left(study: Study) -> Effort:
    return _effort(study, study.item_count, study.wanted - study.answered)


def _effort(study: Study, items: int, judgments: int) -> Effort:
    alike = Enrolment.objects.filter(study__project=study.project_id, study__task=study.task)
    done = alike.aggregate(timed=Sum("timed", default=0), seconds=Sum("seconds", default=0))
    measured = done["timed"] >= ENOUGH_TIMED
    seconds = done["seconds"] / done["timed"] if measured else ASSUMED_SECONDS[study.task]
    return Effort(items, judgments, judgments * study.inflation * seconds / 3600, seconds, measured)


def check_settings(study: Study) -> None:
    """The rules for what can be changed later."""
    if study.completion_code and not study.quota:
        raise Refusal(_("For crowd workers, give the most items for one person."))
    if study.completion_code and study.fixed:
        raise Refusal(_("Crowd workers cannot have fixed shares."))
    examples = study.project.examples.filter(task=study.task)
    if study.pass_mark is not None and study.task != Task.PAIRS and not examples.exists():
        raise Refusal(
            _("The tutorial of this task has no examples yet. Add some before you set a pass mark.")
        )


def _check_design(study: Study, people: int) -> None:
    design = DESIGNS[study.design]
    if study.task not in design.tasks:
        raise Refusal(_("This design does not suit this task."))
    if study.previous and study.previous.task != study.task:
        raise Refusal(_("A further round has the task of the round before it."))
    if study.previous and study.previous.state == Study.State.PREPARING:
        raise Refusal(_("The round before is still being prepared."))
    if design.sized and not study.size:
        raise Refusal(_("Give the number n for this design."))
    if study.fixed and not study.per_item <= people <= MAX_SEATS:
        raise Refusal(
            _("For fixed shares, choose between %(least)s and %(most)s annotators.")
            % {"least": study.per_item, "most": MAX_SEATS}
        )


def _checked(count: int) -> int:
    if not count:
        raise Refusal(_("This design finds nothing to ask. Do the words have enough usages?"))
    if count > MAX_ITEMS:
        raise Refusal(
            _("This study would have %(count)s items, and the limit is %(limit)s. Draw fewer.")
            % {"count": f"{count:,}", "limit": f"{MAX_ITEMS:,}"}
        )
    return count
