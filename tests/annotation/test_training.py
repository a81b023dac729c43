"""Terms, guidelines, the tutorial, and entry for crowd workers."""

import pytest
from rest_framework.test import APIClient

from lscd_site.accounts.models import User
from lscd_site.annotation.models import Judgment
from lscd_site.annotation.training import guidelines
from lscd_site.annotation.training.models import Consent, Example
from lscd_site.annotation.work import offline
from lscd_site.datasets.models import Role
from lscd_site.errors import Refusal
from tests.annotation.study_steps import API, PAGES, first, work
from tests.support import answer, open_study, turn


def state(client, study):
    result = turn(client, study).json()
    return result["status"], len(result["items"])


def take_tutorial(client, study, choose):
    url = f"{API}{study.pk}/tutorial/"
    now = client.get(url).json()
    for example in now["examples"]:
        assert "label" not in example and "explanation" not in example
        label = choose(Example.objects.get(pk=example["id"]).label)
        body = {"attempt": now["attempt"], "example": example["id"], "label": label}
        feedback = client.post(url, body).json()
    assert client.post(url, body | {"label": 0}).json() == feedback
    return client.get(url).json()


def test_markdown_cannot_carry_markup_or_fetch_anything():
    html = guidelines.html(
        "### Top\n<script>x</script> [a](javascript:x) ![b](https://example.org/b.png) **bold**"
    )
    assert "<h2>Top</h2>" in html and "<strong>bold</strong>" in html
    assert not any(part in html for part in ("<script", "<img", 'href="javascript'))


@pytest.mark.parametrize("terms", [{"consent": "We keep your answers."}, {"warning": "Slurs."}])
def test_no_text_is_shown_before_the_terms_are_accepted(project, client_of, terms):
    study, client = open_study(project, **terms), client_of("annotator1")
    url = f"{API}{study.pk}/consent/"
    assert state(client, study) == ("consent", 0)
    assert next(iter(terms.values())) in client.get(f"{PAGES}{study.pk}/label/", follow=True).text
    with pytest.raises(Refusal, match="terms"):
        offline.reserve(study.enrolments.get().pk)
    assert client.post(url, {"version": 1}).json()["agreed"]
    item = turn(client, study).json()["items"][0]

    client_of("researcher").patch(f"{API}{study.pk}/", {"consent": "We publish your answers."})
    result = answer(client, study, item, 4).json()
    assert (result["status"], result["answered"], result["hand"]) == ("consent", 1, [])
    assert client.post(url, {"version": 1}).status_code == 400
    client.post(url, {"version": 2})
    assert state(client, study) == ("working", 5)
    assert [consent.text for consent in Consent.objects.order_by("id")] == [
        terms.get("consent", ""),
        "We publish your answers.",
    ]


def test_the_pass_mark_gates_the_queue_and_tries_run_out(project, client_of):
    study, client = open_study(project, pass_mark=75), client_of("annotator1")
    assert state(client, study) == ("tutorial", 0)
    for left in (1, 0):
        result = take_tutorial(client, study, lambda right: 4)
        assert (result["score"], result["passed"], result["tries_left"]) == (50, False, left)
    assert state(client, study) == ("failed", 0)
    body = {"attempt": 3, "example": Example.objects.first().pk, "label": 4}
    assert client.post(f"{API}{study.pk}/tutorial/", body).status_code == 400

    annotator = project.annotators.get().pk
    client_of("researcher").patch(f"{API}annotators/{annotator}/", {"new_tries": True})
    assert take_tutorial(client, study, lambda right: 4 if right > 2 else 1)["score"] == 100
    assert (
        state(client, study) == state(client, open_study(project, pass_mark=90)) == ("working", 6)
    )
    assert not Judgment.with_staged.exists()
    assert project.words.count() == 1


def test_a_tutorial_for_senses_needs_examples_of_the_researchers(project, client_of):
    researcher, client = client_of("researcher"), client_of("annotator1")
    study = open_study(project, "usages")
    assert researcher.patch(f"{API}{study.pk}/", {"pass_mark": 100}).status_code == 400
    example = {"task": "senses", "lemma": "bat", "options": ["animal", "club"], "label": 1}
    made = researcher.post(API + "examples/", example | {"texts": ["<b>Bats</b> fly."]}).json()
    assert made["usages"] == [["<b>", "Bats", "</b> fly."]]
    researcher.patch(f"{API}{study.pk}/", {"pass_mark": 100})
    assert researcher.delete(f"{API}examples/{made['id']}/").status_code == 400
    assert "&lt;b&gt;<mark>Bats" in client.get(f"{PAGES}{study.pk}/tutorial/").text
    assert take_tutorial(client, study, lambda right: 2)["tries_left"] == 1
    assert take_tutorial(client, study, lambda right: right)["passed"]


def enter(study, participant, submission="s1"):
    client = APIClient()
    client.default_format = "json"
    form = {"PROLIFIC_PID": participant, "SESSION_ID": submission}
    client.page = client.post(f"/crowd/{study.crowd_key}/", form, format="multipart")
    return client


@pytest.fixture
def crowd(project, cast):
    return open_study(project, quota=4, completion_code="C0DE", places=3)


def test_a_crowd_worker_gets_the_code_after_the_quota_and_no_sooner(crowd, project):
    other = open_study(project)
    assert APIClient().get(f"/crowd/{crowd.crowd_key}/?PROLIFIC_PID=p1").status_code == 200
    assert not crowd.enrolments.exists()
    client = enter(crowd, "p1")
    hand = turn(client, crowd).json()["items"]
    assert "C0DE" not in answer(client, crowd, hand[0], 4).text + client.get(client.page.url).text
    assert turn(client, other).status_code == 404
    assert [each["study"] for each in client.get("/api/my/studies/").json()] == [crowd.pk]

    again = enter(crowd, "p1")
    assert len(work(again, crowd, first)) == 3
    link = turn(again, crowd).json()["message"]["link"]
    assert link == "https://app.prolific.com/submissions/complete?cc=C0DE"
    assert "p1" not in project.annotators.get().name


def test_a_worker_is_not_left_without_a_code_when_the_study_closes(crowd, client_of):
    client = enter(crowd, "p1")
    answer(client, crowd, turn(client, crowd).json()["items"][0], 4)
    client_of("researcher").patch(f"{API}{crowd.pk}/", {"open": False})
    assert "C0DE" in turn(client, crowd).json()["message"]["text"]
    assert "not open" in enter(crowd, "p2").page.text


def test_a_worker_who_fails_the_tutorial_gets_the_other_code(project, cast):
    codes = {"completion_code": "C0DE", "screening_code": "0UT"}
    study = open_study(project, quota=4, pass_mark=75, tries=1, **codes)
    client = enter(study, "p1")
    take_tutorial(client, study, lambda right: 0)
    result = turn(client, study)
    assert result.json()["message"]["link"].endswith("cc=0UT")
    assert "C0DE" not in result.text


def test_a_participant_id_opens_no_other_account(crowd, project):
    assert enter(crowd, "admin").get("/projects/test/people/").status_code == 403
    assert "used already" in enter(crowd, "admin", "another").page.text
    worker = User.objects.get(username__startswith="crowd-")
    worker.memberships.update(role=Role.RESEARCHER)
    assert enter(crowd, "admin").get("/api/my/studies/").status_code == 401
    worker.delete()
    assert not crowd.enrolments.exclude(participant="").exists()


def test_the_link_refuses_a_placeholder_and_too_many_workers(crowd, project):
    assert "no valid participant id" in enter(crowd, "{{%PROLIFIC_PID%}}").page.text
    assert [enter(crowd, f"p{n}").page.status_code for n in range(4)] == [302, 302, 302, 200]
    assert enter(open_study(project), "p1").page.status_code == 404
    with pytest.raises(Refusal, match="most items for one person"):
        open_study(project, completion_code="C0DE")
