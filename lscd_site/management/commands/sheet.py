"""Write an annotator's share as a spreadsheet, or read a filled one."""

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from lscd_site.annotation.exchange.sheets import actions
from lscd_site.annotation.models import Study
from lscd_site.annotation.work.offline import MAX_ITEMS
from lscd_site.datasets.access import project_named
from lscd_site.errors import Refusal
from lscd_site.management.base import LscdCommand


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("study", metavar="STUDY", help="its name or number")
        step = parser.add_mutually_exclusive_group(required=True)
        step.add_argument("--out", metavar="FILE", type=Path, help="write an xlsx file")
        step.add_argument("--read", metavar="FILE", type=Path, help="store a filled sheet")
        parser.add_argument("--annotator", metavar="USERNAME", default="", help="with --out")
        parser.add_argument("--count", type=int, help="with --out; default: a fair share")
        parser.add_argument("--preview", action="store_true", help="with --read; store nothing")

    def handle(self, *, slug: str, study: str, out: Path | None, read: Path, **given: Any) -> None:
        found = _study(slug, study)
        try:
            if out:
                self._write(found, out, given["annotator"], given["count"])
            else:
                self._read(found, read, preview=given["preview"])
        except OSError as error:
            raise Refusal(f"{error.filename}: {error.strerror}.") from error

    def _write(self, study: Study, out: Path, annotator: str, count: int | None) -> None:
        if count is not None and not 1 <= count <= MAX_ITEMS:
            raise Refusal(f"A sheet has 1 to {MAX_ITEMS:,} items.")
        if out.exists():
            raise Refusal(f"{out} exists, and may hold answers. Choose another name.")
        out.write_bytes(actions.hand_out(actions.enrolment_named(study, annotator), count)[1])
        self.stdout.write(f"Wrote {out}")

    def _read(self, study: Study, path: Path, *, preview: bool) -> None:
        filled = actions.take_back(study, path.name, path.read_bytes(), None, preview=preview)
        self.stdout.write(
            f"{'This would store' if preview else 'Stored'}, for {filled.enrolment.annotator}: "
            f"{len(filled.new):,} new and {len(filled.corrected):,} corrected. "
            f"Unchanged: {filled.unchanged:,}. Not answered: {filled.empty:,}."
        )
        for change in filled.corrected:
            self.stdout.write(f"Row {change.row}, {change.word}: {change.before} → {change.after}")


def _study(slug: str, name: str) -> Study:
    studies = list(project_named(slug).studies.all())
    if len(found := [s for s in studies if name in (s.name, str(s.pk))]) == 1:
        return found[0]
    known = ", ".join(f"{study.pk} ({study})" for study in studies) or "none yet"
    raise Refusal(f"“{name}” does not name one study. Studies: {known}.")
