"""A release's licence and citation."""

import re
from typing import Any

import yaml

from lscd_site.annotation.releases.options import LICENCES

_TEX = {char: f"\\{char}" for char in "&%$#_"} | {
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}


def licence(manifest: dict[str, Any]) -> str:
    options = manifest["options"]
    if name := options["licence"]:
        grant = f"This dataset is licensed under {name}: {LICENCES[name]}"
    else:
        grant = (
            ""
            if options["terms"]
            else "No licence is granted. Ask the authors before you use or share this dataset."
        )
    return "\n\n".join(filter(None, [grant, options["terms"]])) + "\n"


def cff(manifest: dict[str, Any]) -> str:
    """Citation File Format, which GitHub and Zenodo read."""
    options = manifest["options"]
    fields = {
        "cff-version": "1.2.0",
        "message": "If you use this dataset, please cite it as below.",
        "type": "dataset",
        "title": manifest["title"],
        "version": options["name"],
        "date-released": manifest["created"][:10],
        "authors": [_author(name) for name in options["authors"]] or [{"name": manifest["title"]}],
        "license": options["licence"],
        "url": options["url"],
    }
    return yaml.safe_dump(
        {k: v for k, v in fields.items() if v}, allow_unicode=True, sort_keys=False
    )


def bibtex(manifest: dict[str, Any]) -> str:
    options = manifest["options"]
    # Braces keep BibTeX from taking an institution's name apart.
    authors = [_tex(a) if is_person(a) else f"{{{_tex(a)}}}" for a in options["authors"]]
    fields = {
        "author": " and ".join(authors),
        "title": f"{{{_tex(manifest['title'])}}}",
        "year": manifest["created"][:4],
        "note": f"Dataset, version {_tex(options['name'])}",
        "url": re.sub(r"[{}\\]", lambda match: f"%{ord(match[0]):02X}", options["url"]),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@misc{{{manifest['folder']},\n{lines}}}\n"


def is_person(author: str) -> bool:
    """A person is written “Family, Given”; anything else is an institution."""
    return bool(re.fullmatch(r"[^,]+,[^,]+", author))


def _author(name: str) -> dict[str, str]:
    if not is_person(name):
        return {"name": name}
    return dict(zip(("family-names", "given-names"), map(str.strip, name.split(",")), strict=True))


def _tex(text: str) -> str:
    return "".join(_TEX.get(char, char) for char in " ".join(text.split()))
