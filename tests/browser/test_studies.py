"""A crowd study from its form to the completion code, in Chromium."""

from playwright.sync_api import expect

from lscd_site.annotation.models import Judgment
from tests.fixtures.browser import PHONE, press
from tests.support import run_jobs


def test_a_crowd_worker_consents_practises_and_gets_the_code(
    project, page_of, new_page, live_server
):
    researcher = page_of("researcher")
    researcher.goto("/projects/test/studies/new/")
    researcher.get_by_label("Name", exact=True).fill("Crowd")
    researcher.get_by_label("Label senses").check()
    expect(researcher.get_by_label("All pairs", exact=True)).to_be_hidden()
    expect(researcher.locator("#effort dd")).to_have_text(["4", "8", "2 min"])
    researcher.get_by_label("Judge pairs").check()
    expect(researcher.locator("#effort dd")).to_have_text(["6", "12", "4 min"])
    for fold in researcher.locator("summary").all():
        fold.click()
    settings = {"warning": "Slang.", "pass_mark": "50", "quota": "2", "completion_code": "C0DE"}
    for name, value in settings.items():
        researcher.locator(f"[name={name}]").fill(value)
    researcher.get_by_role("button", name="Create study").click()
    expect(researcher.get_by_role("heading", name="Crowd")).to_be_visible()
    run_jobs()
    link = researcher.locator("code").inner_text()

    worker = new_page(live_server.url, viewport=PHONE)
    worker.goto(link.replace("{{%", "").replace("%}}", "1"))
    worker.get_by_role("button", name="Start").click()
    worker.get_by_role("button", name="I understand").click()
    for number in range(1, 9):
        expect(worker).to_have_title(f"Tutorial, {number} of 8 · Test · LSCD Workbench")
        for key in ("4", "Enter"):
            worker.wait_for_load_state()
            with worker.expect_navigation():
                worker.keyboard.press(key)
    for _ in range(2):
        expect(worker.locator("#usages mark")).to_have_count(2)
        press(worker, "3")
    expect(worker.get_by_text("Your completion code is C0DE")).to_be_visible()
    assert [judgment.value for judgment in Judgment.with_staged.all()] == [3, 3]
