"""Pins, the names of clusters, and senses made from them."""

import pytest

from tests.annotation.test_gold import API, HEADER, TWO_SENSES, bank
from tests.support import export, import_files, read_table

TWO_CLUSTERS = "identifier,cluster\nold1,0\nold2,0\nnew1,1\nnew2,1\n"


class Desk:
    def __init__(self, project, client):
        self.project, self.client = project, client
        self.ids = bank(project, client)["ids"]
        self.url = f"{API}words/{project.words.get().pk}/"

    def pin(self, a, b, together):
        body = {"usage": self.ids[a], "other": self.ids[b], "together": together}
        return self.client.post(self.url + "pins/", body).status_code

    def name(self, usage, name):
        self.client.post(self.url + "clusters/", {"usage": self.ids[usage], "name": name})

    def clusters(self):
        """Each cluster's usages, with its name."""
        identifiers = {pk: name for name, pk in bank(self.project, self.client)["ids"].items()}
        found = self.client.get(self.url + "clusters/").json()["clusters"]
        return {" ".join(sorted(map(identifiers.get, c["usages"]))): c["name"] for c in found}


@pytest.fixture(params=[{}, {"clusters/opt/bank.csv": TWO_CLUSTERS}], ids=["own", "imported"])
def desk(project, client_of, request):
    import_files(project, {"judgments.csv": TWO_SENSES} | request.param)
    return Desk(project, client_of("adjudicator"))


def test_pins_hold_against_the_judgments_and_may_not_contradict(desk):
    assert desk.pin("old1", "old2", False) == desk.pin("old2", "new2", True) == 204
    assert desk.clusters().keys() == {"new1 new2 old2", "old1"}
    assert desk.pin("new2", "old1", True) == desk.pin("old1", "old1", True) == 400
    assert desk.client.get(desk.url + "pins/").json()["count"] == 2
    assert desk.pin("old2", "old1", None) == desk.pin("old2", "new2", None) == 204
    assert desk.clusters().keys() == {"old1 old2", "new1 new2"}


def test_a_usage_that_is_pinned_to_another_is_not_noise(project, client_of):
    rows = "old1,old2,a,4,bank\nold1,new1,a,4,bank\nnew1,old2,a,4,bank\nnew1,new2,a,0,bank"
    import_files(project, {"judgments.csv": HEADER + rows})
    desk = Desk(project, client_of("adjudicator"))
    assert desk.clusters().keys() == {"new1 old1 old2"}
    desk.pin("new2", "old1", True)
    assert desk.clusters().keys() == {"new1 new2 old1 old2"}


def test_names_follow_their_usages_through_renumbering_and_merging(desk, tmp_path):
    desk.name("old1", "river")
    desk.name("new1", "finance")
    more = "id,word,period,text\nold3,bank,1900,a bank\n"
    import_files(desk.project, {"u.csv": more, "j.csv": HEADER + "old1,old3,a,4,bank"})
    assert desk.clusters() == {"old1 old2 old3": "river", "new1 new2": "finance"}
    [row] = read_table(export(desk.project, "wug", tmp_path) / "stats/opt/stats.csv")
    assert row["cluster_names"] == "0=river; 1=finance"

    desk.pin("old2", "new2", True)
    desk.pin("old1", "new1", True)
    assert list(desk.clusters().values()) == ["river / finance"]
    assert desk.client.post(desk.url + "clusters/senses/").status_code == 400
    desk.name("old1", "")
    assert list(desk.clusters().values()) == [""]


def test_a_pin_against_imported_clusters_without_judgments_can_be_taken_back(project, client_of):
    import_files(project, {"clusters/opt/bank.csv": TWO_CLUSTERS})
    desk = Desk(project, client_of("adjudicator"))
    desk.pin("old1", "new1", True)
    assert "new1 old1" in desk.clusters()
    desk.pin("old1", "new1", None)
    assert desk.clusters().keys() == {"old1 old2", "new1 new2"}


def test_named_clusters_become_senses_without_overwriting_labels(desk):
    assert desk.client.post(desk.url + "clusters/senses/").status_code == 400
    import_files(desk.project, {"labels.csv": "id,word,annotator,sense\nnew2,bank,a,shore\n"})
    desk.name("old1", "riverside")
    desk.name("new1", "money")
    for made in {"senses": 1, "labels": 3}, {"senses": 0, "labels": 0}:
        desk.clusters()
        assert desk.client.post(desk.url + "clusters/senses/").json() == made
    assert bank(desk.project, desk.client)["senses"] == {
        "old1": "riverside",
        "old2": "riverside",
        "new1": "money",
        "new2": "shore",
    }
