"""A release's README: a datasheet, under a header that tells Hugging Face where the tables are."""

import re
from pathlib import Path
from typing import Any

import yaml
from django.template.loader import render_to_string
from django.utils import translation

from lscd_site.annotation.exchange.labels import UNNAMED
from lscd_site.annotation.releases import credit, queries, tables
from lscd_site.annotation.releases.cleaning import explained
from lscd_site.annotation.releases.layout import PARTS, TABLES, table_path

_MARKUP = re.compile(r"[\\`*\[\]<>|#&~]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=^\d)[.)](?= )")


def text(manifest: dict[str, Any], folder: Path) -> str:
    with translation.override("en"):
        body = render_to_string("releases/datasheet.md", _context(manifest, folder))
    header = yaml.safe_dump(_card(manifest), allow_unicode=True, sort_keys=False)
    return f"---\n{header}---\n\n" + re.sub(r"\n{3,}", "\n\n", body).strip() + "\n"


def _card(manifest: dict[str, Any]) -> dict[str, Any]:
    return {
        "pretty_name": " ".join(manifest["title"].split()),
        "license": manifest["options"]["licence"].lower() or "other",
        "configs": [
            {
                "config_name": table,
                "data_files": [{"split": s, "path": table_path(table, s)} for s in splits],
            }
            for table, splits in manifest["rows"].items()
        ],
    }


def _context(manifest: dict[str, Any], folder: Path) -> dict[str, Any]:
    words, changes = (
        [row for part in PARTS for row in tables.read(folder, table, part)]
        for table in ("words", "changes")
    )
    clustered = [word for word in words if word["loss"] is not None]
    written = {
        "licence": credit.licence(manifest),
        "left_out": [(lemma, explained(why)) for lemma, why in manifest["left_out"].items()],
        "incomplete": sorted({row["lemma"] for row in changes if row["incomplete"]}),
        "tied": sorted({row["lemma"] for row in changes if row["tied_binary"]}),
    }
    return (
        _as_text(manifest | written)
        | queries.overview(manifest)
        | {
            "folder": manifest["folder"],
            "bibtex": credit.bibtex(manifest).splitlines(),
            "people": len(set(manifest["annotators"]) - {UNNAMED}),
            "unnamed": UNNAMED in manifest["annotators"],
            "clustered": len(clustered),
            "imported": sum(word["imported"] for word in clustered),
            "optimal": sum(word["optimal"] for word in clustered),
            "tables": {name: TABLES[name] for name in manifest["rows"]},
            "has": {path.name: True for path in folder.iterdir()},
        }
    )


def _as_text(value: Any) -> Any:
    """The same data, with nothing in it that Markdown would take for markup."""
    match value:
        case str():
            lines = (_MARKUP.sub(r"\\\g<0>", line.strip()) for line in value.splitlines())
            return "\n".join(lines)
        case dict():
            return {key: _as_text(item) for key, item in value.items()}
        case list() | tuple():
            return [_as_text(item) for item in value]
    return value
