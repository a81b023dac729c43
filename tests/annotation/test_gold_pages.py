"""The agreement pages, the concordance and the figures."""

from xml.etree import ElementTree

import numpy as np
import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect
from scipy.spatial.distance import pdist
from sklearn.metrics import cohen_kappa_score

from lscd_core import agreement, layout
from lscd_site.annotation.adjudication.models import Rules
from tests.annotation.test_gold import API, HEADER, TWO_SENSES
from tests.annotation.test_gold_doubts import simulated
from tests.support import answer_all, compute_gold, import_files, open_study

SVG = "{http://www.w3.org/2000/svg}"
PAIRS = ["old1,old2", "new1,new2", "old1,new1", "old2,new2", "old1,new2"]
SAID = {"a": [4, 4, 1, 2, 1], "b": [4, 3, 1, 1, 0]}


def test_agreement_by_annotator_period_and_round(project, client_of):
    rows = [
        f"{pair},{who},{value},bank,{1 + (n > 1)}\n"
        for who, values in SAID.items()
        for n, (pair, value) in enumerate(zip(PAIRS, values, strict=True))
    ]
    import_files(project, {"judgments.csv": HEADER.replace("\n", ",round\n") + "".join(rows)})
    compute_gold(project)
    client, word = client_of("researcher"), project.words.get()
    found = client.get(API + "agreement/").json()["pairs"]

    [couple] = found["couples"]
    for key, weights in [
        ("kappa", None),
        ("kappa_weighted", "linear"),
        ("kappa_quadratic", "quadratic"),
    ]:
        expected = cohen_kappa_score(SAID["a"][:4], SAID["b"][:4], weights=weights)
        assert couple[key] == found["figures"][key] == pytest.approx(expected)
    assert couple["confusion"] == [[1, 0, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 1, 1]]
    assert (found["figures"]["unanimous"], found["figures"]["zeros"]) == (0.5, 0.1)
    by_period = [(row["period"], row["exact"]) for row in found["periods"]]
    assert by_period == [("1900", 1), ("2000", 0), ("1900 – 2000", 0.5)]
    assert [(row["round"], row["overlap"]) for row in found["rounds"]] == [("1", 2), ("2", 2)]
    assert client.get(f"{API}words/{word.pk}/agreement/").json()["pairs"]["couples"] == [couple]
    page = client.get(f"/projects/test/agreement/{word.pk}/?couple=1").text
    assert "Rows: a. Columns: b." in page and "3 against 4: 50%" in page


def test_sense_agreement_names_its_answers_and_its_study(project, client_of):
    study, senses = open_study(project, "usages"), list(project.words.get().senses.all())
    answer_all(client_of("annotator1"), study, lambda item: senses[0].pk)
    answer_all(client_of("annotator2"), study, lambda item: -1)
    compute_gold(project)
    client = client_of("researcher")
    found = client.get(API + "agreement/").json()["senses"]
    assert found["categories"] == ["Ambiguous", senses[0].key]
    assert found["couples"][0]["annotators"] == ["annotator1", "annotator2"]
    assert found["confusion"] == [[0, 0], [4, 0]]
    assert [row["round"] for row in found["rounds"]] == ["Study"]
    assert f"against {senses[0].key}: 100%" in client.get("/projects/test/agreement/").text


def test_fleiss_kappa_follows_its_definition():
    rng = np.random.default_rng(0)
    said = np.where(
        rng.random((30, 4)) < 0.6, rng.integers(3, size=(30, 1)), rng.integers(3, size=(30, 4))
    )
    ratings = agreement.Ratings(*np.indices(said.shape).reshape(2, -1), said.ravel(), 3)
    counts = ratings.counts()
    observed, chance = (counts * (counts - 1)).sum() / (30 * 12), ((counts.sum(0) / 120) ** 2).sum()
    assert agreement.fleiss(ratings.coincidences()) == pytest.approx(
        (observed - chance) / (1 - chance)
    )


@pytest.mark.parametrize("groups", [1, 8, 600])
def test_no_two_usages_are_drawn_on_one_spot(groups):
    rng = np.random.default_rng(0)
    group = np.unique((groups * rng.random(1000) ** 4).astype(int), return_inverse=True)[1]
    pairs = rng.integers(1000, size=(3000, 2))
    points = layout.arrange(group, pairs, rng.uniform(-1.5, 1.5, 3000), np.zeros(1000)).usages
    assert pdist(np.column_stack([points.real, points.imag])).min() >= 1


def test_the_concordance_sorts_and_filters(project, client_of):
    def shown(**asked):
        response = client.get(project.words.get().get_absolute_url(), asked)
        return [row["usage"].identifier for row in response.context["lines"]]

    client = client_of("adjudicator")
    assert shown(sort="right") == ["new2", "old1", "new1", "old2"]
    assert shown(sort="left") == ["new2", "old2", "new1", "old1"]
    assert shown(q="THE ", period=project.periods.get(name="2000").pk) == ["new1"]


def test_figures_are_svg_files_in_which_names_stay_text(project, client_of, tmp_path):
    import_files(project, {"judgments.csv": TWO_SENSES + "old2,new2,a,1,bank\nold1,new2,b,3,bank"})
    compute_gold(project)
    client, word = client_of("adjudicator"), project.words.get()
    url = f"{API}words/{word.pk}/"
    client.post(url + "clusters/", {"usage": word.usages.first().pk, "name": "<b>&\x07"})

    def lines(**view):
        figure = ElementTree.fromstring(client.get(url + "figures/graph.svg", view).content)
        assert any(text.text.startswith("<b>&") for text in figure.iter(SVG + "text"))
        return sum(path.get("d").count("M") for path in figure.find(SVG + "g[@class='edges']"))

    by_b = {"annotator": project.annotators.get(name="b").pk, "colour": "annotator"}
    assert [lines(), lines(low=3), lines(conflicts=True), lines(**by_b)] == [5, 3, 1, 1]
    call_command("gold", "test", "--figures", tmp_path)
    titles = {p.name: ElementTree.parse(p).findtext(SVG + "title") for p in tmp_path.iterdir()}
    assert titles == {
        "change.svg": "Graded change from 1900 to 2000",
        "graph-bank.svg": "Usage graph of “bank”",
        "clusters-bank.svg": "Shares of “bank” by period",
    }


@pytest.mark.parametrize(
    "more",
    [
        {"clusters/opt/bat.csv": "identifier,cluster\na,0\nb,-1\nc,0"},
        {"judgments.csv": HEADER + "a,b,x,0,bat\na,c,x,0,bat"},
        {"judgments.csv": HEADER + "a,b,x,4,bat\na,b,y,4,bat"},
    ],
    ids=["unjudged", "all noise", "one pair"],
)
def test_a_bare_word_with_one_period_has_all_its_pages(empty_project, client_of, more):
    import_files(
        empty_project,
        {"u.csv": "id,word,period,text\na,bat,1,bat\nb,bat,1,a bat\nc,bat,1,bats"} | more,
    )
    call_command("gold", "test", "--check")
    client, word = client_of("researcher"), empty_project.words.get()
    page = word.get_absolute_url()
    urls = [page, f"{page}graph/?colour=annotator", f"{page}graph/{word.usages.first().pk}/"]
    urls += ["/projects/test/", "/projects/test/agreement/", f"{API}words/{word.pk}/clusters/"]
    assert {client.get(url).status_code for url in urls} == {200}


def test_pages_make_no_more_queries_for_more_data(empty_project, client_of):
    client, counts = client_of("researcher"), []
    for words, usages in (3, 4), (4, 8):
        files = simulated(words, usages, noise=0.5)
        import_files(
            empty_project,
            {k: v.replace("w0", f"v{words}").replace("-", f"-{words}-") for k, v in files.items()},
        )
        compute_gold(empty_project)
        word = empty_project.words.get(lemma=f"v{words}")
        page, usage = word.get_absolute_url(), word.usages.first().pk
        with CaptureQueriesContext(connection) as queries:
            for url in [
                "/projects/test/",
                "/projects/test/agreement/",
                page,
                f"{page}graph/",
                f"{page}graph/{usage}/",
            ]:
                assert client.get(url).status_code == 200
        counts.append(len(queries))
    assert counts[1] <= counts[0]


def test_an_adjudicator_explores_the_graph_pins_and_names(project, page_of, worker):
    import_files(project, {"judgments.csv": TWO_SENSES})
    compute_gold(project)
    word, page = project.words.get(), page_of("adjudicator")
    ids = dict(word.usages.values_list("identifier", "id"))

    def click(usage):
        page.locator(f"[data-usage='{ids[usage]}']").click(force=True)

    page.goto(word.get_absolute_url())
    panel = page.get_by_role("region", name="The chosen usage")
    page.get_by_label("Weights from").fill("3")
    expect(page.get_by_text("2 of 3 pairs are drawn.")).to_be_visible()
    with page.expect_download() as saved:
        page.get_by_role("link", name="Download the graph as SVG").click()
    assert saved.value.suggested_filename == "bank-graph.svg" and "low=3" in saved.value.url

    page.get_by_role("application").press("ArrowRight")
    expect(panel.locator(".usage")).to_contain_text("raised its fees")
    page.get_by_role("button", name="Zoom in").click()
    click("old2")
    expect(panel.locator(".usage")).to_contain_text("steep and muddy")
    expect(panel).to_contain_text("a: 4")
    panel.get_by_role("button", name="Pin to another usage").click()
    click("new2")
    panel.locator(".held").get_by_role("button", name="Pin together").click()
    expect(panel).to_contain_text("pinned together")
    expect(page.get_by_text("no clustering that keeps the pins")).to_be_visible()

    page.get_by_label("Name of cluster 0").fill("institution")
    page.keyboard.press("Enter")
    expect(page.locator(".titles")).to_contain_text("institution")
    page.get_by_role("button", name="Make senses of the named clusters").click()
    expect(page.get_by_role("table").filter(has_text="absent")).to_contain_text("institution")


def test_names_stay_out_of_figures_and_from_blind_adjudicators(project, client_of):
    answer_all(client_of("annotator1"), open_study(project), lambda item: 3)
    compute_gold(project)
    project.annotators.update(name="pseudonym")
    word = project.words.get()
    page, api, usage = word.get_absolute_url(), f"{API}words/{word.pk}/", word.usages.first().pk
    pages = [
        page,
        f"{page}graph/?colour=annotator",
        f"{page}graph/{usage}/",
        f"{api}graph/{usage}/",
    ]
    figure = f"{api}figures/graph.svg?colour=annotator"

    def named(role, url):
        text = client_of(role).get(url).text
        return [name for name in ("annotator1", "pseudonym", "Annotator 1") if name in text]

    assert named("researcher", figure) == ["pseudonym"]
    assert [named("adjudicator", url) for url in pages] == [["annotator1"]] * 4
    Rules.objects.create(project=project, blind=True)
    assert [named("adjudicator", url) for url in [*pages, figure]] == [["Annotator 1"]] * 5
    assert named("researcher", page) == ["annotator1"]
