import json

import pytest

from tests.real_data import real
from tests.support import read_table


@pytest.mark.sqlite_only
def test_xlm_r_ranks_nordiachange(installation):
    installation.run("import", real("nordiachange-1"), "--project", "nor")
    for task, least in (("graded", 0.6), ("compare", 0.7)):
        installation.run("run", "nor", "--task", task, "--out", task)
        record = json.loads((installation.folder / task / "metrics.json").read_text())
        assert record["scores"]["spearman"] >= least
        assert len(read_table(installation.folder / task / "predictions.tsv")) == 40
