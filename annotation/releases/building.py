"""Writes a release's files, all from one instant of the project."""

import json
from collections import Counter, defaultdict
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from lscd_site.annotation.exchange.formats import FORMATS
from lscd_site.annotation.gold import agreement
from lscd_site.annotation.gold.queries import named_agreement
from lscd_site.annotation.gold.refresh import refresh
from lscd_site.annotation.models import Depth, Pin
from lscd_site.annotation.presence.cells import cells_of
from lscd_site.annotation.presence.queries import agreement_of
from lscd_site.annotation.releases import (
    cleaning,
    credit,
    croissant,
    datasheet,
    layout,
    rows,
    shared_tasks,
    splitting,
)
from lscd_site.annotation.releases.frozen import Frozen, one_instant, remove_comments
from lscd_site.annotation.releases.options import Options
from lscd_site.annotation.releases.profiles import profile
from lscd_site.annotation.releases.tables import Tables
from lscd_site.annotation.studies.queries import guidelines
from lscd_site.datasets.models import Project
from lscd_site.datasets.projects.actions import GOLD_SETTINGS
from lscd_site.errors import Refusal
from lscd_site.jobs.runner import Attempt

type Manifest = dict[str, Any]

STUDY_FIELDS = (
    *("name", "task", "design", "size", "seed", "per_item"),
    *("consent", "warning", "pass_mark", "check_every", "repeat_every"),
)


def build(attempt: Attempt, project: Project, options: Options, folder: Path) -> Manifest:
    refresh(attempt, project)
    refresh(attempt, project, Depth.CHECKED)
    with one_instant():
        project.refresh_from_db()
        frozen = Frozen(attempt, project, folder)
        manifest = _heading(frozen, options)
        splits = _select(frozen, options, manifest)
        profiles = _write_tables(frozen, splits, manifest)
        if "senses" not in manifest["rows"] or manifest["labels"].keys() - {"senses", "presence"}:
            FORMATS["wug"].write(frozen.part("wug", "Writing usage graphs"))
        if "senses" in manifest["rows"]:
            FORMATS["senses"].write(frozen.part("senses", "Writing senses"))
        manifest["studies"] = _write_guidelines(frozen)
    attempt.progress("Describing the release")
    if not options.comments:
        remove_comments(folder)
    shared_tasks.write_semeval(folder)
    manifest["wic"] = shared_tasks.write_wic(folder)
    files = {
        layout.MANIFEST: _json(manifest),
        layout.PROFILES: json.dumps(profiles, ensure_ascii=False),
        layout.DATASHEET: datasheet.text(manifest, folder),
        "croissant.json": _json(croissant.metadata(manifest)),
        "LICENSE.txt": credit.licence(manifest),
        "CITATION.cff": credit.cff(manifest),
        layout.BIBTEX: credit.bibtex(manifest),
    }
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return manifest


def _heading(frozen: Frozen, options: Options) -> Manifest:
    project = frozen.project
    return {
        "format": layout.FORMAT,
        "format_version": layout.VERSION,
        "software": f"LSCD Workbench {version('lscd-workbench')}",
        "folder": f"{project.slug}-{options.name}",
        "title": project.name,
        "description": project.description,
        "language": project.language,
        "created": timezone.now().isoformat(timespec="seconds"),
        "options": asdict(options),
        "settings": {name: getattr(project, name) for name in (*GOLD_SETTINGS, "recluster")},
        "periods": [period.name for period in frozen.periods],
    }


def _select(frozen: Frozen, options: Options, manifest: Manifest) -> splitting.Splits:
    """Apply the cleaning filters, and split what remains."""
    frozen.step = "Choosing words and splits"
    members: list[splitting.Member] = []
    lemmas, left_out = [], {}
    for evidence, gold in frozen.words():
        word = evidence.word
        if reason := cleaning.reason_to_leave_out(options, word.lemma, gold):
            frozen.left_out.add(word.pk)
            left_out[word.lemma] = reason
        else:
            lemmas.append(word.lemma)
            members += map(splitting.Member.of, rows.usages(frozen, evidence, gold))
    if not lemmas:
        raise Refusal(_("No word passes the cleaning filters. Loosen them, or leave them empty."))
    earlier = splitting.predecessors(frozen.project, options)
    manifest |= {"left_out": left_out, "splits_continue": earlier[0].name if earlier else None}
    return splitting.split(options, lemmas, members, earlier)


def _write_tables(frozen: Frozen, splits: splitting.Splits, manifest: Manifest) -> dict[str, Any]:
    """Adds what it counts to the manifest, and returns the words' profiles."""
    frozen.step = "Writing tables"
    profiles, tallies = {}, []
    marks: list[Any] = []
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    with Tables(frozen.folder) as tables:
        for evidence, gold in frozen.words():
            lemma, found = evidence.word.lemma, rows.of_word(frozen, evidence, gold)
            for table, part in found.items():
                about = [name for name in layout.TABLES[table].columns if "identifier" in name]
                for row in part:
                    row["lemma"], row["split"] = lemma, splits.of(lemma, *map(row.get, about))
                    tables.add(table, row)
            for row in found["judgments"]:
                labels[row["task"]][_source(row)] += 1
            pins = Pin.objects.filter(word=evidence.word)
            pinned = pins.values_list("usage__identifier", "other__identifier", "together")
            profiles[lemma] = profile(found, list(pinned))
            tallies.append(gold.tallies)
            marks += (mark for mark in evidence.marks if not mark.decision)
        manifest["rows"] = tables.finish()
    annotators = sorted(frozen.annotators[pk] for pk in frozen.mentioned)
    manifest |= {
        "labels": {task: dict(counts) for task, counts in labels.items()},
        "annotators": [name for name, is_model in annotators if not is_model],
        "models": [name for name, is_model in annotators if is_model],
        "agreement": named_agreement(frozen.names, agreement.figures(tallies)),
    }
    if marks:
        manifest["agreement"]["presence"] = agreement_of(frozen.names, cells_of(marks))
    return profiles


def _source(label: dict[str, Any]) -> str:
    return "model" if label["by_model"] else "decision" if label["decision"] else "person"


def _write_guidelines(frozen: Frozen) -> list[dict[str, Any]]:
    studies = []
    for number, (study, text) in enumerate(guidelines(frozen.project), 1):
        path = frozen.folder / "guidelines" / f"study-{number}.md"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
        design = {name: getattr(study, name) for name in STUDY_FIELDS}
        studies.append(design | {"guidelines": f"guidelines/{path.name}"})
    return studies


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2, allow_nan=False) + "\n"
