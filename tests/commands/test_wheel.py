import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
UNDER_SITE = ("datasets", "annotation", "modeling", "templates", "static")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="wheel: not a git checkout")
def test_the_wheel_holds_every_tracked_source_file_and_no_top_level_datasets(tmp_path):
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    for name in tracked:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run(
        [sys.executable, "-P", "-c", build], cwd=tmp_path, check=True, capture_output=True
    )

    packed = zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))).namelist()
    expected = {name for name in tracked if name.startswith("lscd_")}
    expected |= {f"lscd_site/{name}" for name in tracked if name.startswith(UNDER_SITE)}
    assert {name for name in packed if ".dist-info" not in name} == expected
