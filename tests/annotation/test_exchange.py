import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from lscd_site.annotation.exchange.formats import FORMATS
from lscd_site.annotation.models import Annotator, Judgment
from lscd_site.datasets.models import Batch, Period, Project, Sense, Usage, Word
from lscd_site.errors import Refusal
from tests.support import (
    answer_all,
    export,
    import_files,
    import_path,
    open_study,
    read_table,
    run_jobs,
)

USES = (
    "lemma\tgrouping\tidentifier\tcontext\tindexes_target_token\tsource\n"
    'null\t1\ta\t"Open quote, 😀 null\t15:19\tnovel\r\n'
    "null\t2\tb\t=SUM(1) <script> null\t17:21\t\r\n"
)
JUDGMENTS = (
    "identifier1\tidentifier2\tannotator\tjudgment\tround\n"
    "a\tb\tx\t4.0\t1\nb\ta\tx\t4\t2\na\tb\ty\t\t1\n"
)
WUG = {"data/null/uses.csv": USES, "data/null/judgments.csv": JUDGMENTS}
DECISIONS = "identifier1,identifier2,adjudicator,judgment,comment\na,b,z,2,why\n"
LABELLED = (
    'word,period,text,sense,annotator,id\nEat,T2,"we\tate\nit",1,x,u\nEat,T2,"we\tate\nit",2,y,u\n'
    + "Eat,T10,eats,1,x,v"
)


def rows_stored():
    models = (Word, Period, Usage, Sense, Annotator, Judgment)
    return [model.with_staged.count() for model in models] + [Batch.objects.count()]


def contents(folder):
    files = set(folder.rglob("*.?sv")) - {folder / "stats/opt/stats.csv"}  # It holds the proof.
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_wug_files_keep_their_quotes_repeats_and_unknown_columns(empty_project, tmp_path):
    import_files(empty_project, WUG)
    folder = export(empty_project, "wug", tmp_path) / "data/null"
    first, second = read_table(folder / "uses.csv")
    assert (first["context"], first["source"]) == ('"Open quote, 😀 null', "novel")
    assert second["context"] == "=SUM(1) <script> null"
    assert Usage.objects.get(identifier="a").segments[1] == "null"
    assert [row["round"] for row in read_table(folder / "judgments.csv")] == ["1", "2"]


@pytest.mark.parametrize(
    ("format", "files"),
    [("wug", WUG | {"data/null/decisions.csv": DECISIONS}), ("senses", {"table.csv": LABELLED})],
)
def test_an_export_imports_to_the_same_data(empty_project, tmp_path, format, files):
    import_files(empty_project, files)
    first = export(empty_project, format, tmp_path / "first")
    copy = Project.objects.create(slug="copy", name="Copy")
    import_path(copy, first)
    assert contents(export(copy, format, tmp_path / "second")) == contents(first)


@pytest.mark.parametrize(
    "files", [WUG, {"table.csv": "word,period,text,label\n" + "a,1,a,x\n" * 2}]
)
def test_importing_again_changes_nothing(empty_project, files):
    import_files(empty_project, files)
    before = rows_stored(), Word.objects.get().revision
    assert Usage.objects.count() == Judgment.objects.count() == 2
    assert import_files(empty_project, files)[0].startswith("Nothing new")
    assert (rows_stored(), Word.objects.get().revision) == before


def test_repeats_without_identifiers_are_added_only_beyond_those_stored(empty_project):
    for copies in (1, 3, 2):
        import_files(
            empty_project, {"table.csv": "word,period,text\n" + "a,1,a\nA,1,b a\n" * copies}
        )
    assert Usage.objects.count() == 6


def test_every_problem_is_reported_by_file_and_row_and_nothing_changes(project):
    before = rows_stored()
    uses = USES + "null\t2\tc\tshort\t9:12\t\nnull\t2\ta\tanother text\t\t\n"
    judgments = JUDGMENTS + "a\tb\tx\t7\t1\na\tnobody\tx\t1\t1\na\tc\tx\t1\t1\n"
    with pytest.raises(Refusal) as refusal:
        import_files(project, {"data/null/uses.csv": uses, "data/null/judgments.csv": judgments})
    assert str(refusal.value).splitlines() == [
        "Nothing was imported: 4 problems were found.",
        "data/null/judgments.csv, row 5: the judgment “7” is not 1, 2, 3, 4, "
        "or 0 for cannot decide",
        "data/null/judgments.csv, row 6: no usage of this word has the identifier “nobody”",
        "data/null/uses.csv, row 4: the span 9:12 does not fit a text of 5 characters",
        "data/null/uses.csv, row 5: the identifier “a” already belongs to a usage "
        "with another period",
    ]
    assert rows_stored() == before


def test_a_missing_column_is_named(empty_project):
    with pytest.raises(Refusal, match=r"judgments.csv: .* lacks the column “annotator”"):
        import_files(
            empty_project, WUG | {"data/null/judgments.csv": "identifier1,identifier2,judgment"}
        )


def test_a_tab_or_line_break_leaves_the_exported_span_right(empty_project, tmp_path):
    import_files(empty_project, {"table.csv": LABELLED})
    row = read_table(export(empty_project, "senses", tmp_path) / "instances.tsv")[0]
    assert (row["context"], row["indexes_target_token"]) == ("we ate it", "3:6")


@pytest.mark.parametrize("names", [["T2", "T10"], ["old", "new"], ["pre-war", "war", "post-war"]])
def test_periods_are_ordered_as_people_would(empty_project, names):
    rows = "".join(f"a,{name},a\n" for name in reversed(names))
    import_files(empty_project, {"table.csv": "word,period,text\n" + rows})
    assert [period.name for period in empty_project.periods.all()] == names


def test_a_zip_goes_in_and_comes_out_through_the_api(empty_project, client_of):
    client, archive = client_of("researcher"), io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for name, text in (WUG | {"graphs/null": "never loaded"}).items():
            packed.writestr(f"dataset/{name}", text)
    upload = SimpleUploadedFile("dataset.zip", archive.getvalue())
    client.post("/api/projects/test/imports/", {"files": [upload]}, format="multipart")
    job = client.post("/api/projects/test/exports/", {"format": "wug"}).json()
    run_jobs()
    download = client.get(f"/api/projects/test/jobs/{job['id']}/file/").getvalue()
    assert b"novel" in zipfile.ZipFile(io.BytesIO(download)).read("test-wug/data/null/uses.csv")


def test_no_export_names_an_account(project, client_of, tmp_path):
    for design in ("all", "usages"):
        study = open_study(project, design)
        for name in ("annotator1", "annotator2"):
            answer_all(client_of(name), study, lambda item: item["options"][0]["label"])
    pseudonym = project.annotators.get(user__username="annotator1").name
    for format in FORMATS.keys() - {"pairs-xlsx"}:
        files = export(project, format, tmp_path / format).rglob("*.*")
        text = "".join(file.read_text(encoding="utf-8") for file in files)
        assert ("annotator1" in text, pseudonym in text) == (False, format != "comedi"), format
