import json

import pytest

from tests.real_data import real
from tests.support import read_table


@pytest.mark.sqlite_only
def test_xlm_r_ranks_nordiachange(installation):
    installation.run("import", real("nordiachange-1"), "--project", "nor")
    installation.run("run", "nor", "--task", "graded", "--out", "out")
    record = json.loads((installation.folder / "out/metrics.json").read_text())
    assert record["scores"]["spearman"] >= 0.6
    assert len(read_table(installation.folder / "out/predictions.tsv")) == 40
