import subprocess
import sys

import pytest


def test_a_failed_import_names_file_and_row_and_leaves_no_project(installation):
    (installation.folder / "bad.csv").write_text("word,period,text\nbank,1,a bank\nbank,2,\n")
    failure = installation.run("import", "bad.csv", "--project", "p", fails=True)
    assert "bad.csv, row 3: the text is empty" in failure.stderr
    assert "Projects: none yet" in installation.run("gold", "p", fails=True).stderr


@pytest.mark.sqlite_only
def test_help_lists_the_commands_without_making_a_data_folder(installation):
    listed = installation.run("--help").stdout
    assert all(command in listed for command in ("serve", "import", "gold", "export"))
    assert not (installation.folder / "home").exists()


@pytest.mark.sqlite_only
def test_the_web_process_loads_no_heavy_library(installation):
    script = (
        "import sys, django; django.setup(); import lscd_site.urls, lscd_site.jobs.registry as r;"
        "r.kinds(); print(*{'torch', 'transformers', 'numba', 'sklearn'} & set(sys.modules))"
    )
    loaded = subprocess.check_output([sys.executable, "-P", "-c", script], env=installation.env)
    assert loaded.split() == []
