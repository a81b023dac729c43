"""What the tests of studies, training and quality share."""

import uuid

from tests.support import import_files, turn

API, PAGES = "/api/projects/test/studies/", "/projects/test/studies/"


def add_usages(project, per_period):
    rows = [f"x{p}-{n},bank,{p},bank {p} {n}\n" for p in (1900, 2000) for n in range(per_period)]
    import_files(project, {"more.csv": "id,word,period,text\n" + "".join(rows)})


def first(item):
    return item["options"][0]["label"]


def work(client, study, choose, **fields):
    """Answer whole hands until nothing is left. Returns the items."""
    seen, answers = [], []
    while items := turn(client, study, answers=answers).json()["items"]:
        answers = [
            {"key": uuid.uuid4().hex, "item": item["id"], "label": choose(item)} | fields
            for item in items
        ]
        seen += items
    return seen
