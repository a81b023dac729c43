import openpyxl
from playwright.sync_api import expect

from lscd_site.annotation.models import Judgment
from lscd_site.datasets.models import Usage
from tests.support import open_study


def test_unknown_columns_are_explained_in_the_preview(empty_project, page_of, worker, tmp_path):
    path = tmp_path / "belege.csv"
    path.write_text("Wort;Epoche;Beleg\nBank;alt;Auf der Bank\nBank;neu;<b>Die Bank zahlt\n")
    page = page_of("researcher")
    page.goto("/projects/test/import/")
    page.get_by_label("Files").set_input_files(path)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("<b>Die Bank zahlt")).to_be_visible()
    for column, meaning in {"Wort": "word", "Epoche": "period", "Beleg": "text"}.items():
        page.get_by_label(column).select_option(meaning)
    page.get_by_role("button", name="Update the preview").click()
    expect(page.get_by_text("This would add 2 usages")).to_be_visible()
    assert not Usage.with_staged.exists()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Added 2 usages")).to_be_visible()


def test_an_annotator_works_offline(project, page_of, tmp_path):
    page, path = page_of("annotator1"), tmp_path / "share.xlsx"
    page.goto(f"/projects/test/studies/{open_study(project).pk}/sheet/")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the sheet").click()
    download.value.save_as(path)
    book = openpyxl.load_workbook(path)
    book["Items"]["E2"] = 3
    book.save(path)
    page.get_by_label("The filled sheet").set_input_files(path)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Save the answers").click()
    expect(page.get_by_text("New answers: 1")).to_be_visible()
    assert Judgment.objects.get().value == 3
