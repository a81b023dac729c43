"""Croissant 1.0 metadata: the tables, their columns and their types, for catalogues and loaders."""

from typing import Any

from lscd_site.annotation.releases import credit
from lscd_site.annotation.releases.layout import TABLES, table_path
from lscd_site.annotation.releases.options import LICENCES

_TYPES = {"string": "sc:Text", "int64": "sc:Integer", "float64": "sc:Float"}
_TERMS = """
    citeAs column equivalentProperty extract field fileObject fileProperty fileSet format includes
    isLiveDataset jsonPath key md5 parentField path recordSet references regex repeated replace
    samplingRate separator source subField transform
"""
CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
} | {term: f"cr:{term}" for term in _TERMS.split()}


def metadata(manifest: dict[str, Any]) -> dict[str, Any]:
    options = manifest["options"]
    fields = {
        "@context": CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": manifest["folder"],
        "description": manifest["description"] or manifest["title"],
        "version": options["name"],
        "datePublished": manifest["created"][:10],
        "inLanguage": manifest["language"],
        "url": options["url"],
        "license": LICENCES.get(options["licence"]) or credit.licence(manifest).strip(),
        "citeAs": credit.bibtex(manifest),
        "creator": [
            {"@type": "sc:Person" if credit.is_person(name) else "sc:Organization", "name": name}
            for name in options["authors"]
        ],
        "distribution": [_files(table) for table in manifest["rows"]],
        "recordSet": [_records(table) for table in manifest["rows"]],
    }
    return {name: value for name, value in fields.items() if value}


def _files(table: str) -> dict[str, Any]:
    return {
        "@type": "cr:FileSet",
        "@id": f"{table}-files",
        "name": f"{table}-files",
        "encodingFormat": "application/x-parquet",
        "includes": table_path(table, "*"),
    }


def _records(table: str) -> dict[str, Any]:
    return {
        "@type": "cr:RecordSet",
        "@id": table,
        "name": table,
        "description": TABLES[table].description,
        "field": [
            {
                "@type": "cr:Field",
                "@id": f"{table}/{name}",
                "name": name,
                "description": column.description,
                "dataType": _TYPES[column.type],
                "source": {"fileSet": {"@id": f"{table}-files"}, "extract": {"column": name}},
            }
            for name, column in TABLES[table].columns.items()
        ],
    }
