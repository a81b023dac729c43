import gzip
import io
from collections import Counter

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from lscd_core.glosses import alike
from lscd_site.annotation import evidence
from lscd_site.annotation.gold import senses as gold
from lscd_site.annotation.inventory import actions, sources, wordnet
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.kinds.senses import AMBIGUOUS, NONE, PROPOSE
from lscd_site.annotation.kinds.senses import answer as said
from lscd_site.annotation.models import Judgment, Study, Task
from lscd_site.datasets.models import Sense
from lscd_site.errors import Refusal
from lscd_site.jobs.models import Job
from tests.support import answer, answer_all, compute_gold, import_files, open_study, run_jobs, turn

WORDNET = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="t" label="Tiny Net" language="en" email="" license="" version="2024">
<LexicalEntry id="e1"><Lemma writtenForm="bank" partOfSpeech="n"/>
  <Sense id="s1" synset="y1"/><Sense id="s2" synset="y2"/></LexicalEntry>
<LexicalEntry id="e2"><Lemma writtenForm="bank" partOfSpeech="v"/>
  <Sense id="s3" synset="y3"/></LexicalEntry>
<Synset id="y1" ili="" partOfSpeech="n"><Definition>A financial institution</Definition></Synset>
<Synset id="y2" ili="" partOfSpeech="n"><Definition>a row of machines</Definition>
  <Example>"a bank of lifts"</Example></Synset>
<Synset id="y3" ili="" partOfSpeech="v"><Definition>tilt in a turn</Definition></Synset>
</Lexicon></LexicalResource>
"""


@pytest.fixture
def word(project):
    return project.words.get()


@pytest.fixture
def ids(word):
    return dict(word.senses.values_list("key", "id"))


@pytest.fixture
def api(word):
    return f"/api/projects/test/words/{word.pk}/inventory/"


def change(word, action, *senses, **plan):
    return actions.change(word, None, "A reason", action=action, senses=senses, **plan)


def labels(word):
    return Counter(map(said, evidence.load(word.project, word).judgments_of(Task.SENSES)))


def golden(word):
    return Counter(gold.labels(evidence.load(word.project, word)).values())


def by_text(ids):
    def choose(item):
        text = "".join(item["usages"][0])
        return ids["shore" if "river" in text or "muddy" in text else "money"]

    return choose


def import_labels(project, rows):
    lines = [f"{usage},bank,{who},{sense}" for usage, who, sense in map(str.split, rows)]
    import_files(project, {"labels.csv": "\n".join(["id,word,annotator,sense", *lines])})


def test_a_label_can_be_several_senses_ambiguous_or_none(project, word, ids, client_of):
    study, client = open_study(project, "usages", per_item=1), client_of("annotator1")
    items = turn(client, study).json()["items"]
    assert answer(client, study, items[0], NONE, also=[ids["shore"]]).status_code == 400
    assert answer(client, study, items[0], 10**9).status_code == 400
    answer(client, study, items[0], ids["money"], also=[ids["shore"]])
    for item, label in zip(items[1:], (AMBIGUOUS, NONE, ids["shore"]), strict=True):
        answer(client, study, item, label)
    both = tuple(sorted(ids.values()))
    assert labels(word) == {both: 1, (AMBIGUOUS,): 1, (NONE,): 1, (ids["shore"],): 1}
    assert golden(word) == {ids["shore"]: 1}
    change(word, "merge", ids["money"], into=ids["shore"])
    assert golden(word) == {ids["shore"]: 2}
    editor, path = client_of("adjudicator"), f"{ids['money']}/labels/"
    assert editor.get(f"/api/projects/test/words/{word.pk}/inventory/{path}").json()["count"] == 1
    assert editor.get(f"/projects/test/senses/{word.pk}/{path}").text.count("annotator1") == 1


def test_forty_senses_have_keys_that_cannot_be_confused(word):
    for number in range(38):
        actions.add(word, None, gloss=f"meaning {number}")
    keys = [option.key for option in KINDS[Task.SENSES].options(word.pk)]
    assert len(set(keys)) == 44
    assert not [a for a in keys for b in keys if a != b and b.startswith(a)]


def test_labels_follow_a_merge_and_come_apart_when_it_is_restored(
    project, word, ids, client_of, api
):
    study, client = open_study(project, "usages", per_item=1), client_of("annotator1")
    answer_all(client, study, by_text(ids))
    stored, editor = list(Judgment.objects.values()), client_of("adjudicator")
    plan = {"action": "merge", "senses": [ids["money"]], "into": ids["shore"]}
    assert editor.post(api + "edits/", plan | {"preview": True}).json()["labels"] == 2
    assert "reason" in editor.post(api + "edits/", plan).json()["detail"]
    assert len(golden(word)) == 2
    assert editor.post(api + "edits/", plan | {"reason": "One idea"}).status_code == 201
    assert golden(word) == {ids["shore"]: 4}
    assert turn(client, study).json()["status"] == "finished"
    assert editor.post(api + "edits/", plan | {"reason": "Again"}).status_code == 400
    change(word, "restore", ids["money"])
    assert golden(word) == {ids["shore"]: 2, ids["money"]: 2}
    assert list(Judgment.objects.values()) == stored
    history = editor.get(api + "edits/").json()["results"]
    assert [(s["action"], s["user"]) for s in history] == [
        ("restore", None),
        ("merge", "adjudicator"),
    ]


def test_a_split_returns_its_usages_to_the_queue(project, word, ids, client_of):
    study, client = open_study(project, "usages", per_item=1), client_of("annotator1")
    answer_all(client, study, by_text(ids))
    step = change(word, "split", ids["money"], parts=["the company", "", "its building"])
    assert ([part["key"] for part in step.after], step.study) == (["moneya", "moneyb"], None)
    assert golden(word) == {ids["shore"]: 2}
    assert len(answer_all(client, study, lambda item: step.after[1]["id"])) == 2
    assert golden(word) == {ids["shore"]: 2, step.after[1]["id"]: 2}
    assert Judgment.objects.filter(sense=ids["money"]).count() == 2


def test_the_outvoted_label_is_not_gold_when_the_winner_is_retired(project, word, ids, client_of):
    import_labels(project, ["new1 a money", "new1 b money", "new1 c shore", "old1 a shore"])
    study = change(word, "retire", ids["money"]).study
    assert golden(word) == {ids["shore"]: 1}
    assert (study.item_count, study.per_item) == (1, 2)
    assert len(answer_all(client_of("annotator1"), study, lambda item: ids["shore"])) == 1
    assert golden(word) == {ids["shore"]: 2}


def test_a_closed_studys_usages_go_to_a_study_with_its_people_and_terms(
    project, word, ids, cast, client_of
):
    old = open_study(project, "usages", per_item=1, annotators=[cast.annotator1])
    answer_all(client_of("annotator1"), old, by_text(ids))
    Study.objects.update(state=Study.State.CLOSED, warning="Strong language", terms=1)
    study = change(word, "retire", ids["money"]).study
    assert study.item_count == 2
    assert turn(client_of("annotator1"), study).json()["status"] == "consent"
    assert turn(client_of("annotator2"), study).status_code == 404


@pytest.mark.parametrize("action", ["merge", "retire"])
def test_an_answer_under_way_survives_the_edit_of_its_sense(project, word, ids, client_of, action):
    study, client = open_study(project, "usages", per_item=1), client_of("annotator1")
    item = turn(client, study).json()["items"][0]
    change(word, action, ids["money"], into=ids["shore"])
    assert answer(client, study, item, ids["money"]).status_code == 200
    assert Judgment.objects.get().sense_id == ids["money"]
    assert golden(word) == ({ids["shore"]: 1} if action == "merge" else {})
    assert (item["id"] in turn(client, study).json()["hand"]) == (action == "retire")


@pytest.mark.parametrize("outcome", ["accept", "map", "reject"])
def test_a_proposal_is_decided_by_an_adjudicator(project, word, ids, client_of, api, outcome):
    study, client = open_study(project, "usages", per_item=1), client_of("annotator1")
    items = turn(client, study).json()["items"]
    assert answer(client, study, items[0], PROPOSE).status_code == 400
    for item, gloss in zip(items, ("A slope", " a  slope"), strict=False):
        answer(client, study, item, PROPOSE, comment=gloss)
    assert labels(word) == {(NONE,): 2}
    assert "slope" not in turn(client, study).text
    editor = client_of("adjudicator")
    (proposal,) = editor.get("/api/projects/test/proposals/").json()["results"]
    assert (proposal["people"], len(proposal["usages"])) == (["annotator1"], 2)
    if outcome == "accept":
        assert editor.patch(f"{api}{proposal['id']}/", {}).json()["key"] == "1"
    else:
        change(word, "merge" if outcome == "map" else "retire", proposal["id"], into=ids["shore"])
    expected = {"accept": {proposal["id"]: 2}, "map": {ids["shore"]: 2}, "reject": {}}
    assert golden(word) == expected[outcome]
    assert len(turn(client, study).json()["hand"]) == (4 if outcome == "reject" else 2)
    assert editor.get(api + "edits/").json()["results"][0]["action"] == outcome
    assert editor.get(api).json()["proposals"] == []


def test_ratings_follow_a_merge_at_their_best_and_a_split_is_rated_anew(
    project, word, ids, client_of
):
    study = open_study(project, "usages", task=Task.RATINGS, per_item=1)
    client = client_of("annotator1")
    asked = answer_all(
        client, study, lambda item: 4 if study.items.get(pk=item["id"]).sense.key == "money" else 1
    )
    assert len(asked) == 8
    change(word, "merge", ids["money"], into=ids["shore"])
    ratings = evidence.load(project, word).judgments
    assert [(r.sense_id, r.value) for r in ratings] == [(ids["shore"], 4)] * 4
    change(word, "split", ids["shore"], parts=["one", "two", "three"])
    assert evidence.load(project, word).judgments == []
    assert len(answer_all(client, study, lambda item: 2)) == 12


@pytest.mark.parametrize(
    ("text", "uses", "failures"),
    [
        ("", 0, 0),
        ("dictionary: OED (1990)", 0, 0),
        ("Urban Dictionary", 4, 2),
        ("crowdsourced: Slangpedia (2004); corpus: COHA", 5, 1),
        ("Urban Dictionary (2004); urban dictionary (2010)", 5, 1),
        ("Urban Dictionary (May 1, 2004), OED", 4, 1),
        ("Urban Dictionary; Online Slang Dictionary", 5, 0),
    ],
)
def test_a_crowdsourced_sense_needs_another_source_and_five_uses(text, uses, failures):
    assert len(sources.objections(text, uses)) == failures
    assert sources.parse(sources.write(sources.parse(text))) == sources.parse(text)


def test_admission_counts_gold_uses(project, word, ids, client_of, api):
    editor = client_of("adjudicator")
    editor.patch(f"{api}{ids['money']}/", {"sources": "Urban Dictionary; OED"})
    rows = "".join(f"x{n},bank,2000,I made bank {n}.,money\n" for n in range(5))
    for count, objections in ((4, 1), (5, 0)):
        table = "id,word,period,text,sense\n" + "".join(rows.splitlines(True)[:count])
        import_files(project, {"more.csv": table})
        compute_gold(project)
        entries = {entry["sense"]["key"]: entry for entry in editor.get(api).json()["entries"]}
        assert (entries["money"]["uses"], len(entries["money"]["objections"])) == (
            count,
            objections,
        )
        (summary,) = editor.get("/api/projects/test/inventories/").json()["results"]
        assert summary["unadmitted"] == objections


def test_glosses_that_are_worded_alike_are_found():
    glosses = ["Irritated, annoyed or resentful.", "Containing salt", "", "annoyed; irritated", ""]
    assert alike(glosses) == [(0, 3)]


def test_a_name_is_never_reused_and_a_refusal_changes_nothing(word, ids, client_of, api):
    editor = client_of("adjudicator")
    change(word, "retire", ids["money"])
    before = list(Sense.ever.values())
    for fields in ({"key": "Money"}, {"key": "a|b"}, {"gloss": " "}, {"register": "x" * 201}):
        assert editor.patch(f"{api}{ids['shore']}/", fields).status_code == 400
    assert editor.patch(f"{api}{ids['money']}/", {"gloss": "cash"}).status_code == 400
    assert editor.post(api, {}).status_code == 400
    assert list(Sense.ever.values()) == before


def test_a_wordnet_is_imported_once(project, word, client_of):
    import_files(
        project, {"more.csv": "word,period,text\nbank_vb,1900,They bank.\nzz,1900,A zz.\n"}
    )
    summaries = []
    for _ in range(2):
        file = SimpleUploadedFile("net.xml.gz", gzip.compress(WORDNET.encode()))
        url = "/api/projects/test/wordnet/"
        job = client_of("researcher").post(url, {"file": file}, format="multipart").json()
        run_jobs()
        summaries.append(Job.objects.get(pk=job["id"]).result["summary"])
        actions.edit(word.senses.get(key="1"), None, gloss="machines in a row")
    assert summaries[0] == ["Added 3 senses to 2 words.", "The wordnet defines no sense of zz."]
    assert summaries[1][0] == "Added 0 senses to 0 words."
    row = word.senses.get(key="1")
    assert (row.examples, row.sources) == ("a bank of lifts", "dictionary: Tiny Net (2024)")
    assert [s.gloss for s in Sense.objects.filter(word__lemma="bank_vb")] == ["tilt in a turn"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", b"word,sense\n", "is not a wordnet"),
        ("a.xml", WORDNET.encode()[:-40], "is not a wordnet"),
        ("a.xml", WORDNET.replace(' label="Tiny Net"', "").encode(), "is not a wordnet"),
        ("a.xml.gz", gzip.compress(WORDNET.encode(), mtime=0)[:-20], "is not a wordnet"),
        ("a.xml.gz", gzip.compress(bytes(2**22), mtime=0), "unpacks to more than 1 MB"),
    ],
    ids=["table", "cut short", "no label", "broken archive", "too large"],
)
def test_a_bad_wordnet_is_refused(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setattr(wordnet, "MAX_BYTES", 2**20)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(Refusal, match=f"{name} {cause}"):
        wordnet.read(tmp_path / name, [])


def test_the_command_edits_an_inventory(project, word, tmp_path):
    def lscd(*arguments):
        call_command("senses", "test", *arguments, stdout=(out := io.StringIO()))
        return out.getvalue()

    import_labels(project, ["new1 a money"])
    (tmp_path / "net.xml").write_text(WORDNET)
    assert "Added 2 senses" in lscd("wordnet", str(tmp_path / "net.xml"), "bank")
    lscd("add", "bank", "--gloss", "financial institutions", "--sources", "Urban Dictionary")
    assert "Only Urban Dictionary lists it" in lscd("list")
    assert "Worded alike: money and 3" in lscd("list", "bank")
    assert "labels: 1" in lscd("merge", "bank", "money", "--into", "3", "--preview")
    lscd("merge", "bank", "money", "--into", "3", "--reason", "The same")
    lscd("edit", "bank", "3", "--key", "firm")
    assert "Label again: bank" in lscd(
        "split", "bank", "firm", "--parts", "x", "y", "--reason", "r"
    )
    assert [s.key for s in word.senses.all()] == ["shore", "1", "2", "firma", "firmb"]
    assert "Merged\tmoney → 3\tThe same" in lscd("history", "bank")
    with pytest.raises(SystemExit, match="has no sense “nope”"):
        lscd("retire", "bank", "nope")


def test_saving_the_form_unchanged_keeps_what_a_file_brought(word, ids, client_of):
    brought = {"register": "archaic", "sources": "OED (1890), Urban Dictionary"}
    Sense.objects.filter(pk=ids["shore"]).update(**brought)
    editor, url = client_of("adjudicator"), f"/projects/test/senses/{word.pk}/{ids['shore']}/"
    shown = editor.get(url).context
    forms = (shown["form"], shown["rows"].management_form, *shown["rows"])
    data = {field.html_name: field.value() or "" for form in forms for field in form}
    assert editor.post(url, data, format="multipart").status_code == 302
    assert Sense.objects.filter(**brought).exists()
    editor.post(url, data | {"form-0-name": "", "form-0-date": ""}, format="multipart")
    assert word.senses.get(key="shore").sources == "crowdsourced: Urban Dictionary"
    assert "OED (1890), Urban Dictionary" in editor.get(f"/projects/test/senses/{word.pk}/").text
