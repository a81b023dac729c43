"""All four roles on real usages, with the real server and its Celery workers."""

import re
import zipfile

from playwright.sync_api import expect

from tests.fixtures.browser import PHONE, press
from tests.fixtures.database import PASSWORD
from tests.real_data import real
from tests.support import read_table

WORDS = ("plattform", "rev", "egg")


def sign_up(page, link, name):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    return page


def tab(page, name):
    page.get_by_role("navigation", name="Project").get_by_role("link", name=name).click()


def upload_usages(admin, folder):
    archive = folder / "usages.zip"
    with zipfile.ZipFile(archive, "w") as packed:
        for word in WORDS:
            packed.write(real("nordiachange-1") / "data" / word / "uses.tsv", f"{word}/uses.tsv")
    admin.get_by_role("link", name="New project").click()
    admin.get_by_label("Name", exact=True).fill("Norwegian")
    admin.get_by_label("Short name").fill("no")
    admin.get_by_role("button", name="Create project").click()
    admin.locator("input[type=file]").set_input_files(archive)
    admin.get_by_role("button", name="Preview").click()
    admin.get_by_role("button", name="Import").click()
    expect(admin.get_by_text("Added 66 usages, 3 words.")).to_be_visible()


def invite(admin, role):
    tab(admin, "People")
    admin.locator("#id_role").select_option(label=role)
    admin.get_by_role("button", name="Make a link").click()
    return admin.locator("code").last.inner_text()


def create_study(admin):
    tab(admin, "Studies")
    admin.get_by_role("link", name="New study").click()
    admin.get_by_label("Name", exact=True).fill("First round")
    admin.get_by_label("using no usage twice").check()
    admin.get_by_label("n", exact=True).fill("1")
    admin.get_by_role("button", name="Create study").click()
    expect(admin.get_by_text("0 / 6")).to_be_visible()


def label(annotator, keys):
    annotator.goto("/")
    annotator.get_by_role("link", name="Start").click()
    for _ in WORDS:
        expect(annotator.locator("mark")).to_have_count(2)
        press(annotator, keys[annotator.locator("#lemma").inner_text()])
    expect(annotator.get_by_text("All done")).to_be_visible()


def adjudicate(adjudicator):
    adjudicator.get_by_role("link", name="Norwegian").click()
    tab(adjudicator, "Adjudication")
    for _ in range(60):
        if adjudicator.get_by_role("link", name="rev", exact=True).count():
            break
        adjudicator.wait_for_timeout(500)
        adjudicator.reload()
    adjudicator.get_by_role("link", name="Start").click()
    adjudicator.get_by_label("Reason").fill("A fox and a reef")
    adjudicator.get_by_label("Unrelated").check()
    adjudicator.get_by_role("button", name="Save decision").click()
    expect(adjudicator.get_by_text("Nothing to decide")).to_be_visible()


def download_compare(researcher, folder):
    researcher.get_by_role("link", name="Norwegian").click()
    tab(researcher, "Export")
    researcher.get_by_role("button", name="Export").click()
    with researcher.expect_download() as download:
        researcher.get_by_role("link", name=re.compile("^Download")).click()
    zipfile.ZipFile(download.value.path()).extractall(folder)
    rows = read_table(folder / "no-wug/stats/opt/stats_groupings.csv")
    return {row["lemma"]: float(row["COMPARE"]) for row in rows}


def test_from_uploaded_usages_to_gold_and_a_scored_model(
    chromium, installation, new_page, tmp_path
):
    with installation.serve() as server:
        admin = sign_up(new_page(server.url), server.link, "admin")
        upload_usages(admin, tmp_path)
        link = invite(admin, "Annotator")
        first = sign_up(new_page(server.url), link, "first")
        second = sign_up(new_page(server.url, PHONE), link, "second")
        adjudicator = sign_up(new_page(server.url), invite(admin, "Adjudicator"), "adjudicator")
        researcher = sign_up(new_page(server.url), invite(admin, "Researcher"), "researcher")
        create_study(admin)

        label(first, {"plattform": "2", "rev": "4", "egg": "3"})
        label(second, {"plattform": "2", "rev": "1", "egg": "3"})
        adjudicate(adjudicator)
        assert download_compare(researcher, tmp_path) == {"plattform": 2, "rev": 1, "egg": 3}

        tab(admin, "Models")
        admin.get_by_role("link", name="Run a model").click()
        admin.get_by_role("button", name="Run", exact=True).click()
        expect(admin.locator("#score")).to_contain_text(re.compile(r"\d\.\d"), timeout=400_000)
