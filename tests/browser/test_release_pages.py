import hashlib

import pytest
from playwright.sync_api import expect

from tests.fixtures.browser import LAPTOP, PHONE
from tests.support import import_files, run_jobs

LABELS = "id,word,annotator,sense\nold1,bank,A,shore\nnew1,bank,A,money\n"


@pytest.mark.sqlite_only
def test_a_researcher_freezes_downloads_and_compares(project, page_of):
    page = page_of("researcher")

    def check():
        page.set_viewport_size(PHONE)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        page.set_viewport_size(LAPTOP)

    def freeze():
        page.get_by_role("button", name="Freeze this version").click()
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()
        run_jobs()
        page.get_by_role("link", name="Continue").click()

    page.goto("/projects/test/releases/")
    page.get_by_role("link", name="New release").click()
    page.get_by_label("Authors").fill("Family, Given\nA Lab")
    page.get_by_label("Licence").select_option("CC-BY-4.0")
    freeze()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    digest = hashlib.sha256(download.value.path().read_bytes()).hexdigest()
    expect(page.get_by_text(digest)).to_be_visible()

    import_files(project, {"labels.csv": LABELS})
    page.goto("/projects/test/releases/new/")
    page.get_by_label("Version").fill("1.0.0")
    page.get_by_role("button", name="Freeze this version").click()
    expect(page.get_by_text("a release never changes")).to_be_visible()
    check()
    page.get_by_label("Version").fill("1.1.0")
    freeze()
    expect(page.get_by_text("Family, Given and {A Lab}")).to_be_visible()
    check()

    page.get_by_role("link", name="Read the datasheet").click()
    expect(page.get_by_text("licensed under CC-BY-4.0")).to_be_visible()
    check()
    page.get_by_role("link", name="Back to version").click()
    page.get_by_role("link", name="What changed since 1.0.0").click()
    expect(page.get_by_text("Judgments: 0 → 2")).to_be_visible()
    check()
