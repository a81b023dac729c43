"""From an empty inventory to exported labels."""

import zipfile

from playwright.sync_api import expect

from tests.fixtures.browser import press
from tests.fixtures.database import USAGES
from tests.support import compute_gold, import_files, open_study, read_table, run_jobs

GLOSSES = ("the side of a river", "a financial institution", "financial institutions")
CLOUDS = "new3,bank,2000,A bank of clouds hid the sun.\n"


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def open_inventory(page):
    page.goto("/projects/test/")
    click(page, "Senses", "link")
    click(page, "bank", "link")


def label_one_by_one(page, study):
    page.goto(f"/projects/test/studies/{study.pk}/label/")
    for done in range(5):
        expect(page.locator("#count")).to_have_text(f"{done} / 5")
        text = page.locator("#usages").inner_text()
        if "clouds" in text:
            press(page, "p")
            page.keyboard.type("a heap or mass")
            press(page, "Enter")
        else:
            press(page, "2" if "fees" in text or "town" in text else "1")
    expect(page.get_by_text("All done")).to_be_visible()


def label_many(page):
    def label(search, key, saved):
        page.get_by_label("Text contains").fill(search)
        with page.expect_navigation():
            click(page, "Search")
        page.get_by_label("Tick all on this page").check()
        page.keyboard.press(key)
        expect(page.get_by_text(saved)).to_be_visible()

    page.goto("/")
    click(page, "Label many at once", "link")
    label("", "1", "Saved 5 labels.")
    page.wait_for_load_state()
    page.keyboard.press("Control+z")
    expect(page.get_by_text("Undid 5 labels.")).to_be_visible()
    label("bank of the", "1", "Saved 1 label.")
    label("clouds", "n", "Saved 1 label.")
    label("muddy", "1", "Saved 1 label.")
    label("", "3", "Saved 2 labels.")


def test_from_an_empty_inventory_to_exported_labels(empty_project, page_of, tmp_path):
    import_files(empty_project, {"usages.csv": USAGES + CLOUDS})
    editor = page_of("adjudicator")
    open_inventory(editor)
    expect(editor.get_by_text("This word has no senses yet.")).to_be_visible()
    for number, gloss in enumerate(GLOSSES, 1):
        editor.get_by_label("Gloss").fill(gloss)
        click(editor, "Add sense")
        expect(editor.get_by_text(f"Added sense {number}.")).to_be_visible()

    study = open_study(empty_project, "usages")
    label_one_by_one(page_of("annotator1"), study)
    label_many(page_of("annotator2"))

    open_inventory(editor)
    expect(editor.get_by_role("region", name="a heap or mass")).to_contain_text("hid the sun")
    click(editor, "Accept", "link")
    editor.get_by_label("Short name").fill("heap")
    editor.get_by_label("Kind").first.select_option("crowdsourced")
    editor.get_by_label("Source", exact=True).first.fill("Wiktionary")
    click(editor, "Accept")
    expect(editor.get_by_text("Only Wiktionary lists it.")).to_be_visible()

    click(editor, "Preview a merge", "link")
    expect(editor.get_by_role("row", name="financial institutions")).to_contain_text("2")
    editor.get_by_label("Reason").fill("One sense, written twice")
    click(editor, "Merge senses")
    expect(editor.get_by_text("Merged into 2")).to_be_visible()
    expect(editor.get_by_text("One sense, written twice")).to_be_visible()

    # The merge settled two disagreements, and the accepted proposal made one.
    compute_gold(empty_project)
    editor.goto("/projects/test/adjudication/")
    waiting = editor.locator("main a[href*='/adjudication/senses/']")
    assert len({link.get_attribute("href") for link in waiting.all()}) == 1
    waiting.first.click()
    editor.get_by_label("a heap or mass").check()
    with editor.expect_navigation():
        editor.get_by_role("button", name="Save decision").click()

    researcher = page_of("researcher")
    researcher.goto("/projects/test/export/")
    researcher.locator("input[value=senses]").check()
    with researcher.expect_navigation():
        click(researcher, "Export")
    run_jobs()
    with researcher.expect_download() as download:
        researcher.get_by_role("link", name="Download").click()
    zipfile.ZipFile(download.value.path()).extractall(tmp_path)
    instances, labels, senses = (
        read_table(tmp_path / "test-senses" / f"{name}.tsv")
        for name in ("instances", "labels", "senses")
    )
    gold = {"old1": "1", "old2": "1", "new1": "2", "new2": "2", "new3": "heap"}
    assert {row["identifier"]: row["sense"] for row in instances} == gold
    assert len(labels) == 11
    assert [(row["sense"], row["sources"]) for row in senses] == [
        ("1", ""),
        ("2", ""),
        ("heap", "crowdsourced: Wiktionary"),
    ]
