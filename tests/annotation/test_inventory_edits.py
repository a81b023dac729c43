"""Random sequences of answers and inventory edits, checked against a plain model of them."""

import random

import pytest

from lscd_site.annotation import evidence
from lscd_site.annotation.inventory import actions
from lscd_site.annotation.kinds.senses import NONE, PROPOSE, answer
from lscd_site.annotation.models import Item, Judgment, Study
from lscd_site.annotation.studies.actions import enrol, set_open
from lscd_site.annotation.work.actions import Answer, take_turn
from lscd_site.datasets.models import Sense
from tests.support import import_files, open_study

STEPS = 40


class World:
    def __init__(self, project, cast, seed):
        self.random, self.project, self.word = random.Random(seed), project, project.words.get()
        self.people = [cast.annotator1, cast.annotator2]
        rows = [f"x{n},bank,1900,Bank {n}.,{('shore', 'money')[n % 2]}" for n in range(4)]
        self.study = open_study(project, "usages")
        import_files(project, {"more.csv": "\n".join(["id,word,period,text,sense", *rows])})
        self.fate = dict.fromkeys(self.word.senses.values_list("id", flat=True), "in use")
        """Per sense: in use, proposed, retired, or the id that it was merged into."""
        self.said = {(j.annotator_id, j.usage_id): {j.sense_id} for j in Judgment.objects.all()}
        self.stored, self.count = [], 0

    def senses(self, *fates):
        return [pk for pk, fate in self.fate.items() if fate in fates]

    def end(self, sense):
        return self.end(self.fate[sense]) if isinstance(self.fate[sense], int) else sense

    def change(self, action, senses, **plan):
        return actions.change(self.word, None, "Why not", action=action, senses=senses, **plan)

    def name(self):
        self.count += 1
        return f"n{self.count}"

    def work(self, choices, most):
        """Each person answers up to `most` items of every open study."""
        for study in Study.objects.filter(state=Study.State.OPEN):
            for enrolment in enrol(study, self.people):
                left = most
                while left and (hand := take_turn(enrolment.pk, [], []).hand):
                    self.answer(enrolment, hand[0], choices())
                    left -= 1

    def answer(self, enrolment, item, chosen):
        key = self.name()
        take_turn(enrolment.pk, [Answer(key, item, chosen[0], comment=key, also=chosen[1:])], [])
        if chosen == [PROPOSE]:
            chosen = [Sense.ever.get(gloss=key).pk]
            self.fate[chosen[0]] = "proposed"
        self.said[enrolment.annotator_id, Item.objects.get(pk=item).usage_id] = set(chosen)

    def label(self):
        def choices():  # Any sense there ever was, as from a page that has long been offline.
            if self.random.random() < 0.15:
                return [PROPOSE]
            return self.random.sample(sorted(self.fate), self.random.choice([1, 1, 1, 2]))

        self.work(choices, 1)

    def add(self):
        self.fate[actions.add(self.word, None, gloss=self.name()).pk] = "in use"

    def rename(self):
        for pk in self.pick("in use", "proposed"):
            actions.edit(Sense.ever.get(pk=pk), None, key=self.name(), gloss=self.name())
            self.fate[pk] = "in use"

    def merge(self):
        for pk in self.pick("in use", "proposed"):
            if others := [other for other in self.senses("in use") if other != pk]:
                self.fate[pk] = self.random.choice(others)
                self.change("merge", [pk], into=self.fate[pk])

    def split(self):
        for pk in self.pick("in use"):
            step = self.change("split", [pk], parts=[self.name(), self.name()])
            self.fate |= {pk: "retired"} | {part["id"]: "in use" for part in step.after}

    def retire(self):
        for pk in self.pick("in use", "proposed"):
            self.change("retire", [pk])
            self.fate[pk] = "retired"

    def restore(self):
        for pk in self.pick("retired", *self.fate):
            if not Sense.ever.get(pk=pk).is_proposal:
                self.change("restore", [pk])
                self.fate[pk] = "in use"

    def pick(self, *fates):
        senses = self.senses(*fates)
        return self.random.sample(senses, min(len(senses), 1))

    def check(self):
        """Returns the usages that have a lapsed label."""
        stored = list(Judgment.objects.order_by("id").values())
        assert stored[: len(self.stored)] == self.stored, "a stored label changed"
        self.stored, expected, lapsed = stored, {}, set()
        for slot, senses in self.said.items():
            ends = {self.end(sense) for sense in senses}
            if ends & set(self.senses("retired")):
                lapsed.add(slot[1])
            else:
                expected[slot] = tuple(sorted(ends & set(self.senses("in use")))) or (NONE,)
        found = evidence.load(self.project, self.word)
        assert {(j.annotator_id, j.usage_id): answer(j) for j in found.judgments} == expected
        assert sorted(found.senses) == sorted(self.senses("in use"))
        queued = Item.objects.filter(needed__gt=0)
        answered = {usage for _, usage in expected}
        assert lapsed - answered <= found.reopened <= lapsed
        assert found.reopened <= set(queued.values_list("usage", flat=True)), "a usage is orphaned"
        return lapsed


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.sqlite_only) for seed in (1, 2, 3))]
)
def test_no_sequence_of_edits_loses_or_orphans_a_label(project, cast, seed):
    world, lapsed = World(project, cast, seed), set()
    steps = [*[world.label] * 3, world.add, world.rename, world.merge, world.merge]
    steps += [world.split, world.retire, world.restore]
    for number in range(STEPS):
        if seed % 2 and number == STEPS // 2:
            set_open(world.study, False)
        world.random.choice(steps)()
        lapsed |= world.check()
    assert lapsed

    set_open(world.study, True)
    world.add()
    world.work(lambda: [max(world.fate)], 100)
    world.check()
    found = evidence.load(project, world.word)
    assert not found.reopened
    assert {judgment.usage_id for judgment in found.judgments} == {u for _, u in world.said}
