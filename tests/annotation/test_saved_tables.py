"""Tables as people and spreadsheets save them."""

import io
from datetime import timedelta

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from lscd_site.annotation.exchange.actions import remove_old_uploads
from lscd_site.annotation.models import Judgment
from lscd_site.datasets.models import Batch, Flag, Project, Usage
from lscd_site.errors import Refusal
from lscd_site.jobs.models import Job
from tests.support import import_files, run_jobs

ROWS = [
    ["word", "sentence 1997", "sentence 2018", "score_a", "score_b"],
    ["čaj", 'Pije "čaj", pravi', "Topel **čaj**", "4", "2"],
]
CLEAN = ",".join(ROWS[0]) + '\nčaj,"Pije ""čaj"", pravi",Topel **čaj**,4,2\n'
TABS = CLEAN.replace(",", "\t").replace("\t pravi", ", pravi")


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in (["Pairs"], [], ROWS[0], [*ROWS[1][:3], 4, 2.0]):
        sheet.append([None, *row])
    book.save(content := io.BytesIO())
    return content.getvalue()


SAVED = {
    "clean.csv": CLEAN,
    "semicolons.csv": TABS.replace("\t", ";").replace(";4;2", ";4,0;2,00"),
    "utf-16.txt": TABS.replace("\n", "\r\n").encode("utf-16"),
    "mark-and-old-mac.csv": "\ufeff" + CLEAN.replace("\n", "\r"),
    "title.csv": 'sep=,\n"Our pairs, by time\n\n' + CLEAN.replace("\n", "\n,,,,\n\n"),
    "typed.csv": CLEAN.replace(",", ", ").replace(",  pravi", ", pravi"),
    "pasted.tsv": f"```\n{TABS}{TABS.splitlines()[0]}\n```\n",
    "numbers.csv": CLEAN.replace(",4,2", ",4.0E+00,２"),
    "workbook.xlsx": workbook(),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_data(empty_project, name):
    import_files(empty_project, {name: SAVED[name]})
    assert [(str(usage.period), usage.segments) for usage in Usage.objects.order_by("id")] == [
        ("1997", ['Pije "', "čaj", '", pravi']),
        ("2018", ["Topel ", "čaj", ""]),
    ]
    assert sorted(Judgment.objects.values_list("annotator__name", "value")) == [("a", 4), ("b", 2)]


USES = "lemma\tidentifier\tcontext\tindexes_target_token\n"


@pytest.mark.parametrize(
    ("rows", "contexts"),
    [
        ('bank\ta\t"A bank, yes"\t3:7', ['"A bank, yes"']),
        ('bank\ta\t"A bank, yes"\t2:6', ["A bank, yes"]),
        ('bank\ta\t"A bank\t3:7\nbank\tb\tno bank"\t3:7', ['"A bank', 'no bank"']),
        ('bank\ta\t"A\nbank"\t2:6', ["A\nbank"]),
    ],
)
def test_quotation_marks_between_tabs_are_read_as_the_spans_need(empty_project, rows, contexts):
    import_files(empty_project, {"uses.tsv": USES + rows})
    usages = Usage.objects.order_by("id")
    assert [(u.context, u.segments[1], u.flag) for u in usages] == [
        (c, "bank", "") for c in contexts
    ]


@pytest.mark.parametrize(
    ("span", "stored", "flag"),
    [("11:11", "11:15", ""), ("1:5", "1:5", Flag.SPAN), ("0:21", "0:21", Flag.SPAN)],
)
def test_a_span_that_misses_the_word_is_mended_or_flagged(empty_project, span, stored, flag):
    import_files(empty_project, {"uses.tsv": f"{USES}bank\ta\tA bank, my bank is it\t{span}"})
    assert Usage.objects.values_list("target", "flag").get() == (stored, flag)


def test_slips_in_names_make_no_second_word_period_or_annotator(empty_project):
    rows = 'bank,1990,a bank,x,Bo\nBANK,1990.0,b bank,x,BO\nbank.,"1,990",c bank,x,Bo\n'
    summary = import_files(empty_project, {"t.csv": f"word,period,text,sense,annotator\n{rows}"})
    names = Judgment.objects.values_list("word__lemma", "usage__period__name", "annotator__name")
    assert set(names) == {("bank", "1990", "Bo")}
    assert "Read BO as Bo." in summary


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.encode("cp1250"), "not UTF-8"),
        (CLEAN.splitlines()[0], "no rows under the header"),
        (CLEAN.replace(",4,", ",3.5,"), "row 2: the judgment “3.5” is not a whole number"),
        (CLEAN.replace('pravi"', "pravi"), "row 2 cannot be read .* quotation mark"),
        (CLEAN.replace("Topel **čaj**", "#NAME?"), "took it for a formula"),
        (f"{USES}bank\ta\ta bank\t02:06:00", "took it for a time"),
        ("x" * 1_100_000, "a line is over 1,000,000 characters"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_names_its_cause(empty_project, content, cause):
    with pytest.raises(Refusal, match=cause):
        import_files(empty_project, {"table.csv": content})


GERMAN = "Wort;Epoche;Beleg;text\nBank;1;Auf der Bank;Roman\n"
COLUMNS = {"Wort": "word", "Epoche": "period", "Beleg": "text"}


def test_the_api_previews_maps_columns_and_then_imports(client_of, monkeypatch):
    client = client_of("researcher")

    def finished(route, body, **options):
        pk = client.post(f"/api/projects/test/imports/{route}", body, **options).json()["id"]
        run_jobs()
        return Job.objects.get(pk=pk)

    upload = {"files": [SimpleUploadedFile("t.csv", GERMAN.encode())], "preview": True}
    first = finished("", upload, format="multipart")
    assert "columns are not recognised" in first.result["problems"][0]
    assert first.result["tables"][0]["columns"][2]["values"] == ["Auf der Bank"]
    second = finished(f"{first.pk}/", {"preview": True, "columns": COLUMNS})
    assert second.result["summary"][0] == "This would add 1 usage, 1 word."
    assert not Usage.with_staged.exists() and not Batch.objects.exists()

    remove_old_uploads()
    assert finished(f"{second.pk}/", {}).result["summary"][0] == "Added 1 usage, 1 word."
    stored = Usage.objects.values_list("context", "extra").get()
    assert stored == ("Auf der Bank", {"original text": "Roman"})

    monkeypatch.setattr("lscd_site.annotation.exchange.actions.KEEP_UPLOADS", timedelta(days=-1))
    remove_old_uploads()
    assert "upload them again" in client.post(f"/api/projects/test/imports/{second.pk}/").text


def test_a_preview_on_the_command_line_leaves_no_project(transactional_db, tmp_path, capsys):
    (path := tmp_path / "t.csv").write_text(GERMAN)
    columns = [f"{name}={meaning}" for name, meaning in COLUMNS.items()]
    call_command("import", path, project="p", preview=True, column=columns)
    assert "This would add 1 usage" in capsys.readouterr().out
    assert not Project.objects.exists()
    with pytest.raises(SystemExit, match="no table has a column “Satz”"):
        call_command("import", path, project="p", column=[*columns, "Satz=text"])
