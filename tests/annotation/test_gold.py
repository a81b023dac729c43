import pytest

from lscd_site.annotation.gold import refresh
from lscd_site.annotation.gold.refresh import stale
from lscd_site.jobs import sweeper
from lscd_site.jobs.models import Job
from tests.support import answer_all, compute_gold, import_files, open_study, run_jobs

API = "/api/projects/test/"
HEADER = "identifier1,identifier2,annotator,judgment,lemma\n"
TWO_SENSES = HEADER + "old1,old2,a,4,bank\nnew1,new2,a,4,bank\nold1,new1,a,1,bank\n"
ONE_CLUSTER = "identifier,cluster\nold1,0\nold2,0\nnew1,0\nnew2,0\n"
LATE = "id,word,period,text\nlate,bank,2000,a bank\n"


def bank(project, client):
    compute_gold(project)
    return client.get(f"{API}words/{project.words.get(lemma='bank').pk}/").json()


def test_gold_refreshes_by_itself_and_only_for_the_word_that_changed(project, client_of):
    import_files(project, {"more.csv": "word,period,text\nbat,1900,a bat\n"})
    compute_gold(project)
    study = open_study(project, words=project.words.filter(lemma="bank"))
    answer_all(client_of("annotator1"), study, lambda item: 3)
    assert [word.lemma for word in stale(project.words.all())] == ["bank"]
    sweeper.sweep()
    run_jobs()
    words = client_of("researcher").get(API + "words/").json()["results"]
    assert [word["stale"] for word in words] == [False, False]
    assert words[0]["pair_changes"][0]["COMPARE"] == 3
    assert words[1]["pair_changes"] == []


def test_agreement_without_overlap_or_variance_is_undefined(project, client_of):
    client = client_of("researcher")
    for rows, reason in [
        ("old1,old2,a,4,bank", "no_overlap"),
        ("old2,old1,b,4,bank", "no_variance"),
    ]:
        import_files(project, {"judgments.csv": HEADER + rows})
        found = bank(project, client)["agreement"]["pairs"]
        assert (found["kri_full"], found["spr_mean_weighted"]) == (None, None)
        assert found["undefined"] == reason


def test_imported_clusters_are_kept_until_asked_or_until_new_evidence_beats_them(
    project, client_of
):
    client = client_of("researcher")
    import_files(project, {"judgments.csv": TWO_SENSES, "clusters/opt/bank.csv": ONE_CLUSTER})
    assert bank(project, client)["graph"]["loss"] == 1.5
    for recluster, loss in [(True, 0), (False, 1.5)]:
        client.post(API + "gold/", {"recluster": recluster})
        assert bank(project, client)["graph"]["loss"] == loss
    import_files(project, {"judgments.csv": HEADER + "old2,new2,a,1,bank"})
    assert bank(project, client)["pair_changes"][0]["change_graded"] == 1


@pytest.mark.parametrize(
    ("first", "then", "added"),
    [
        (
            {"decisions.csv": HEADER.replace("annotator", "adjudicator") + "old1,old2,x,4,bank"},
            {},
            {},
        ),
        (
            {},
            {"annotators.csv": "annotator,kind\nm,model", "j.csv": HEADER + "old2,new2,m,1,bank"},
            {},
        ),
        ({}, {"u.csv": LATE}, {"late": 1}),
        ({"u.csv": LATE, "j.csv": HEADER + "old1,late,b,0,bank"}, {}, {"late": -1}),
    ],
    ids=["their own decisions", "a model's judgments", "an unjudged usage", "left-out noise"],
)
def test_imported_clusters_outlast_what_is_no_evidence_against_them(
    project, client_of, first, then, added
):
    import_files(
        project, {"judgments.csv": TWO_SENSES, "clusters/opt/bank.csv": ONE_CLUSTER} | first
    )
    if then:
        import_files(project, then)
    kept = dict.fromkeys(["old1", "old2", "new1", "new2"], 0)
    assert bank(project, client_of("researcher"))["clusters"] == kept | added


def test_a_judged_usage_that_imported_clusters_leave_out_is_clustered(project, client_of):
    files = {"u.csv": LATE, "judgments.csv": TWO_SENSES + "old1,late,a,4,bank"}
    import_files(project, files | {"clusters/opt/bank.csv": ONE_CLUSTER})
    found = bank(project, client_of("researcher"))["clusters"]
    assert found["late"] == found["old1"] != found["new1"]


def test_agreement_catches_up_after_a_job_that_stopped_short(project, client_of, monkeypatch):
    client = client_of("researcher")
    for rows, total in (TWO_SENSES, 3), (HEADER + "old1,old2,b,4,bank", 4):
        import_files(project, {"judgments.csv": rows})
        with monkeypatch.context() as stopped:
            stopped.setattr(refresh, "_store_totals", lambda *_: None)
            compute_gold(project)
        sweeper.sweep()
        run_jobs()
        assert client.get(API + "gold/").json()["agreement"]["pairs"]["judgments_total"] == total
    sweeper.sweep()
    assert not Job.objects.filter(kind="gold", finished=None).exists()


def test_the_word_with_most_judgments_starts_first(project, monkeypatch):
    monkeypatch.setattr(refresh, "THREADS", 1)
    import_files(project, {"u.csv": "word,period,text\nant,1900,an ant", "j.csv": TWO_SENSES})
    assert [w.lemma for w in refresh._largest_first(list(project.words.all()))] == ["bank", "ant"]


def test_models_stay_out_of_gold_unless_asked_for(project, client_of):
    client = client_of("researcher")
    import_files(
        project, {"annotators.csv": "annotator,kind\na,model", "judgments.csv": TWO_SENSES}
    )
    assert bank(project, client)["graph"] is None
    client.patch(API, {"include_models": True})
    assert bank(project, client)["graph"]["judgments_total"] == 3


def test_settings_and_period_order_decide_gain_and_loss(project, client_of):
    client = client_of("researcher")
    import_files(project, {"judgments.csv": TWO_SENSES})
    assert bank(project, client)["pair_changes"][0]["change_binary"] == 0
    client.patch(API, {"rare": 0, "frequent": 2})
    [forwards] = bank(project, client)["pair_changes"]
    client.patch(API, {"periods": ["2000", "1900"]})
    [backwards] = bank(project, client)["pair_changes"]
    assert forwards["gained"] == backwards["lost"] != backwards["gained"] != []


def test_a_period_without_labels_is_unknown_and_not_a_loss(project, client_of):
    rows = "".join(f"bank,1900,bank {n},shore\n" for n in range(5))
    import_files(project, {"labelled.csv": "word,period,text,sense\n" + rows})
    found = bank(project, client_of("researcher"))
    assert found["sense_changes"][0]["labels"] is None
    assert [row["present"] for row in found["presence"] if row["sense"] == "shore"] == [1, None]
    assert [row["margin"] for row in found["presence"] if row["sense"] == "shore"] == [1, None]
