"""Presence annotation in Chromium, from setting it up to the evidence behind a gained sense."""

from playwright.sync_api import expect

from lscd_site.annotation.presence.actions import configure
from lscd_site.annotation.presence.models import Sheet
from tests.annotation.presence_steps import annotate, fill, sense
from tests.fixtures.browser import PHONE
from tests.support import compute_gold


def card(page, key):
    return page.locator(f"#sense-{sense(key)}")


def test_from_the_task_to_the_evidence(empty_project, page_of, client_of):
    fill(empty_project)
    researcher = page_of("researcher")
    researcher.goto("/projects/test/presence/")
    researcher.get_by_role("link", name="Start the task").click()
    researcher.get_by_role("button", name="Save").click()
    expect(researcher.get_by_text("0 of 4")).to_be_visible()
    configure(empty_project, show_periods=True)
    annotate(client_of("annotator2"), {("1900", "shore"): range(5)})

    page = page_of("annotator1")
    page.goto("/")
    page.get_by_role("link", name="Start", exact=True).click()
    for _ in range(2):
        page.get_by_role("button", name="Open the next set").click()
        expect(page.get_by_text("3 senses to go.")).to_be_visible()
        period = Sheet.objects.latest("id").period.name
        key, digit, search = (
            ("shore", "3", "river") if period == "1900" else ("money", "1", "-river")
        )
        page.get_by_role("searchbox").fill(search)
        page.keyboard.press("Enter")
        expect(page.get_by_text("Usages that match: 5.")).to_be_visible()
        expect(page.locator("#usages li").first).to_be_focused()
        page.context.set_offline(period == "1900")
        for _ in range(5):
            page.keyboard.press(digit)
            page.keyboard.press("ArrowDown")
        if period == "1900":
            expect(page.get_by_text("not saved yet")).to_be_visible()
            page.context.set_offline(False)
            page.reload()
        expect(card(page, key).get_by_text("present", exact=True)).to_be_visible()
        for other in {"shore", "money", "row"} - {key}:
            card(page, other).get_by_role("button", name="Absent").dblclick()
        expect(page.get_by_text("Every sense is marked.")).to_be_visible()

    judge = page_of("adjudicator", viewport=PHONE)
    judge.goto("/projects/test/presence/")
    judge.get_by_role("link", name="bank, 2000, sense money").click()
    expect(judge.get_by_text("annotator1: money")).to_have_count(5)
    card(judge, "row").get_by_role("button", name="Present").click()
    expect(judge.get_by_text("Find more, or give a reason.")).to_be_visible()
    card(judge, "money").get_by_role("button", name="Present").click()
    expect(judge.get_by_text("Nothing here needs a decision.")).to_be_visible()

    compute_gold(empty_project)
    researcher.goto(empty_project.words.get().get_absolute_url())
    researcher.get_by_role("link", name="money: a lender").click()
    expect(researcher.get_by_text("given as proof")).to_have_count(5)
