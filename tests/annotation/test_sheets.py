import io

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from lscd_site.annotation.models import Judgment
from lscd_site.annotation.studies.actions import open_main_round
from lscd_site.datasets.models import Sense, Usage
from tests.support import answer, open_study, turn


def route(study):
    return f"/api/projects/test/studies/{study.pk}/sheet/"


def download(client, study, **body):
    response = client.post(route(study), {"count": 100} | body)
    assert response.status_code == 200, response.content
    return response.getvalue()


def filled(content, answers):
    book = openpyxl.load_workbook(io.BytesIO(content))
    sheet = book["Items"]
    for number, given in enumerate(answers, 2):
        sheet.cell(number, sheet.max_column - 1).value = given
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def upload(client, study, content, **fields):
    file = SimpleUploadedFile("sheet.xlsx", content)
    return client.post(f"{route(study)}answers/", {"file": file} | fields, format="multipart")


def values():
    return list(Judgment.objects.order_by("id").values_list("value", flat=True))


@pytest.fixture
def study(project, cast):
    return open_study(project, per_item=1)


def test_a_sheet_has_bold_targets_a_drop_down_and_no_periods(study, client_of):
    Usage.objects.update(context="=A1 😀 bank\x0b", target="6:10", date="1857")
    content = download(client_of("annotator1"), study)
    book = openpyxl.load_workbook(io.BytesIO(content), rich_text=True)
    sheet = book["Items"]
    before, target, _after = sheet["C2"].value
    assert (before, target.text, target.font.b) == ("=A1 😀 ", "bank", True)
    assert sheet["C2"].data_type == "s"
    (drop_down,) = sheet.data_validations.dataValidation
    assert (str(drop_down.sqref), drop_down.formula1) == ("E2:E7", "'Choices'!$A$1:$A$5")
    assert book["Choices"]["A1"].value == "4: Identical"
    said = {str(cell) for row in sheet.iter_rows(min_col=2, values_only=True) for cell in row}
    assert not any(secret in cell for cell in said for secret in ("1900", "1857", "old1", "new1"))
    assert turn(client_of("annotator2"), study).json()["items"] == []


def test_a_preview_says_what_changes_and_the_upload_does_it(study, client_of):
    client = client_of("annotator1")
    blank = download(client, study)
    first = filled(blank, ["4: Identical", 2, "0", " unrelated "])
    report = upload(client, study, first, preview=True).json()
    assert (report["new"], report["empty"], values()) == (4, 2, [])
    upload(client, study, first)
    assert values() == [4, 2, 0, 1]

    report = upload(client, study, filled(blank, [4, 3, 0, None, "1,0"])).json()
    assert (report["new"], report["unchanged"]) == (1, 2)
    assert report["corrected"] == [
        {"row": 3, "word": "bank", "before": "2: Distantly related", "after": "3: Closely related"}
    ]
    assert values() == [4, 2, 0, 1, 1, 3]


def test_the_same_file_again_does_not_undo_a_later_correction(study, client_of):
    client = client_of("annotator1")
    content = filled(download(client, study), [4])
    upload(client, study, content)
    answer(client, study, {"id": Judgment.objects.get().item_id}, 1)
    assert upload(client, study, content).json()["unchanged"] == 1
    assert values() == [4, 1]


def test_a_bad_answer_names_its_row_and_nothing_is_stored(study, client_of):
    client = client_of("annotator1")
    response = upload(client, study, filled(download(client, study), [4, 7]))
    assert "row 3: the answer “7” is not one of: 4: Identical;" in response.json()["detail"]
    assert values() == []


def test_only_researchers_handle_other_peoples_sheets(study, client_of):
    other, researcher = client_of("annotator2"), client_of("researcher")
    assert other.post(route(study), {"annotator": "annotator1"}).status_code == 403
    content = filled(download(researcher, study, annotator="annotator1"), [4])
    assert "not your sheet" in upload(other, study, content).json()["detail"]
    assert upload(researcher, study, content).json()["annotator"] == "annotator1"
    assert str(Judgment.objects.get().annotator) == "annotator1"
    assert researcher.delete(f"{route(study)}?annotator=annotator1").status_code == 204
    assert len(turn(other, study).json()["items"]) == 5


def test_senses_go_by_their_keys_though_the_inventory_is_reordered(project, cast, client_of):
    study, client = open_study(project, design="usages", per_item=1), client_of("annotator1")
    answers = ["shore: the side of a river", "money + shore", "None of these"]
    content = filled(download(client, study), answers)
    Sense.objects.filter(key="shore").update(position=0)
    upload(client, study, content)
    stored = Judgment.objects.order_by("id").values_list("sense__key", "value")
    assert list(stored) == [("shore", 1), (None, 2), (None, 4)]


def test_a_sheet_of_ratings_shows_the_sense_to_rate(project, cast, client_of):
    study, client = open_study(project, design="usages", task="ratings"), client_of("annotator1")
    content = download(client, study)
    gloss = openpyxl.load_workbook(io.BytesIO(content))["Items"]["D2"].value
    upload(client, study, filled(content, [3]))
    assert Judgment.objects.values_list("sense__gloss", "value").get() == (gloss, 3)


def test_a_stray_cell_far_out_is_refused_before_it_is_loaded(study, client_of):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(content := io.BytesIO())
    refusal = upload(client_of("annotator1"), study, content.getvalue()).json()["detail"]
    assert "reaches to column XFD and row 1,048,576" in refusal


def test_the_command_writes_and_reads_a_sheet(study, tmp_path):
    path = tmp_path / "share.xlsx"
    call_command("sheet", "test", "Study", "--out", path, annotator="annotator1", count=2)
    path.write_bytes(filled(path.read_bytes(), [4, 3]))
    call_command("sheet", "test", study.pk, "--read", path)
    assert values() == [4, 3]


def test_a_sheet_that_was_filled_further_does_not_undo_a_later_correction(study, client_of):
    client = client_of("annotator1")
    blank = download(client, study)
    upload(client, study, filled(blank, [4]))
    answer(client, study, {"id": Judgment.objects.get().item_id}, 1)
    upload(client, study, filled(blank, [4, 2]))
    assert values() == [4, 1, 2]
    upload(client, study, filled(blank, [3, 2]))
    assert values() == [4, 1, 2, 3]


def test_an_item_that_is_asked_again_can_get_the_same_answer(project, cast, client_of):
    study, client = open_study(project, per_item=1, pilot=2), client_of("annotator1")
    pilot = download(client, study)
    upload(client, study, filled(pilot, [4, 4]))
    open_main_round(study, keep_pilot=False)
    upload(client, study, filled(pilot, [4, 4, None]))
    assert values() == []
    report = upload(client, study, filled(download(client, study), [4] * 6)).json()
    assert (report["new"], values()) == (6, [4] * 6)
