"""Words with little or strange evidence go through gold, the check, every page and the export."""

import pytest

from lscd_site.jobs import foreground
from tests.annotation.test_gold import HEADER
from tests.support import export, import_files, read_table

USAGES = "id,word,period,text\n" + "".join(
    f"{name}{n},w,{period},a w\n" for name, period in zip("abc", "123", strict=True) for n in (1, 2)
)
CLUSTERS = "identifier,cluster\n" + "".join(f"{u}{n},{{0}}\n" for u in "abc" for n in (1, 2))
ODD = {
    "all noise": {"j.csv": HEADER + "a1,a2,x,0,w\nb1,b2,x,0,w\nc1,c2,x,0,w\nc1,c2,y,0,w"},
    "one pair": {"j.csv": HEADER + "a1,c2,x,3,w"},
    "a period of noise": {"j.csv": HEADER + "a1,a2,x,4,w\na1,a2,y,3,w\nc1,c2,x,0,w"},
    "no judgments": {},
    "clusters alone": {"clusters/opt/w.csv": CLUSTERS.format(0)},
    "imported noise": {"clusters/opt/w.csv": CLUSTERS.format(-1), "j.csv": HEADER + "a1,c2,x,3,w"},
    "decisions alone": {
        "decisions.csv": "identifier1,identifier2,adjudicator,judgment,lemma\na1,c1,x,4,w"
    },
    "missing from a period": {
        "u.csv": "id,word,period,text\na1,w,1,a w\na2,w,1,a w\nv1,v,2,a v\nv2,v,3,a v",
        "j.csv": HEADER + "a1,a2,x,4,w\na1,a2,y,2,w",
    },
    "one period": {
        "u.csv": "id,word,period,text\na1,w,1,a w\na2,w,1,a w",
        "j.csv": HEADER + "a1,a2,x,4,w\na1,a2,y,2,w",
    },
}


@pytest.mark.parametrize("case", ODD)
def test_an_odd_word_breaks_nothing(empty_project, client_of, tmp_path, case):
    import_files(empty_project, {"u.csv": USAGES} | ODD[case])
    foreground.run("check", empty_project.pk)
    client, word = client_of("researcher"), empty_project.words.get(lemma="w")
    page, api = word.get_absolute_url(), f"/api/projects/{empty_project.slug}/words/{word.pk}/"
    home = empty_project.get_absolute_url()
    for url in home, home + "agreement/", page, api, api + "clusters/", api + "agreement/":
        assert client.get(url).status_code == 200
    for figure in "graph", "clusters":
        assert client.get(f"{api}figures/{figure}.svg").status_code in (200, 400)
    for row in read_table(export(empty_project, "wug", tmp_path) / "stats/opt/stats_groupings.csv"):
        if "0" in (row["nodes1"], row["nodes2"]):
            assert row["change_binary"] == row["change_graded"] == row["COMPARE"] == "nan"
