"""Leaderboards and sweeps as tables for a spreadsheet or a paper."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from lscd_site.modeling.engine.tasks import METRICS, TASKS
from lscd_site.modeling.leaderboard.queries import Board
from lscd_site.modeling.models import Run

_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "*": "{*}"}
    | {"ρ": r"$\rho$", "α": r"$\alpha$", "λ": r"$\lambda$"}
)


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[Any]]


def of_boards(task: str, boards: list[Board]) -> Table:
    """Rows with the same `gold` are comparable; p is against the row that has none."""
    metric = TASKS[task].metric
    rows = [
        [
            entry.run.name,
            entry.run.gold_key[:8],
            entry.run.report["coverage"]["words"],
            entry.run.score,
            *entry.run.report["interval"],
            entry.p,
            board.ceiling,
        ]
        for board in boards
        for entry in board.entries
    ]
    return Table(["model", "gold", "words", METRICS[metric], "low", "high", "p", "ceiling"], rows)


def of_sweep(run: Run) -> Table:
    by_layers: dict[str, dict[str, float | None]] = {}
    for cell in run.report["cells"]:
        by_layers.setdefault(layers_label(cell), {})[cell["label"]] = cell["score"]
    labels = [*next(iter(by_layers.values()))]
    return Table(["layer", *labels], [[name, *row.values()] for name, row in by_layers.items()])


def layers_label(cell: dict[str, Any]) -> str:
    return "+".join(map(str, cell["layers"]))


def tsv(table: Table) -> str:
    def cell(value: Any) -> str:
        if not isinstance(value, str):
            return "nan" if value is None else f"{value:.6g}"
        text = " ".join(value.split())
        return "'" * text.startswith(("=", "+", "-", "@", '"')) + text  # Never a formula.

    return "".join("\t".join(map(cell, row)) + "\n" for row in [table.header, *table.rows])


def latex(table: Table) -> str:
    """It needs the package booktabs."""

    def cell(value: Any) -> str:
        if isinstance(value, str):
            return " ".join(value.split()).translate(_LATEX)
        return (
            "--" if value is None else f"${value:z.3f}$" if isinstance(value, float) else str(value)
        )

    head, *body = (" & ".join(map(cell, row)) + r" \\" for row in [table.header, *table.rows])
    opening = rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}"
    lines = [opening, r"\toprule", head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
    return "\n".join(lines) + "\n"


FORMATS: dict[str, Callable[[Table], str]] = {"tsv": tsv, "tex": latex}


def attachment(content: bytes, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type="text/plain; charset=utf-8", headers=headers)
