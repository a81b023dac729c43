"""An import: all or nothing, with every problem reported, and harmless to repeat."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lscd_site.annotation.exchange import preview as previews
from lscd_site.annotation.exchange.columns import ColumnMap
from lscd_site.annotation.exchange.formats import readers_for
from lscd_site.annotation.exchange.loader import Loader
from lscd_site.annotation.exchange.problems import Problem, Where
from lscd_site.annotation.exchange.readers import Stage
from lscd_site.annotation.exchange.recognition import Found, recognise
from lscd_site.annotation.exchange.sources import sources
from lscd_site.datasets.models import Project
from lscd_site.datasets.staging import staging
from lscd_site.jobs.runner import Attempt


def import_path(
    attempt: Attempt,
    project: Project,
    path: Path,
    format: str | None = None,
    columns: Mapping[str, str] | None = None,
    *,
    preview: bool = False,
    within: str = "",
) -> dict[str, Any]:
    """Import a file, folder or zip. The result's `summary` says what was added.

    A preview does all the work and keeps none of it. Its result also has the `tables` as they
    were read, and lists the `problems` instead of refusing.
    """
    mapping = ColumnMap(columns or {})
    with sources(path, within) as files, staging(attempt, project) as batch:
        loader = Loader(attempt, project, batch, {file.path for file in files})
        problems = loader.problems
        found = list(recognise(files, readers_for(format), mapping, problems, attempt.progress))
        skipped = [(Where(each.table.name), each.lacks) for each in found if not each.reader]
        for name in mapping.unused([each.names for each in found]):
            problems.add(Where(path.name), f"no table has a column “{name}”")
        if len(skipped) == len(found) and not problems.count:
            for where, cause in skipped or [(Where(path.name), "there is no table to import")]:
                problems.add(where, cause)
        _load(loader, found)
        if not loader.rows_read and not problems.count:
            problems.add(Where(path.name), "there are no rows under the header")
        if not preview:
            problems.refuse_if_any()
        summary = [] if problems.count else loader.publish(rehearse=preview) + _skips(skipped)
        details = {"problems": problems.lines(), "tables": previews.of(found)} if preview else {}
        return {"summary": summary, **details}


def _load(loader: Loader, found: list[Found]) -> None:
    plan = sorted(((f.reader, f.table) for f in found if f.reader), key=lambda step: step[0].stage)
    for done, (reader, table) in enumerate(plan):
        if loader.problems.whole_files and reader.stage > Stage.USAGES:
            return  # Rows that refer to an unreadable file would bury that one problem.
        loader.position = done, len(plan)
        try:
            reader.load(loader, table)
        except Problem as problem:
            loader.problems.add(Where(table.name), problem)
        if done + 1 < len(plan) and plan[done + 1][0].stage != reader.stage:
            loader.flush()
    loader.finish()


def _skips(skipped: list[tuple[Where, str]]) -> list[str]:
    more = [f"Skipped {len(skipped) - 20:,} more tables."] if len(skipped) > 20 else []
    return [f"Skipped {where}: {cause}." for where, cause in skipped[:20]] + more
