import hashlib
import io
import json
import os
import subprocess
import sys
import threading
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest
import yaml
from django.core.management import call_command
from django.db import connection

from lscd_site.annotation.models import Annotator, Judgment
from lscd_site.annotation.releases import building, queries, tasks
from lscd_site.annotation.releases.comparison import compare
from lscd_site.datasets.models import Project, Usage, touch
from lscd_site.datasets.projects.actions import change_settings
from lscd_site.errors import Refusal
from lscd_site.jobs import foreground
from lscd_site.jobs.runner import Attempt
from tests.real_data import real
from tests.support import (
    answer_all,
    import_files,
    import_path,
    open_study,
    read_table,
    run_jobs,
)

API = "/api/projects/test/releases/"
PEOPLE = ("Real Name", "Other Person")
USES = "lemma\tgrouping\tidentifier\tcontext\tindexes_target_token\tuser\tgenre\n"
JUDGMENTS = "lemma\tidentifier1\tidentifier2\tannotator\tjudgment\tcomment\tlogin\n"


def graph(lemma, judge, texts=None):
    """Three usages in each of two periods; `judge(a, b, person)` gives every pair's judgments."""
    texts = [f"😀 {lemma}, text {n} about {lemma}." for n in range(6)] if texts is None else texts
    uses = "".join(
        f"{lemma}\t{1900 + n // 3 * 100}\t00{n}\t{text}\t{at}:{at + len(lemma)}\tReal Name\tnews\n"
        for n, text in enumerate(texts)
        for at in [text.index(lemma)]
    )
    judgments = "".join(
        f"{lemma}\t00{a}\t00{b}\t{name}\t{judge(a, b, who)}\tSigned, {name}\t{name}\n"
        for a, b in combinations(range(6), 2)
        for who, name in enumerate(PEOPLE)
    )
    return {
        f"data/{lemma}/uses.csv": USES + uses,
        f"data/{lemma}/judgments.csv": JUDGMENTS + judgments,
    }


def changing(a, b, who):
    return 4 if a // 3 == b // 3 else 1


def stable(a, b, who):
    return 3 + (a + b) % 2


@pytest.fixture
def judged(empty_project):
    import_files(
        empty_project,
        graph("null", changing)
        | graph("calm", stable)
        | graph("moot", lambda a, b, who: 3 + (a + b + who) % 2)
        | graph("murky", lambda a, b, who: 0 if b == 5 else stable(a, b, who)),
    )
    return empty_project


def release(project, name="1.0.0", **options):
    foreground.run("release", project.pk, name=name, **options)
    return queries.release_named(project, name)


def unpack(made, folder):
    ZipFile(made.path).extractall(folder)
    return folder / made.folder


def texts_of(made):
    with ZipFile(made.path) as archive:
        names = [name for name in archive.namelist() if not name.endswith(".parquet")]
        tables = [str(queries.rows(made, table)) for table in made.manifest["rows"]]
        return "\n".join([*tables, *(archive.read(name).decode() for name in names)])


def test_a_release_is_the_same_bytes_whatever_happens_to_the_project(judged, client_of):
    client = client_of("researcher")
    assert client.post(API, {"name": "1.0.0", "licence": "CC-BY-4.0"}).status_code == 202
    run_jobs()
    (listed,) = client.get(API).json()["results"]
    first = client.get(f"{API}{listed['id']}/file/").getvalue()

    import_files(judged, graph("later", changing))
    change_settings(judged, threshold=3.5, name="Renamed")
    assert "never changes" in client.post(API, {"name": "1.0.0"}).json()["detail"]

    assert client.get(f"/projects/test/releases/{listed['id']}/file/").getvalue() == first
    assert hashlib.sha256(first).hexdigest() == listed["sha256"]
    with ZipFile(io.BytesIO(first)) as archive:
        files = {
            name.removeprefix("test-1.0.0/"): archive.read(name) for name in archive.namelist()
        }
    sums = dict(line.split("  ")[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert sums == {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    assert json.loads(files["release.json"]) == listed["manifest"]
    assert listed["manifest"]["format_version"] == 1
    assert b"creativecommons.org/licenses/by/4.0" in files["LICENSE.txt"]


def test_a_damaged_release_is_neither_served_nor_made_again(project, client_of):
    made = release(project)
    made.path.write_bytes(made.path.read_bytes()[:-1])
    assert tasks.make_release(Attempt(made.job, None), name="1.0.0")["release"] == made.pk
    client = client_of("researcher")
    assert "damaged" in client.get(f"{API}{made.pk}/file/").json()["detail"]
    for page in ("file", "datasheet"):
        assert "damaged" in client.get(f"{made.get_absolute_url()}{page}/", follow=True).text


def test_every_file_shows_one_instant_although_work_goes_on(judged, monkeypatch, tmp_path):
    """One edit comes just before the instant, so that gold is stale, and one in the middle."""

    def edit(value, text):
        Judgment.objects.filter(word__lemma="null").update(value=value)
        Usage.objects.filter(word__lemma="null").update(description=text, date=text)
        touch(judged.words.all())
        Project.objects.update(name=text)
        connection.close()

    def before(name, *arguments):
        original = getattr(building, name)

        def edited(*given):
            (thread := threading.Thread(target=edit, args=arguments)).start()
            thread.join()
            return original(*given)

        monkeypatch.setattr(building, name, edited)

    before("one_instant", 3, "early")
    before("_write_tables", 1, "too late")
    made = release(judged)
    folder = unpack(made, tmp_path)

    assert Project.objects.get().name == "too late"
    assert "too late" not in texts_of(made)
    assert {row["judgment"] for row in read_table(folder / "wug/data/null/judgments.csv")} == {"3"}
    assert {row["cluster"] for row in read_table(folder / "wug/clusters/opt/null.csv")} == {"0"}
    assert [c["COMPARE"] for c in queries.rows(made, "changes") if c["lemma"] == "null"] == [3]


def test_nobody_is_named(judged, client_of):
    study = open_study(
        judged, words=list(judged.words.filter(lemma="calm")), guidelines="Be *fair*."
    )
    answer_all(client_of("annotator1"), study, lambda item: 4)
    made = release(judged)
    text = texts_of(made)
    assert not [name for name in (*PEOPLE, "annotator1", "Signed") if name in text]
    assert made.manifest["annotators"] == ["annotator-1", "annotator-2", "annotator-3"]
    assert json.loads(queries.rows(made, "usages")[0]["extra"]) == {"genre": "news"}
    assert queries.text(made, "guidelines/study-1.md") == "Be *fair*."
    assert "model-labelled" not in queries.text(made, "README.md")
    assert "Signed" in texts_of(release(judged, "2", comments=True))


@pytest.mark.sqlite_only
def test_model_labels_stay_out_or_are_declared(judged):
    Annotator.objects.filter(name=PEOPLE[1]).update(name="some-model", is_model=True)
    assert "some-model" not in texts_of(release(judged, "1"))
    change_settings(judged, include_models=True)
    made = release(judged, "2")
    assert "60 of the 120 labels in this dataset are model-labelled" in queries.text(
        made, "README.md"
    )
    marked = {(row["annotator"], row["by_model"]) for row in queries.rows(made, "judgments")}
    assert marked == {("annotator-1", 0), ("some-model", 1)}


@pytest.mark.sqlite_only
def test_filters_are_applied_to_every_file_and_recorded(judged, tmp_path):
    made = release(judged, min_agreement=0.5, max_noise=0.1, without=["calm"])
    reasons = made.manifest["left_out"]
    assert {lemma: reason["filter"] for lemma, reason in reasons.items()} == {
        "calm": "without",
        "moot": "min_agreement",
        "murky": "max_noise",
    }
    folder = unpack(made, tmp_path)
    assert "murky, because its share of noise, 0.167, is above 0.1" in queries.text(
        made, "README.md"
    )
    assert [path.name for path in (folder / "wug/data").iterdir()] == ["null"]
    assert (folder / "semeval/clusters_1900_2000/truth/binary.txt").read_text() == "null\t1\n"
    assert (folder / "semeval/clusters_1900_2000/truth/graded.txt").read_text() == "null\t1.0\n"
    assert made.manifest["agreement"]["pairs"]["kri_full"] == 1

    data, gold = (
        (folder / f"wic/pairs/train.{kind}.txt").read_text().splitlines()
        for kind in ("data", "gold")
    )
    assert data[0] == "null\t-\t1-1\t😀 null , text 0 about null .\t😀 null , text 1 about null ."
    assert gold == ["T" if changing(a, b, 0) == 4 else "F" for a, b in combinations(range(6), 2)]


def test_an_inventorys_personal_columns_stay_out(project):
    columns = "word,sense,gloss,annotator,Email,labelled_by,reviewer,domain\n"
    row = "bank,row,a tier,Real Name,Real Name,Real Name,Real Name,machines\n"
    import_files(project, {"senses.csv": columns + row})
    text = texts_of(release(project))
    assert "machines" in text and "Real Name" not in text


def test_a_release_of_presence_marks_gives_their_agreement(empty_project):
    said = {"A": "1100", "B": "1000"}
    marks = "word,period,sense,annotator,present\n" + "".join(
        f"{word},T1,{sense},{who},{present}\n"
        for who, answers in said.items()
        for word, given in {"bank": answers, "odd": "1111"}.items()
        for sense, present in enumerate(given, 1)
    )
    import_files(empty_project, {"marks.csv": marks})
    made = release(empty_project, without=["odd"])
    assert made.manifest["agreement"]["presence"]["periods"][0]["kappa"] == pytest.approx(0.5)
    assert "Presence: Cohen's κ 0.500 (T1: 0.500)" in queries.text(made, "README.md")


def test_what_was_trained_on_is_never_tested_on_later(empty_project):
    def add(texts):
        rows = "".join(f"{word},T1,{text}\n" for word, text in texts)
        import_files(empty_project, {"usages.csv": "word,period,text\n" + rows})

    def placed(name, without=()):
        made = release(empty_project, name, dev=0, test=50, without=list(without))
        return {(u["lemma"], u["context"]): u["split"] for u in queries.rows(made, "usages")}

    add((word, f"{word} with c and d") for word in "ab")
    first = placed("1")
    (trained,) = (usage for usage, split in first.items() if split == "train")
    add([("c", "c alone"), ("c", trained[1])])
    placed("2", without=[trained[0]])  # Here `c` takes its place in train.
    add([("d", "d alone"), ("d", trained[1])])
    third = placed("3")
    assert first.items() <= third.items()
    assert (third["d", "d alone"], third["d", trained[1]]) == ("test", "unassigned")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "../up"}, "Name the version"),
        ({"dev": 60, "test": 60}, "at most 100"),
        ({"max_noise": 20}, "from 0 to 1"),
        ({"url": "10.5281/zenodo.1"}, "address in full"),
        ({"without": ["typo"]}, "not words of the project: typo"),
        ({"min_agreement": 0.5}, "No word passes"),
    ],
)
def test_bad_options_are_refused(project, options, message):
    with pytest.raises(Refusal, match=message):
        release(project, **options)
    assert not queries.releases_of(project).exists()


def splits_by(made, key):
    found = defaultdict(set)
    for row in queries.rows(made, "usages"):
        if row["split"] != "unassigned":
            found[key(row)].add(row["split"])
    return found


@pytest.mark.parametrize("split_by", ["word", "instance"])
def test_no_text_is_in_two_splits_and_nothing_moves_later(empty_project, split_by):
    def words(lemmas):
        files = {}
        for lemma in lemmas:
            copies = [
                f"{lemma} is said twice",
                f"RT @x: {lemma} is said TWICE!",
                "w0 w1 w2 w3 w4 w5",
            ]
            files |= graph(lemma, stable, copies + [f"{lemma} alone {n}" for n in range(3)])
        return files

    def text(row):
        return row["context"].removeprefix("RT @x: ").lower().strip("!")

    options = {"split_by": split_by, "dev": 30, "test": 30}
    import_files(empty_project, words(["w0", "w1", "w2"]))
    first = release(empty_project, "1", **options)
    import_files(empty_project, words(["w3", "w4", "w5"]))
    second = release(empty_project, "2", **options)

    assert queries.splits_of(second) == ["train", "dev", "test"]
    assert {len(found) for found in splits_by(second, text).values()} == {1}
    assert splits_by(first, text).items() <= splits_by(second, text).items()
    per_word = max(map(len, splits_by(second, lambda row: row["lemma"]).values()))
    assert per_word == (1 if split_by == "word" else 3)
    placed = {(u["lemma"], u["identifier"]): u["split"] for u in queries.rows(second, "usages")}
    for pair in queries.rows(second, "pairs"):
        one, two = (placed[pair["lemma"], pair[f"identifier{n}"]] for n in "12")
        assert pair["split"] == (one if one == two else "unassigned")


@pytest.mark.sqlite_only
def test_a_comparison_says_what_changed_and_why(judged, client_of):
    old = release(judged, "1", without=["moot"])
    decisions = "".join(f"null\t00{a}\t00{b}\tJudge\t4\n" for a in range(3) for b in range(3, 6))
    header = "lemma\tidentifier1\tidentifier2\tadjudicator\tjudgment\n"
    import_files(judged, {"decisions.tsv": header + decisions})
    change_settings(judged, min_instances=2)
    release(judged, "2", max_noise=0.1)

    found = client_of("researcher").get(f"{API}compare/?old=1&new=2").json()
    assert (found["unchanged"], found["warning"]) == (1, "")
    assert {w["lemma"]: (w["status"], [c["text"] for c in w["why"]]) for w in found["words"]} == {
        "moot": ("added", ["Version 1 leaves it out: the authors chose to leave it out."]),
        "murky": ("removed", ["Version 2 leaves it out: its share of noise, 0.167, is above 0.1."]),
        "null": ("changed", ["Adjudicators’ decisions: 0 → 9"]),
    }
    gold = {d["what"]: (d["before"], d["after"]) for d in found["words"][2]["gold"]}
    assert (gold["change_binary"], gold["COMPARE"], gold["clusters"]) == ((1, 0), (1, 4), (2, 1))

    change_settings(judged, threshold=3.9)

    again = compare(old, release(judged, "3", seed=1))
    calm = next(word for word in again.words if word.lemma == "calm")
    assert [cause.what for cause in calm.why] == ["threshold"]
    assert again.warning


def test_users_text_stays_text(project, client_of):
    title = "<script>x</script> [a](https://example.org) 100% {\n---\n# b"
    change_settings(project, name=title, description=title)
    made = release(project, authors=["Ødegård, Åse", "Words & Co"], notes="![i](x)\n    <b>")
    page = client_of("researcher").get(f"{made.get_absolute_url()}datasheet/").text
    article = page[page.index("<article") :]
    assert not [tag for tag in ("<script", "<a ", "<img", "<b>", "<hr") if tag in article]
    assert article.count("<h1") == 1
    citation = yaml.safe_load(queries.text(made, "CITATION.cff"))
    assert citation["title"] == title
    assert citation["authors"] == [
        {"family-names": "Ødegård", "given-names": "Åse"},
        {"name": "Words & Co"},
    ]
    assert r"author = {Ødegård, Åse and {Words \& Co}}" in queries.text(made, "citation.bib")


LOADERS = """
import json, datasets, mlcroissant
croissant = mlcroissant.Dataset("test-1.0.0/croissant.json")
found = {"warnings": sorted(croissant.metadata.ctx.issues.warnings)}
for table in (records.name for records in croissant.metadata.record_sets):
    splits = datasets.load_dataset("./test-1.0.0", table)
    found[table] = {
        "datasets": {name: split.to_list() for name, split in splits.items()},
        "croissant": [row[f"{table}/lemma"].decode() for row in croissant.records(table)],
    }
print(json.dumps(found))
"""


@pytest.mark.sqlite_only
def test_pandas_datasets_and_mlcroissant_load_it(judged, tmp_path):
    labels = "id,word,annotator,sense\n000,null,Real Name,007\n003,null,Real Name,1e3\n"
    import_files(judged, {"labels.csv": labels})
    made = release(judged, licence="CC0-1.0", authors=["A Lab"])
    folder = unpack(made, tmp_path)
    # A process of its own, outside the repository, whose folder `datasets` would be found first.
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path), "CROISSANT_CACHE": str(tmp_path)}
    command = [sys.executable, "-P", "-c", LOADERS]
    done = subprocess.run(
        command, cwd=tmp_path, env=os.environ | offline, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)

    assert found.pop("warnings") == []
    assert "@context is not standard" not in done.stderr
    assert found.keys() == {"usages", "pairs", "changes", "senses", "judgments", "words"}
    for table, loaded in found.items():
        splits = made.manifest["rows"][table]
        assert loaded["datasets"] == {split: queries.rows(made, table, split) for split in splits}
        lemmas = sorted(row["lemma"] for row in queries.rows(made, table))
        assert sorted(loaded["croissant"]) == lemmas
        assert sorted(pd.read_parquet(folder / "tables" / table)["lemma"]) == lemmas
    usages = pd.read_parquet(folder / "tables/usages").set_index(["lemma", "identifier"])
    assert [usages["sense"]["null", name] for name in ("000", "003")] == ["007", "1e3"]


@pytest.mark.sqlite_only
def test_the_truth_files_of_nordiachange_are_the_published_scores(empty_project, tmp_path):
    source = real("nordiachange-1")
    lemmas = sorted(path.name for path in (source / "data").iterdir())[:8]
    files = [path for path in source.rglob("*.?sv") if {path.stem, path.parent.name} & {*lemmas}]
    import_files(empty_project, {str(f.relative_to(source)): f.read_bytes() for f in files})
    (truth,) = unpack(release(empty_project), tmp_path).glob("semeval/*/truth")
    rows = read_table(next(source.rglob("stats_groupings.*")))
    published = [row for row in rows if row["lemma"] in lemmas]
    assert len(published) == 8
    for kind in ("binary", "graded"):
        lines = (line.split("\t") for line in (truth / f"{kind}.txt").read_text().splitlines())
        expected = {row["lemma"]: float(row[f"change_{kind}"]) for row in published}
        assert {lemma: float(score) for lemma, score in lines} == pytest.approx(expected)


def test_the_command(project, tmp_path, capsys):
    def run(action, *arguments):
        call_command("release", action, "test", *arguments)
        return capsys.readouterr().out

    made = run("create", "1", "--split-by", "instance", "--author", "A Lab", "--out", str(tmp_path))
    digest = hashlib.sha256((tmp_path / "test-1.zip").read_bytes()).hexdigest()
    assert digest in made and digest in run("list")
    assert "With the same gold: 1" in run("compare", "1", "1")
    with pytest.raises(SystemExit, match="Releases: 1"):
        run("download", "2", "--out", str(tmp_path))


@pytest.mark.sqlite_only
def test_sense_gold_is_released_and_imports_again(empty_project, tmp_path):
    senses = {"bank": "aaaaa" + "bbbbb", "pen": "aaaaa" * 2, "odd": "aaaaa" * 2}
    table = "word,period,text,sense\n" + "".join(
        f"{word},T{n // 5},{word} number {n},{sense}\n"
        for word, labels in senses.items()
        for n, sense in enumerate(labels)
    )
    import_files(empty_project, {"labelled.csv": table})
    made = release(empty_project, split_by="instance", without=["odd"])
    folder = unpack(made, tmp_path)
    assert (folder / "semeval/senses_T0_T1/truth/binary.txt").read_text() == "bank\t1\npen\t0\n"
    data, gold = (folder / f"wic/senses/train.{kind}.txt" for kind in ("data", "gold"))
    pairs = list(zip(data.read_text().splitlines(), gold.read_text().split(), strict=True))
    train = {row["context"]: row["sense"] for row in queries.rows(made, "usages", "train")}
    assert {label for _, label in pairs} == {"T", "F"}
    for line, label in pairs:
        one, two = line.split("\t")[3:]
        assert (train[one] == train[two]) == (label == "T")
    assert "odd" not in (folder / "senses/instances.tsv").read_text()
    assert "did not say who or what gave them" in queries.text(made, "README.md")

    copy = Project.objects.create(slug="copy", name="Copy")
    import_path(copy, folder / "senses")
    found = compare(made, release(copy, split_by="instance"))
    assert (found.words, found.unchanged) == ([], 2)


def test_a_label_with_several_senses_has_a_row_for_each(project):
    import_files(project, {"labels.csv": "id,word,annotator,sense\nold1,bank,A,shore\n"})
    both = ",".join(str(sense.pk) for sense in project.words.get().senses.all())
    Judgment.objects.update(sense=None, value=2, several=both)
    rows = queries.rows(release(project), "judgments")
    assert sorted((r["sense"], r["value"]) for r in rows) == [("money", 2), ("shore", 2)]


@pytest.mark.sqlite_only
def test_a_release_in_format_1_still_opens(judged, client_of):
    """The zip was made from `judged` when the format was new. Never make it again."""
    content = Path(__file__).with_name("release-format-1.zip").read_bytes()
    manifest = json.loads(ZipFile(io.BytesIO(content)).read("test-0.1/release.json"))
    stored = {"created": manifest["created"], "manifest": manifest, "size": len(content)}
    old = judged.releases.create(name="0.1", sha256=hashlib.sha256(content).hexdigest(), **stored)
    old.path.parent.mkdir(parents=True, exist_ok=True)
    old.path.write_bytes(content)

    new = release(judged)
    assert new.manifest["splits_continue"] == "0.1"
    assert compare(old, new).unchanged == 4
    for table in manifest["rows"]:
        assert queries.rows(old, table)[0].keys() <= queries.rows(new, table)[0].keys()
    for page in ("", "datasheet/", "file/"):
        assert client_of("researcher").get(old.get_absolute_url() + page).status_code == 200
