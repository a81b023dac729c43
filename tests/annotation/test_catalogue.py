import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from django.core.management import call_command

from lscd_site.annotation.exchange.catalogue import datasets
from lscd_site.datasets.models import Project, Word
from tests.support import run_jobs

ARCHIVES = {
    "records/14028531/files/dwug_en.zip": ["dwug_en/data/newest"],
    "records/5544444/files/dwug_en.zip": ["dwug_en/data/oldest"],
    "ltgoslo/nor_dia_change/archive/HEAD.zip": ["x/subset1/data/en", "x/subset2/data/to"],
}


@pytest.fixture(autouse=True)
def publisher(tmp_path, monkeypatch):
    """Stands in for both hosts."""
    for name, folders in ARCHIVES.items():
        (tmp_path / name).parent.mkdir(parents=True)
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            for folder in folders:
                word = folder.rpartition("/")[2]
                archive.writestr(f"{folder}/uses.csv", f"lemma,identifier,context\n{word},1,{word}")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for host in ("ZENODO", "GITHUB"):
            monkeypatch.setattr(datasets, host, f"http://127.0.0.1:{server.server_port}")
        yield
        server.shutdown()


def test_a_dataset_is_imported_by_name_and_version(transactional_db, capsys):
    call_command("import", "dwug_en")
    call_command("import", "dwug_en@1.0.0")
    words = Word.objects.values_list("project__slug", "project__language", "lemma")
    assert list(words) == [("dwug_en", "en", "newest"), ("dwug_en-1-0-0", "en", "oldest")]
    assert "Cite Schlechtweg et al. (2021). Licence: CC BY-ND 4.0." in capsys.readouterr().out


def test_a_failed_download_says_what_to_do_and_leaves_no_project(transactional_db):
    with pytest.raises(SystemExit, match=r"surel.zip could not be downloaded \(HTTP Error 404"):
        call_command("import", "surel")
    assert not Project.objects.exists()


def test_only_its_own_folder_of_a_repository_is_imported(client_of):
    client = client_of("researcher")
    assert "CC BY 4.0" in client.get("/projects/test/import/catalogue/").text
    refusal = client.post("/api/projects/test/catalogue/", {"key": "dwug_sv@9"}).json()["detail"]
    assert refusal.endswith("It has: dwug_sv@3.0.0, dwug_sv@2.0.1.")
    client.post("/api/projects/test/catalogue/", {"key": "nordiachange_2"})
    run_jobs()
    assert Word.objects.get().lemma == "to"
