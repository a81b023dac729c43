from datetime import timedelta

import pytest
from django.utils import timezone

from lscd_site.datasets.models import Word
from lscd_site.datasets.staging import staging
from lscd_site.jobs import actions, sweeper
from lscd_site.jobs.models import Job, State
from lscd_site.jobs.runner import Superseded, claim
from tests.support import import_files


@pytest.fixture
def job(empty_project):
    return actions.enqueue("gold", empty_project.pk, None)


def fall_silent():
    Job.objects.update(heartbeat=timezone.now() - sweeper.SILENCE - timedelta(seconds=1))


def test_a_message_delivered_twice_runs_once(job):
    assert claim(job.pk)
    assert not claim(job.pk)


def test_a_silent_worker_loses_its_job_and_cannot_publish(job):
    first = claim(job.pk)
    fall_silent()
    sweeper.sweep()
    second = claim(job.pk)
    with pytest.raises(Superseded), first.publishing():
        pass
    second.run()
    job.refresh_from_db()
    assert (job.state, job.attempt) == (State.DONE, 2)


def test_a_job_that_keeps_killing_its_worker_fails(job):
    for _ in range(sweeper.MAX_ATTEMPTS):
        assert claim(job.pk)
        fall_silent()
        sweeper.sweep()
    job.refresh_from_db()
    assert job.state == State.FAILED


def test_a_cancelled_job_publishes_nothing(job, empty_project):
    attempt = claim(job.pk)
    actions.cancel(job)
    attempt.run()
    job.refresh_from_db()
    assert job.state == State.CANCELLED
    assert not hasattr(empty_project, "gold")


def test_automatic_work_is_queued_once(empty_project):
    actions.enqueue_once("gold", empty_project.pk)
    actions.enqueue_once("gold", empty_project.pk)
    assert Job.objects.count() == 1


def test_rows_of_a_killed_import_are_invisible_and_go_with_the_next(job, empty_project):
    abandoned = staging(claim(job.pk), empty_project)
    Word.with_staged.create(project=empty_project, lemma="half", batch=abandoned.__enter__().pk)
    assert not empty_project.words.exists()
    fall_silent()
    import_files(empty_project, {"table.csv": "word,period,text\nwhole,1,whole"})
    assert [word.lemma for word in Word.with_staged.all()] == ["whole"]
