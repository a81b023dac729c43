"""Follows every link of a furnished demo project, and checks each kind of page with axe.

Set SCREENSHOTS to a folder to get a picture of each page at laptop and phone width.
"""

import os
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import resolve, reverse

from lscd_site.accounts.actions import reset_path
from lscd_site.accounts.models import User
from lscd_site.annotation.demo.loading import load_demo
from lscd_site.annotation.presence.actions import configure
from lscd_site.annotation.presence.sheets import take
from lscd_site.datasets.models import Project
from tests.fixtures.browser import LAPTOP, PHONE
from tests.site.crawling import crawl
from tests.support import answer, compute_gold, open_study, run_jobs, turn

API = "/api/projects/demo/"
DARK_RULES = {"runOnly": ["color-contrast", "target-size", "scrollable-region-focusable"]}


def furnish(admin):
    """Returns the pages that no link leads to, for a stranger and for the admin."""
    load_demo()
    run_jobs()
    project = Project.objects.get(slug="demo")
    study = project.studies.first()
    answer(admin, study, turn(admin, study).json()["items"][0], 3)
    sheet = take(configure(project), User.objects.get(username="root"))
    taught = open_study(project, "matched", size=1, pass_mark=50)
    gated = open_study(project, "sample", size=1, consent="I agree.", warning="Coarse language.")
    crowd = open_study(project, "matched", size=1, quota=4, completion_code="C0DE", places=3)
    compute_gold(project)
    upload = SimpleUploadedFile("more.csv", b"word,period,text\ncloud,1900s,A cloud.")
    made = [
        admin.post(API + "releases/", {"name": "1.0", "licence": "CC-BY-4.0"}),
        admin.post(API + "releases/", {"name": "1.1", "licence": "CC-BY-4.0"}),
        admin.post(API + "runs/", {"task": "graded", "model": "random"}),
        admin.post(API + "runs/", {"task": "wsd"}),
        admin.post(API + "invitations/", {"role": "annotator"}),
        admin.post("/projects/demo/import/", {"uploads": [upload]}, format="multipart"),
    ]
    assert [response.status_code for response in made] == [202, 202, 202, 202, 201, 302]
    run_jobs()
    public = [
        "/login/",
        "/forgotten/",
        "/join/expired/",
        reset_path(User.objects.get(username="outsider")),
        urlsplit(made[4].json()["link"]).path,
        f"/crowd/{crowd.crowd_key}/?PROLIFIC_PID=p1",
    ]
    steps = {"consent": gated, "tutorial": taught, "presence-sheet": sheet}
    unlinked = [reverse(name, args=["demo", row.pk]) for name, row in steps.items()]
    return public, [*unlinked, made[5].url, "/projects/none/jobs/0/file/"]


def faults(page, path):
    found, name = [], resolve(urlsplit(path).path).url_name
    page.goto(path)
    for viewport, scheme, options in [(LAPTOP, "light", {}), (PHONE, "dark", DARK_RULES)]:
        page.set_viewport_size(viewport)
        page.emulate_media(color_scheme=scheme)
        results = Axe().run(page, options=options | {"resultTypes": ["violations"]})
        found += [
            f"{path} ({scheme}): {violation['id']} at {violation['nodes'][0]['html'][:120]}"
            for violation in results.response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append(f"{path} is wider than {viewport['width']} pixels")
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{scheme}.png"), full_page=True)
    return found


@pytest.mark.sqlite_only
def test_every_page_opens_fits_a_phone_and_has_no_serious_violation(
    page_of, new_page, live_server, client_of
):
    User.objects.create_superuser("root")
    public, unlinked = furnish(client_of("root"))
    browsing = Client()
    browsing.force_login(User.objects.get(username="root"))
    linked = crawl(lambda path: browsing.get(path, follow=True)).values()
    by_route = {resolve(urlsplit(path).path).route: path for path in reversed(linked)}
    assert {"label", "word", "case", "run", "release", "inventory"} <= {
        resolve(urlsplit(path).path).url_name for path in linked
    }

    admin, stranger = page_of("root"), new_page(live_server.url)
    visits = [(admin, path) for path in [*by_route.values(), *unlinked]]
    visits += [(stranger, path) for path in public]
    assert [fault for page, path in visits for fault in faults(page, path)] == []
