"""Steps that many tests share."""

import csv
import tempfile
import uuid
from pathlib import Path

from lscd_site.annotation.studies.actions import create_study
from lscd_site.jobs import foreground
from lscd_site.jobs.models import Job, State
from lscd_site.jobs.runner import claim


def run_jobs():
    """Do the waiting jobs, as a worker would."""
    while job := Job.objects.filter(state=State.QUEUED, foreground=False).order_by("id").first():
        if attempt := claim(job.pk):
            attempt.run()


def import_path(project, path, format=None):
    return foreground.run("import", project.pk, path=str(path), format=format)["summary"]


def import_files(project, files):
    """Import a folder of files, given as text or bytes by their relative paths."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return import_path(project, folder)


def compute_gold(project):
    return foreground.run("gold", project.pk)


def export(project, format, folder):
    foreground.run("export", project.pk, format=format, out=str(folder))
    return folder


def read_table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def open_study(project, design="all", **fields):
    study = create_study(project, None, name="Study", design=design, **fields)
    run_jobs()
    study.refresh_from_db()
    return study


def turn(client, study, **body):
    return client.post(f"/api/projects/{study.project.slug}/studies/{study.pk}/turn/", body)


def answer(client, study, item, label, **fields):
    given = {"key": uuid.uuid4().hex, "item": item["id"], "label": label} | fields
    return turn(client, study, answers=[given])


def answer_all(client, study, choose):
    """Answer until nothing is left, with the label `choose(item)`. Returns the items."""
    seen = []
    while items := turn(client, study).json()["items"]:
        for item in items:
            assert answer(client, study, item, choose(item)).status_code == 200
        seen += items
    return seen
