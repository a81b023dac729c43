"""Freeze a citable version of a project, and list, download or compare versions."""

import shutil
from argparse import SUPPRESS
from dataclasses import fields
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from lscd_site.annotation.releases import comparison, queries
from lscd_site.annotation.releases.models import Release
from lscd_site.annotation.releases.options import LICENCES, SPLIT_BY, Options
from lscd_site.datasets.access import project_named
from lscd_site.errors import Refusal
from lscd_site.management.base import LscdCommand


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)

        def action(name: str, help: str, *positional: str) -> Any:
            sub = actions.add_parser(name, help=help, description=help, argument_default=SUPPRESS)
            for argument in ("slug", *positional):
                sub.add_argument(argument, metavar=argument.upper())
            return sub.add_argument

        add = action("create", "Freeze the project under a name, such as 1.0.0.", "name")
        add("--out", metavar="DIR", type=Path, help="also copy the zip there")
        add(
            "--author",
            dest="authors",
            action="append",
            metavar="'FAMILY, GIVEN'",
            help="repeat for each",
        )
        add("--licence", choices=LICENCES, help="default: none is granted")
        add("--terms", help="terms beside or in place of the licence")
        add("--sources", help="where the texts and imported labels come from")
        add("--notes", help="what the data is for, its limits, and what is new")
        add("--url", help="where it will be published")
        add("--comments", action="store_true", help="include annotators' comments")
        add("--split-by", choices=SPLIT_BY, help=f"default: {Options.split_by}")
        add("--dev", type=int, metavar="PERCENT", help=f"default: {Options.dev}")
        add("--test", type=int, metavar="PERCENT", help=f"default: {Options.test}")
        add("--seed", type=int, help=f"default: {Options.seed}")
        add("--min-agreement", type=float, metavar="ALPHA", help="leave out words below it")
        add("--max-noise", type=float, metavar="SHARE", help="leave out words above it")
        add("--without", action="append", metavar="LEMMA", help="leave out a word; repeat for each")
        action("list", "List the releases, with their dates and SHA-256 checksums.")
        add = action("download", "Check a release's zip and copy it to a folder.", "name")
        add("--out", metavar="DIR", type=Path, required=True)
        action("compare", "Say which words' gold differs, and why.", "old", "new")

    def handle(self, *, action: str, slug: str, **given: Any) -> None:
        project = project_named(slug)
        if action == "create":
            options = {f.name: given[f.name] for f in fields(Options) if f.name in given}
            self.run_job("release", project.pk, **options)
        elif action == "list":
            for release in queries.releases_of(project):
                self.stdout.write(f"{release}\t{release.created:%Y-%m-%d}\t{release.sha256}")
        elif action == "compare":
            self._compare(*(queries.release_named(project, given[key]) for key in ("old", "new")))
        if "out" in given:
            self._copy(queries.release_named(project, given["name"]), given["out"])

    def _copy(self, release: Release, folder: Path) -> None:
        source, target = queries.verified(release), folder / f"{release.folder}.zip"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
        except OSError as error:
            raise Refusal(f"Cannot write {target}: {error.strerror}.") from error
        self.stdout.write(f"Wrote {target}")

    def _compare(self, old: Release, new: Release) -> None:
        found = comparison.compare(old, new)
        lines = [
            f"Words that differ: {len(found.words):,}. With the same gold: {found.unchanged:,}."
        ]
        lines += [setting.text for setting in found.settings]
        if found.warning:
            lines.append(found.warning)
        for word in found.words:
            lines += ["", f"{word.lemma} ({word.status})"]
            lines += [f"  {difference.text}" for difference in word.gold]
            lines += [f"  Why: {cause.text}" for cause in word.why]
        self.stdout.write("\n".join(lines))
