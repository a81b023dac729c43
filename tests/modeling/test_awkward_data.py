"""Every task on data with the gaps that real projects have."""

import json

import pytest
from django.core.management import call_command

from lscd_site.modeling.engine.tasks import TASKS
from lscd_site.modeling.models import Run
from tests.modeling import tiny
from tests.support import import_files, read_table

EXTRA = """id,word,period,text,label
n1,bank,,river bank mud,s0
n2,bank,t3,money loan cash,rare
n3,bank,t3,river bank fish,
m1,null,t1,river null,s0
m2,null,t3,null money,s1
m3,null,t3,cash null,s1
o1,"o""ne",t2,water,s0
u1,unlabelled,t1,river unlabelled,
u2,unlabelled,t2,unlabelled coin,
"""
"""No period, no span and a sense of one; a word absent from t2; one usage; no labels."""


@pytest.mark.parametrize("judged", [False, True])
def test_every_task(judged, empty_project, client_of, tiny_model, tmp_path):
    lines = [
        f"{u.identifier},bank,t{u.period + 1},{u.text.context},{u.sense}"
        for u in tiny.dataset(periods=3).words[0].usages
    ]
    import_files(empty_project, {"senses.csv": EXTRA + "\n".join(lines)})
    if judged:
        files = tiny.wug_files(periods=3)
        import_files(empty_project, {name: files[name] for name in files if "crane" in name})
    spans = 3 + 1 + 1 + 3 * judged
    counts = dict.fromkeys(("graded", "compare", "binary"), spans)
    counts |= {"wsi": 27 + 18 * judged, "wsd": 21 + 3, "change": 3 + 1}
    for name, task in TASKS.items():
        model = [] if name in ("wsd", "change") else ["--model", tiny_model]
        call_command("run", "test", "--task", name, *model, "--out", str(tmp_path))
        rows = read_table(tmp_path / "predictions.tsv")
        assert list(rows[0]) == [*task.keys, "prediction"]
        assert len(rows) == counts.get(name, len(rows)), name
        assert {"bank", "null"} <= {row["lemma"] for row in rows}
        coverage = json.loads((tmp_path / "metrics.json").read_text())["coverage"]
        assert coverage["items"] == coverage["gold_items"] - (name == "wsd"), name
        page = client_of("researcher").get(Run.objects.first().get_absolute_url())
        assert page.status_code == 200
