"""What goes wrong in annotation tools, tried on the labelling and adjudication pages."""

import re
import socketserver
import threading
from contextlib import contextmanager
from wsgiref.simple_server import WSGIServer, make_server

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.sessions.models import Session
from django.core.wsgi import get_wsgi_application
from playwright.sync_api import expect

from lscd_site.annotation.adjudication.models import Report
from lscd_site.annotation.models import Decision, Judgment
from lscd_site.datasets.models import Usage
from tests.fixtures.browser import PHONE, press
from tests.fixtures.database import PASSWORD
from tests.support import answer_all, compute_gold, export, import_files, open_study, read_table

TRAPS = "שלום 😀 e\u0301 <script>alert(1)</script>"
FAR = "This sentence 😀 is far away. " * 20


@pytest.fixture
def words(empty_project):
    """Each usage can be told by its number. There are more senses than single keys."""
    rows = "".join(f"{n},bank,{n % 2},{FAR}{TRAPS} No{n} the bank.\n" for n in range(20))
    senses = "".join(f"bank,s{n},meaning {n}\n" for n in range(1, 26))
    files = {
        "usages.csv": "id,word,period,text\n" + rows,
        "senses.csv": "word,sense,gloss\n" + senses,
    }
    import_files(empty_project, files)
    return empty_project


class Server(socketserver.ThreadingMixIn, WSGIServer):
    request_queue_size = 50


@contextmanager
def serving(port=0):
    with make_server("127.0.0.1", port, get_wsgi_application(), Server) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def on_screen(page):
    expect(page.locator("#usages mark").first).to_be_visible()
    return frozenset(re.findall(r"No(\d+)", page.locator("#usages").inner_text()))


def saved(page):
    page.wait_for_function(
        "() => !Object.keys(localStorage).some((k) => /-(answer|flag):/.test(k))"
    )


def stored(name="annotator1"):
    """The key that was pressed for each judgment, oldest first."""
    return [
        (frozenset(u.identifier for u in j.usages), j.sense.key[1:] if j.sense else str(j.value))
        for j in Judgment.objects.filter(annotator__user__username=name).order_by("id")
    ]


def log_in(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url(lambda url: "/login/" not in url)


@pytest.mark.parametrize(("design", "format"), [("all", "wug"), ("usages", "senses")])
def test_every_answer_is_stored_once_on_the_item_that_was_shown(
    words, page_of, tmp_path, design, format
):
    study, page, meant = open_study(words, design), page_of("annotator1"), []

    def give(key, tab=page):
        meant.append((on_screen(tab), key))
        press(tab, key)

    def check():
        saved(page)
        assert stored() == meant

    with serving() as port:
        url = f"http://localhost:{port}/projects/test/studies/{study.pk}/label/"
        page.goto(url)
        expect(page.locator("#usages mark")).to_have_text(["bank"] * len(on_screen(page)))
        assert TRAPS in page.locator("#usages").inner_text()
        sizes = page.evaluate(
            "performance.getEntries().filter((e) => e.initiatorType !== 'fetch').map((e) => e.decodedBodySize ?? 0)"  # noqa: E501
        )
        assert 10_000 < sum(sizes) < 100_000

        # A double click, then a held key.
        meant.append((on_screen(page), "2"))
        page.locator("#options button", has=page.get_by_text("2", exact=True)).dblclick(delay=250)
        meant.append((on_screen(page), "3"))
        for _ in range(3):
            page.wait_for_timeout(200)
            page.keyboard.down("3")
        page.keyboard.up("3")
        check()

        # The reply is lost, and the answer is corrected before it is sent again.
        page.route("**/turn/", lambda route: (route.fetch(), route.abort()))
        give("1")
        expect(page.locator("#offline")).to_be_visible()
        page.keyboard.press("b")
        give("4")
        assert meant[-1][0] == meant[-2][0]
        page.unroute_all(behavior="wait")
        check()

        # Two tabs show different items.
        other = page.context.new_page()
        other.goto(url)
        assert on_screen(other) == on_screen(page)
        press(other, "s")
        assert on_screen(other) != on_screen(page)
        give("2", other)
        saved(other)
        give("3")
        check()
        assert on_screen(page) not in dict(meant)
        other.close()

        # The network drops. The next items are on hand, and a skip waits with the answers.
        page.context.set_offline(True)
        give("1"), press(page, "s"), give("2")
        expect(page.locator("#unsent")).to_have_text("Unsent: 2")
        page.context.set_offline(False)
        check()

        # The login expires, and somebody else logs in on this browser before the annotator does.
        Session.objects.all().delete()
        give("4")
        expect(page.locator("#logged-out")).to_be_visible()
        other = page.context.new_page()
        other.goto(url)
        log_in(other, "annotator2")
        on_screen(other)
        with page.expect_response("**/turn/") as reply:
            give("1")
        assert (reply.value.status, stored("annotator2")) == (403, [])
        other.close()
        page.get_by_role("link", name="Log in again").click()
        log_in(page, "annotator1")
        check()
        on_screen(page)

    give("3")  # The server is down.
    expect(page.locator("#unsent")).to_have_text("Unsent: 1")
    with serving(port):
        check()
        expect(page.locator("#count")).to_contain_text(f"{len(dict(meant))} /")
        page.close()

    exported = [
        row for f in export(words, format, tmp_path).rglob("*.?sv") for row in read_table(f)
    ]
    spans = [
        (r["context"], r["indexes_target_token"].split(":")) for r in exported if "context" in r
    ]
    assert {context[int(start) : int(end)] for context, (start, end) in spans} == {"bank"}


def test_the_keys_and_sheets_of_the_labelling_page(words, page_of):
    study = open_study(words, "usages", guidelines="Read *twice*.")
    page = page_of("annotator1", viewport=PHONE)
    page.goto(f"/projects/test/studies/{study.pk}/label/")
    first = on_screen(page)

    assert FAR not in page.locator("#usages").inner_text()
    page.keyboard.press("e")
    assert FAR + TRAPS in page.locator("#usages").inner_text()
    page.keyboard.press("g")
    expect(page.get_by_role("dialog")).to_contain_text("Read twice.")
    page.keyboard.type("1g+f")  # No answer through a sheet.
    page.keyboard.press("2")
    assert on_screen(page) == first

    # AZERTY has & on the key 1, and a Russian layout has и on B.
    for key, code in (("&", "Digit1"), ("и", "KeyB"), ("é", "Digit2")):
        page.wait_for_timeout(200)
        page.dispatch_event("body", "keydown", {"key": key, "code": code})
    for keys in ("x2", "m13\n", "pa slope\n", "/meaning 17\n", "cunsure\nn"):
        page.wait_for_timeout(200)
        page.keyboard.type(keys)
    saved(page)
    assert [(r.reason, r.usage.identifier) for r in Report.objects.all()] == [("span", *first)]
    assert stored()[:2] == [(first, "1"), (first, "2")]

    page.reload()
    on_screen(page)
    expect(page.locator("#usages .usage")).to_have_css("font-size", "18.72px")
    page.keyboard.press("h")
    expect(page.locator("#answers strong")).to_have_text(
        [
            *["None of these", "meaning 17", "None of these"],
            "meaning 1 + meaning 3",
            "meaning 25",
            "meaning 2",
        ]
    )
    expect(page.locator("#answers small")).to_have_text(["unsure", "a slope"])
    page.locator("#answers button").last.click()
    assert on_screen(page) == first
    expect(page.locator("#options [aria-pressed=true]")).to_contain_text("meaning 2")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    for key in "ghf?":
        page.keyboard.press(key)
        assert Axe().run(page, context="dialog[open]").response["violations"] == []
        page.keyboard.press(key)

    page.get_by_role("button", name="More", exact=True).click()
    page.get_by_label("Use single-key shortcuts").uncheck()
    page.get_by_role("button", name="Close").click()
    press(page, "1")
    assert on_screen(page) == first


def test_adjudicating_by_keyboard_and_correcting_a_span(project, client_of, page_of):
    import_files(
        project, {"odd.csv": f'id,word,period,text\nodd,bank,1,"\nSo {TRAPS}\r\nb4 a nk"\n'}
    )
    study = open_study(project, "usages")
    for name, choice in (("annotator1", 0), ("annotator2", 1)):
        answer_all(client_of(name), study, lambda item, n=choice: item["options"][n]["label"])
    compute_gold(project)
    page = page_of("adjudicator")

    def keys(text):
        with page.expect_navigation():
            page.keyboard.type(text)

    page.goto("/projects/test/adjudication/?task=senses")
    keys("\n")
    passed = page.url
    keys("s")
    decided = page.url
    keys("m12cboth fit\n")
    assert page.url not in (passed, decided) and page.url.endswith("?task=senses")
    assert [(d.comment, d.several.count(",")) for d in Decision.objects.all()] == [("both fit", 1)]
    keys("b")
    assert page.url == decided
    keys("2\n")
    assert Decision.objects.get(withdrawal=None).sense.key == "shore"

    page.get_by_role("link", name="Adjudication").click()
    page.get_by_role("link", name="Flagged usages").click()
    page.get_by_role("link", name="Start").click()
    page.wait_for_load_state()
    select = ["Control+End", *["Shift+ArrowLeft"] * 3]
    for key in ("e", *select, "z"):
        page.keyboard.press(key)
    expect(page.locator("mark")).to_have_text(["nk"])
    page.get_by_role("button", name="Add a second part").click()
    for key in ("Control+End", *["ArrowLeft"] * 5, *["Shift+ArrowLeft"] * 2):
        page.keyboard.press(key)
    expect(page.locator("mark")).to_have_text(["b4", "nk"])
    keys("\n")
    expect(page.get_by_text("No usage is flagged")).to_be_visible()
    assert Usage.objects.get(identifier="odd").segments[1::2] == ["b4", "nk"]


def test_a_rating_is_stored_for_the_sense_that_was_shown(project, page_of):
    study, page = open_study(project, "usages", task="ratings"), page_of("annotator1")
    page.goto(f"/projects/test/studies/{study.pk}/label/")
    text, gloss = (page.locator("#usages p").nth(n).inner_text() for n in range(2))
    press(page, "3")
    saved(page)
    rating = Judgment.objects.get()
    assert (rating.usage.context, rating.sense.gloss, rating.value) == (text, gloss, 3)
