import pytest

from lscd_site.annotation import evidence
from lscd_site.annotation.models import Judgment, Study
from tests.support import answer_all, open_study, turn


class Desk:
    def __init__(self, client, study):
        self.client, self.study, self.word = client, study, study.words.get()
        self.page = f"/projects/test/studies/{study.pk}/concordance/"
        self.url = f"/api{self.page}{self.word.pk}/"
        self.senses = dict(self.word.senses.values_list("key", "id"))

    def lines(self, **query):
        return self.client.get(self.url, query).json()["results"]

    def label(self, key, search, sense):
        items = [line["item"] for line in self.lines(search=search, show="all")]
        return self.client.post(self.url, {"key": key, "items": items, "label": self.senses[sense]})

    def undo(self, key):
        return self.client.post(self.url + "undo/", {"key": key}).json()["count"]

    def labels(self):
        found, keys = (
            evidence.load(self.study.project, self.word),
            {v: k for k, v in self.senses.items()},
        )
        return {found.identifiers[j.usage_id]: keys[j.sense_id] for j in found.judgments}


@pytest.fixture
def desk(project, client_of):
    return Desk(client_of("annotator1"), open_study(project, "usages", per_item=1))


def test_lines_are_sorted_by_context_or_likeness(desk):
    def following(**query):
        return [line["segments"][2].split()[0] for line in desk.lines(**query)]

    assert following() == ["in", "of", "raised", "was"]
    assert following(order="left") == ["in", "raised", "was", "of"]
    assert following(search="THE  bank") == ["of", "raised", "was"]
    assert following(like=desk.lines()[3]["item"]) == ["was", "of", "raised", "in"]


def test_steps_are_undone_one_after_the_other(desk, client_of):
    assert desk.label("a", "the bank", "shore").json() == {"count": 3}
    assert desk.label("a", "the bank", "shore").json() == {"count": 0}
    desk.label("b", "fees", "money")
    assert desk.labels() == {"old1": "shore", "old2": "shore", "new1": "money"}
    assert len(desk.lines()) == 1
    assert (desk.undo("b"), desk.undo("b")) == (1, 0)
    assert desk.labels() == {"old1": "shore", "old2": "shore", "new1": "shore"}
    assert "Undo 3 labels" in desk.client.get(desk.page).text
    assert desk.undo("a") == 3
    assert (desk.labels(), len(desk.lines()), Study.objects.get().answered) == ({}, 4, 0)
    assert Judgment.objects.filter(key="many:b").count() == 1
    assert len(answer_all(client_of("annotator2"), desk.study, lambda item: 0)) == 4


def test_undo_keeps_a_label_from_an_earlier_study(desk, project):
    answer_all(desk.client, desk.study, lambda item: desk.senses["money"])
    later = Desk(desk.client, open_study(project, "usages"))
    later.label("a", "river", "shore")
    assert later.labels()["old1"] == "shore"
    later.undo("a")
    assert (later.labels()["old1"], len(later.lines())) == ("money", 4)


def test_it_shows_no_periods_and_nobody_elses_labels(project, client_of):
    study = open_study(project, "usages")
    mine, theirs = Desk(client_of("annotator1"), study), Desk(client_of("annotator2"), study)
    before = mine.lines(show="all")
    theirs.label("a", "bank", "money")
    assert mine.lines(show="all") == before
    assert mine.undo("a") == 0
    shown = mine.client.get(mine.page, {"show": "all"}).text.split('class="lines')[1]
    assert "steep and muddy" in shown
    lines = shown.split('class="labels')[0]
    assert not [hint for hint in ("1900", "2000", "old1", "financial") if hint in lines]


def test_it_keeps_to_the_studys_rules(desk, project, cast, client_of):
    Study.objects.update(quota=2)
    assert desk.label("a", "bank", "money").status_code == 400
    assert desk.labels() == {}
    assert turn(client_of("annotator2"), desk.study).json()["hand"]
    assert len(desk.lines()) == 2
    Study.objects.update(warning="Strong language", terms=1)
    assert desk.client.get(desk.url).status_code == 400
    assert desk.client.get(desk.page).status_code == 302
    private = open_study(project, "usages", annotators=[cast.annotator2])
    assert desk.client.get(Desk(desk.client, private).page).status_code == 404
