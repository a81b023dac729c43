import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from scipy.stats import spearmanr

from lscd_site.accounts.models import User
from lscd_site.datasets.models import Membership, Project, Role
from lscd_site.jobs.models import Job
from lscd_site.modeling import library
from lscd_site.modeling.engine.presets import DEFAULT
from lscd_site.modeling.engine.tasks import TASKS
from lscd_site.modeling.models import Run, TrainedModel
from lscd_site.modeling.runs import queries
from lscd_site.modeling.runs.forms import ComposeForm
from tests.modeling import tiny
from tests.support import export, import_files, read_table, run_jobs

API, PAGES = "/api/projects/test/", "/projects/test/models/"


@pytest.fixture
def judged(empty_project):
    """The tiny dataset as a project, in which two annotators judged every pair."""
    import_files(empty_project, tiny.wug_files())
    return empty_project


@pytest.fixture
def site_admin(client_of):
    User.objects.create_superuser("root")
    return client_of("root")


def lscd_run(out, *arguments):
    call_command("run", "test", *arguments, "--out", str(out))
    return read_table(out / "predictions.tsv"), json.loads((out / "metrics.json").read_text())


def finished(client, **body):
    started = client.post(f"{API}runs/", body)
    assert started.status_code == 202, started.json()
    run_jobs()
    return client.get(f"{API}runs/{started.json()['id']}/").json()


def upload(client, text, task="graded", name="Theirs"):
    file = SimpleUploadedFile("theirs.csv", text.encode())
    body = {"file": file, "task": task, "name": name}
    job = client.post(f"{API}predictions/", body, format="multipart").json()
    run_jobs()
    return Job.objects.get(pk=job["id"])


def ranking(lemmas):
    return "lemma,prediction\n" + "".join(f"{lemma},{n}\n" for n, lemma in enumerate(lemmas))


def test_the_command_scores_against_the_exported_gold_and_can_be_repeated(
    judged, tiny_model, tmp_path
):
    rows, record = lscd_run(tmp_path / "a", "--task", "compare", "--model", tiny_model)
    published = read_table(
        export(judged, "wug", tmp_path / "gold") / "stats/opt/stats_groupings.csv"
    )
    gold = {(row["lemma"], row["grouping"]): float(row["COMPARE"]) for row in published}
    expected = spearmanr([(gold[r["lemma"], r["grouping"]], float(r["prediction"])) for r in rows])
    assert record["scores"]["spearman"] == pytest.approx(expected.statistic)
    assert 0.5 < record["ceiling"] <= 1
    assert {"seed", "versions", "timings"} < set(record)
    again = lscd_run(tmp_path / "b", "--config", str(tmp_path / "a" / "metrics.json"))
    assert again[0] == rows
    with pytest.raises(SystemExit, match="already names the encoder"):
        lscd_run(tmp_path, "--config", str(tmp_path / "a" / "metrics.json"), "--model", "random")


def test_without_gold_there_are_predictions_alone(empty_project, site_admin, tiny_model, tmp_path):
    import_files(empty_project, tiny.wug_files(periods=3, judgments=False))
    for task, count in (("graded", 18), ("binary", 18), ("wic", 6 * 153), ("wsi", 6 * 18)):
        rows, record = lscd_run(tmp_path, "--task", task, "--model", tiny_model)
        assert (list(rows[0]), len(rows)) == ([*TASKS[task].keys, "prediction"], count)
        assert record["scores"] == {}
        assert "There is no score" in site_admin.get(Run.objects.first().get_absolute_url()).text


def test_sense_tasks(empty_project, client_of, tmp_path):
    import_files(empty_project, tiny.sense_files())
    rows, record = lscd_run(tmp_path, "--task", "wsd")
    assert (len(rows), record["coverage"]["items"]) == (36, 34)
    assert record["score"] > 0.9
    rows, record = lscd_run(tmp_path, "--task", "change")
    assert [row["prediction"] for row in rows if row["lemma"] == "crane"] == [
        "SA,SR",
        "SA,SR",
        "NC",
    ]
    for task, items in (("graded", 6), ("binary", 6), ("wic", 32)):
        coverage = lscd_run(tmp_path, "--task", task, "--model", "random")[1]["coverage"]
        assert (coverage["items"], coverage["from_senses"]) == (items, True)
    for run in Run.objects.all():
        assert 'id="score"' in client_of("researcher").get(run.get_absolute_url()).text


def test_a_configuration_file_and_a_sweep(judged, site_admin, tiny_model, tmp_path):
    config = tmp_path / "sweep.toml"
    config.write_text(
        f'task = "graded"\nmodel = "{tiny_model}"\n[recipe]\nsmoothing = 0\n'
        '[sweep]\nlayers = [[1], [3, -1]]\nmeasures = ["apd", "transport"]\nregularisations = [0.5]'
    )
    call_command("run", "test", "--config", str(config), "--sweep", "--out", str(tmp_path))
    rows = read_table(tmp_path / "sweep.tsv")
    assert [list(row) for row in rows] == [["layer", "APD", "OT λ=0.5"]] * 2
    assert rows[1]["layer"] == "3+4"
    assert r"OT $\lambda$=0.5" in (tmp_path / "sweep.tex").read_text()
    assert site_admin.get(Run.objects.get().get_absolute_url()).text.count("<figure") == 3


def test_wrong_requests_start_nothing(project, client_of):
    client = client_of("admin")
    for body, message in [
        ({"task": "graded", "model": "/tmp"}, "Only the site’s admin"),
        ({"task": "graded", "recipe": {"model": "/tmp"}}, "Only the site’s admin"),
        ({"task": "graded", "model": "../tmp"}, "not a preset"),
        ({"task": "graded", "model": "trained:test/none"}, "There is no model"),
        ({"task": "wsd", "model": "default"}, "cannot do wsd"),
        ({"task": "graded", "words": ["none"]}, "no word “none”"),
        ({"task": "graded", "recipe": {"layers": "all"}}, "layers"),
        ({"task": "graded", "model": "random", "sweep": {}}, "layers to sweep"),
        ([], "valid dictionary"),
    ]:
        assert message in client.post(f"{API}runs/", body).json()["detail"]
    assert not Run.objects.exists()


def test_without_the_extra_the_pages_say_how_to_install_it(project, client_of, monkeypatch):
    monkeypatch.setattr(library, "find_spec", lambda name: None)
    client = client_of("admin")
    assert "lscd-workbench[models]" in client.get(PAGES).text
    assert "pip install" in client.post(f"{API}runs/", {"task": "graded"}).json()["detail"]
    assert finished(client, task="graded", model="frequency")["state"] == "done"


def test_the_compose_form_as_it_stands_is_the_default_recipe(project, client_of, cast):
    client = client_of("researcher")
    blank = client.get(f"{PAGES}compose/").context["form"]
    sent = {field.name: field.value() for field in blank if field.value() not in (None, False)}
    sent |= {"seed": 0}
    assert ComposeForm(data=sent, project=project, user=cast.researcher).errors == {}
    assert client.post(f"{PAGES}compose/", sent, format="multipart").status_code == 302
    assert Run.objects.get().recipe == DEFAULT.model_dump(mode="json")
    wrong = client.post(f"{PAGES}compose/", sent | {"thresholds": "3 2 1"}, format="multipart")
    assert "must rise" in wrong.text


def test_cancel_resume_and_delete(judged, client_of):
    client = client_of("researcher")
    page = client.post(f"{PAGES}run/", {"task": "wsi", "model": "random"}, format="multipart").url
    client.post(f"{page}cancel/")
    run_jobs()
    assert "Resume" in client.get(page).text
    client.post(f"{page}resume/")
    run_jobs()
    assert 'id="score"' in client.get(page).text
    assert client.post(f"{API}runs/{Run.objects.get().pk}/resume/").status_code == 400
    client.post(f"{page}delete/")
    assert not Run.objects.exists()


def test_the_leaderboard_ranks_only_runs_on_the_same_gold(judged, client_of):
    client = client_of("researcher")
    upload(client, ranking(tiny.LEMMAS[::-1]), name="=backwards & co")
    upload(client, ranking([*tiny.LEMMAS, "another"]), name="right")
    upload(client, ranking(tiny.LEMMAS[:4]), name="partial")
    partial, whole = client.get(f"{API}leaderboard/graded/").json()
    assert [entry["name"] for entry in partial["entries"]] == ["partial"]
    best, worst = whole["entries"]
    assert (best["score"], worst["score"], best["p"]) == (pytest.approx(1), pytest.approx(-1), None)
    assert worst["p"] < 0.01
    turned = client.get(f"{API}leaderboard/graded/?against={worst['run']}").json()[1]["entries"]
    assert turned[0]["difference"] == pytest.approx(2)
    assert "\n'=backwards & co\t" in client.get(f"{PAGES}leaderboard/graded.tsv").text
    assert r"=backwards \& co &" in client.get(f"{API}leaderboard/graded/table.tex").text
    assert "Human ceiling" in client.get(PAGES).text


def test_the_worst_words_are_not_those_that_merely_tie():
    pairs = {"a": (0, 0.1), "b": (0, 0.2), "c": (0, 0.3), "d": (0.5, 0.9), "e": (0.9, 0.25)}
    rows = [{"lemma": lemma, "gold": g, "prediction": p} for lemma, (g, p) in pairs.items()]
    found = queries.mistakes(Run(task="graded", gold_key="key", by_word=rows))
    assert [(row["lemma"], row["error"]) for row in found] == [
        *zip("ecdab", (2, 1, 1, 0, 0), strict=True)
    ]


def test_new_gold_marks_scores_as_old_until_they_are_scored_again(empty_project, client_of):
    client, files = client_of("researcher"), tiny.wug_files()
    late = {"judgments.csv": files.pop("data/crane/judgments.csv")}
    import_files(empty_project, files)
    upload(client, ranking(tiny.LEMMAS))
    assert Run.objects.get().report["coverage"]["words"] == 5
    import_files(empty_project, late)
    assert "Score again" in client.get(PAGES).text
    client.post(f"{API}runs/rescore/")
    run_jobs()
    assert Run.objects.get().report["coverage"]["words"] == 6
    assert "Score again" not in client.get(PAGES).text


def test_uploads_as_spreadsheets_save_them_and_their_problems(judged, client_of):
    client = client_of("researcher")
    saved = "\ufeff Prediction ;LEMMA\r\n" + "".join(
        f"0,{n};{w}\r\n" for n, w in enumerate(tiny.LEMMAS)
    )
    assert Run.objects.get(pk=upload(client, saved).result["run"]).score == pytest.approx(1)
    wrong = "lemma,identifier1,identifier2,prediction\nbank,bank0,x,1\nbank,bank0,bank1,high\n"
    wrong += "bank,bank0,bank2,1\nbank,bank2,bank0,2\n"
    assert upload(client, wrong, "wic").error.splitlines()[1:] == [
        "theirs.csv, row 2: “bank” has no usage “x”",
        "theirs.csv, row 3: “high” is not a number",
        "theirs.csv, row 5: an earlier row has another prediction for the same item",
    ]
    assert "needs a header" in upload(client, "bank\t0.5\n").error
    assert Run.objects.count() == 1


def test_the_transport_plan_of_a_word(judged, site_admin, tiny_model):
    word = judged.words.get(lemma="crane")
    assert "Run optimal transport" in site_admin.get(f"{PAGES}transport/{word.pk}/").text
    finished(site_admin, task="graded", model=tiny_model, recipe={"measure": "transport"})
    rows = site_admin.get(f"{API}words/{word.pk}/transport/").json()["rows"]
    assert {row["identifier"] for row in rows} == {f"crane{i}" for i in range(6, 12)}
    assert site_admin.get(f"{PAGES}transport/{word.pk}/").text.count("Its main match in t1") == 6


def test_training_tests_on_held_out_words_and_stays_with_its_projects(
    judged, site_admin, client_of, cast, tiny_model, tmp_path
):
    other = Project.objects.create(slug="other", name="Other")
    Membership.objects.create(project=other, user=cast.outsider, role=Role.ADMIN)
    import_files(other, tiny.wug_files())
    body = {"model": tiny_model, "epochs": 1, "held_out": 0.5, "projects": ["other"]}
    pk = site_admin.post(f"{API}trained-models/", body).json()["id"]
    run_jobs()
    model = TrainedModel.objects.get()
    held, seen = model.report["test"]["words"], model.report["tuned_on"]
    assert sorted(held + seen) == sorted(tiny.LEMMAS)
    (board,) = site_admin.get(f"{API}leaderboard/wic/").json()
    assert len(board["entries"]) == 2
    assert "Before tuned-1" in site_admin.get(model.get_absolute_url()).text

    run = finished(client_of("researcher"), task="graded", model=model.reference)
    assert (run["report"]["coverage"]["words"], run["report"]["coverage"]["left_out"]) == (3, seen)
    assert finished(site_admin, task="wic", model=model.reference, words=seen)["score"] is None
    site_admin.post(f"{PAGES}runs/{run['id']}/repeat/", {"data": "other/"}, format="multipart")
    run_jobs()
    for client, slugs in ((site_admin, ["other", "test"]), (client_of("researcher"), ["test"])):
        assert [
            r["project"] for r in client.get(f"{API}runs/{run['id']}/versions/").json()
        ] == slugs

    foreign = {"task": "wic", "model": model.reference}
    assert client_of("outsider").post("/api/projects/other/runs/", foreign).status_code == 400
    assert (
        client_of("admin").post(f"{API}trained-models/", {"projects": ["other"]}).status_code == 400
    )
    folder = model.folder
    assert (folder / "model.safetensors").exists()
    site_admin.delete(f"{API}trained-models/{pk}/")
    assert not folder.exists()


def test_a_failed_training_does_not_keep_its_name(empty_project, tiny_model):
    import_files(empty_project, tiny.wug_files(judgments=False))
    train = ("train", "test", "--name", "mine", "--model", tiny_model, "--epochs", "1")
    with pytest.raises(SystemExit, match="no judged pairs"):
        call_command(*train)
    call_command(*train, "--method", "text")
    with pytest.raises(SystemExit, match="named mine already"):
        call_command(*train)
    assert TrainedModel.objects.get().finished


def test_the_sweep_form_takes_any_encoder_and_no_decimal_comma(project, client_of):
    client, page = client_of("researcher"), f"{PAGES}sweep/"
    form = {"task": "graded", "model": "standardised", "measures": "apd", "regularisations": "0"}
    refused = client.post(page, form | {"encoder": "/tmp"}, format="multipart")
    assert "Only the site’s admin" in refused.text
    refused = client.post(page, form | {"regularisations": "0,1 0,2"}, format="multipart")
    assert "with a point" in refused.text
    client.post(page, form | {"encoder": "some/encoder"}, format="multipart")
    recipe = Run.objects.get().recipe
    assert (recipe["model"], recipe["standardise"]) == ("some/encoder", True)


def test_the_other_commands(judged, tiny_model, tmp_path, capsys):
    call_command("train", "test", "--model", tiny_model, "--method", "text", "--epochs", "1")
    assert TrainedModel.objects.get().report["tuned_on"] == []
    (tmp_path / "mine.csv").write_text(ranking(tiny.LEMMAS))
    call_command("score", "test", str(tmp_path / "mine.csv"), "--task", "graded")
    assert "= 1.000 on 6 words" in capsys.readouterr().out
    call_command("leaderboard", "test", "--task", "graded")
    assert capsys.readouterr().out.splitlines()[1].startswith("mine.csv\t")
