"""The small tables that go with every format: the annotators, and the order of the periods."""

from lscd_site.annotation.exchange.columns import PERIOD
from lscd_site.annotation.exchange.formats.base import Export
from lscd_site.annotation.exchange.loader import Loader
from lscd_site.annotation.exchange.readers import Reader, Row, Stage, whole_number
from lscd_site.annotation.exchange.writing import write_table


def read_annotator(loader: Loader, row: Row) -> None:
    loader.annotators.get(
        row.need("annotator"), exact=True, is_model=row["kind"].lower() == "model"
    )


def read_period(loader: Loader, row: Row) -> None:
    position = whole_number(row.need("position"), "position")
    loader.periods.positions[loader.periods.get(row.need("period"))] = position


READERS = [
    Reader(
        "a list of annotators",
        Stage.NAMES,
        read_annotator,
        {"annotator": "annotator"},
        {"kind": "kind"},
        ("annotators",),
    ),
    Reader(
        "a list of periods",
        Stage.NAMES,
        read_period,
        {"period": PERIOD, "position": "position"},
        {},
    ),
]


def write(export: Export, suffix: str) -> None:
    """Call it last, when every annotator has been mentioned."""
    annotators = sorted(export.annotators[pk] for pk in export.mentioned)
    write_table(
        export.folder / f"annotators{suffix}",
        ["annotator", "kind"],
        ({"annotator": name, "kind": "model" if model else "human"} for name, model in annotators),
    )
    write_table(
        export.folder / f"periods{suffix}",
        ["grouping", "position"],
        (
            {"grouping": name, "position": n}
            for n, name in enumerate(export.names.periods.values(), 1)
        ),
    )
