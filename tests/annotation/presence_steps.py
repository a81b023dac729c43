"""A word with ten usages in each of two periods, and the steps of marking it."""

from lscd_site.annotation.gold import sense_queries
from lscd_site.annotation.gold.queries import Names
from lscd_site.annotation.models import WordGold
from lscd_site.annotation.presence.models import Sheet
from lscd_site.datasets.models import Sense, Usage
from tests.support import compute_gold, import_files

API = "/api/projects/test/presence/"
PREFIXES = {"1900": "old", "2000": "new"}
SENSES = "word,sense,gloss\nbank,shore,a river’s side\nbank,money,a lender\nbank,row,a tier\n"
USAGES = "id,word,period,text\n" + "".join(
    f"{prefix}{n},bank,{period},The bank {'by the river' if n < 5 else 'in town'} was number {n}.\n"
    for period, prefix in PREFIXES.items()
    for n in range(10)
)


def fill(project):
    import_files(project, {"usages.csv": USAGES, "senses.csv": SENSES})
    return project


def sense(key):
    return Sense.ever.get(key=key).pk


def usages(period, numbers):
    return [Usage.objects.get(identifier=f"{PREFIXES[period]}{n}").pk for n in numbers]


def case_path(period):
    usage = Usage.objects.get(identifier=f"{PREFIXES[period]}0")
    return f"{API}words/{usage.word_id}/{usage.period_id}/"


def mark(client, path, period, key, present, numbers=None, **more):
    proof = {} if numbers is None else {"proof": usages(period, numbers)}
    return client.post(path, {"sense": sense(key), "present": present, **proof, **more})


def annotate(client, found):
    """Do both sheets. `found` has the usage numbers of each (period, sense); returns the paths."""
    paths = {}
    for _ in PREFIXES:
        sheet = client.post(f"{API}sheets/").json()["id"]
        period = Sheet.objects.get(pk=sheet).period.name
        paths[period] = f"{API}sheets/{sheet}/"
        for key in Sense.objects.values_list("key", flat=True):
            numbers = found.get((period, key), ())
            response = mark(client, paths[period], period, key, len(numbers) >= 5, numbers)
            assert response.status_code == 200, response.content
    return paths


def gold(project):
    """Each sense's presence as a string such as `10` or `1?`, and the first change."""
    compute_gold(project)
    names, stored = Names(project), WordGold.objects.get(word__project=project)
    present = {}
    for cell in sense_queries.presence(names, stored):
        state = "?" if cell["present"] is None else str(cell["present"])
        present[cell["sense"]] = present.get(cell["sense"], "") + state
    return present, next(iter(sense_queries.sense_changes(names, stored)), None)
