import io
import json

import pytest
from django.core.management import call_command

from tests.support import export, import_files, read_table

JUDGMENTS = (
    "identifier1,identifier2,annotator,judgment,lemma\nold1,new1,a,4,bank\nold1,new1,b,1,bank"
)


def adjudicate(verb, *arguments):
    out = io.StringIO()
    call_command("adjudicate", verb, "test", *map(str, arguments), stdout=out)
    return [json.loads(line) for line in out.getvalue().splitlines()]


def test_a_case_is_decided_and_undone_by_command(project, cast, tmp_path):
    import_files(project, {"judgments.csv": JUDGMENTS})
    [case], by = adjudicate("cases"), ("--by", "adjudicator")
    [act] = adjudicate("decide", "pairs", case["usage"], case["other"], *by, "--label", 2)
    [row] = read_table(export(project, "wug", tmp_path) / "stats/opt/stats_groupings.csv")
    assert (row["COMPARE"], adjudicate("cases")) == ("2.0", [])

    adjudicate("undo", act["id"], *by)
    assert len(adjudicate("cases")) == 1
    adjudicate("settle", case["usage"], "exclude", *by)
    assert (adjudicate("cases"), adjudicate("flags"), len(adjudicate("trail"))) == ([], [], 3)
    with pytest.raises(SystemExit, match="nothing with that id"):
        adjudicate("decide", "pairs", 0, *by, "--label", 2)
