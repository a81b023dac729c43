"""A table as TSV and as LaTeX. What users wrote is never read as a formula or a command."""

import re
from pathlib import Path
from typing import Any

from lscd_site.annotation.gold.queries import Names
from lscd_site.annotation.statistics.tables import TABLES, Table
from lscd_site.datasets.models import Project

_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    # In braces these neither form ligatures nor are taken for options of the row before.
    | {sign: "{" + sign + "}" for sign in "[]*-"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "`": r"\textasciigrave{}",
        '"': r"\textquotedbl{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "κ": r"$\kappa$",
    }
)
_COLUMNS = {"l": "l", "r": "r", "p": r"p{0.45\linewidth}"}


def tsv(table: Table) -> str:
    def cell(value: Any) -> str:
        text = _text(value, "nan", digits=5)
        risky = isinstance(value, str) and text.startswith(("=", "+", "-", "@", '"'))
        return "'" * risky + text

    return "".join("\t".join(map(cell, row)) + "\n" for row in [table.header, *table.rows])


def latex(table: Table) -> str:
    def cell(value: Any) -> str:
        text = _text(value, "–", digits=2)
        return f"${text}$" if isinstance(value, float) else text.translate(_LATEX)

    def line(row: list[Any]) -> str:
        return " & ".join(map(cell, row)) + r" \\"

    head = [r"\toprule", line(table.header), r"\midrule"]
    lines = [
        r"% Needs \usepackage[T1]{fontenc} and \usepackage{booktabs,longtable}.",
        r"\begin{longtable}{" + "".join(map(_COLUMNS.__getitem__, table.alignment)) + "}",
        r"\caption{" + cell(table.caption) + r"} \\",
        *(*head, r"\endfirsthead", *head, r"\endhead", r"\bottomrule", r"\endfoot"),
        *map(line, table.rows),
        r"\end{longtable}",
    ]
    return "\n".join(lines) + "\n"


def _text(value: Any, missing: str, *, digits: int) -> str:
    if value is None:
        return missing
    if isinstance(value, float):
        return f"{value:z.{digits}f}"
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", str(value)).strip()


WRITERS = {"tsv": tsv, "tex": latex}


def write_all(project: Project, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    names = Names(project)
    for name, make in TABLES.items():
        table = make(names)
        for ending, write in WRITERS.items():
            (folder / f"statistics-{name}.{ending}").write_text(write(table), encoding="utf-8")
