"""Show and edit a project's sense inventories."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from lscd_site.annotation.inventory import actions, queries
from lscd_site.datasets.access import project_named
from lscd_site.datasets.models import Project, Sense, Word
from lscd_site.errors import Refusal
from lscd_site.management.base import LscdCommand

HELP = {
    "list": "show senses, proposals, similar glosses and failures of the admission rule",
    "history": "show a word's edits",
    "wordnet": "add senses from a wordnet in the WN-LMF format",
    "add": "add a sense",
    "edit": "rename or describe a sense, or accept a proposal",
    "merge": "merge senses or proposals into a sense; their labels follow",
    "split": "replace a sense by several; its usages are labelled again",
    "retire": "retire senses or reject proposals; their usages are labelled again",
    "restore": "undo the merging or retirement of senses",
}


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        verbs = parser.add_subparsers(dest="verb", metavar="ACTION", required=True)
        for verb, text in HELP.items():
            sub = verbs.add_parser(verb, help=text, description=text)
            if verb == "wordnet":
                sub.add_argument("path", type=Path)
            many = verb in ("list", "wordnet")
            sub.add_argument("lemmas", metavar="WORD", nargs="*" if many else 1)
            if verb in ("edit", *actions.CHANGES):
                one = verb in ("edit", "split")
                sub.add_argument("keys", metavar="SENSE", nargs=1 if one else "+")
            if verb in ("add", "edit", *actions.CHANGES):
                sub.add_argument("--reason", default="", help="kept in the history")
            for field in actions.FIELDS if verb in ("add", "edit") else ():
                sub.add_argument(f"--{field}")
            if verb in actions.CHANGES:
                sub.add_argument("--preview", action="store_true", help="change nothing")
        verbs.choices["merge"].add_argument("--into", metavar="SENSE", required=True)
        verbs.choices["split"].add_argument("--parts", metavar="GLOSS", nargs="+", required=True)

    def handle(self, *, slug: str, verb: str, lemmas: list[str], **options: Any) -> None:
        project = project_named(slug)
        words = [_word(project, lemma) for lemma in lemmas]
        if verb == "list":
            for word in words or project.words.all():
                self.show(queries.Inventory(project, word))
        elif verb == "history":
            self.history(words[0])
        elif verb == "wordnet":
            if not (path := options["path"]).is_file():
                raise Refusal(f"{path}: there is no such file.")
            ids = [word.pk for word in words]
            self.run_job("wordnet", project.pk, path=str(path.absolute()), words=ids)
        elif verb in actions.CHANGES:
            self.change(words[0], verb, options)
        else:
            fields = {name: options[name] for name in actions.FIELDS if options[name] is not None}
            if verb == "add":
                sense = actions.add(words[0], None, options["reason"], **fields)
            else:
                sense = _sense(words[0], options["keys"][0])
                sense = actions.edit(sense, None, options["reason"], **fields)
            self.stdout.write(f"Saved {sense}")

    def change(self, word: Word, action: str, options: dict[str, Any]) -> None:
        plan: dict[str, Any] = {
            "action": action,
            "senses": [_sense(word, key).pk for key in options["keys"]],
            "into": _sense(word, options["into"]).pk if "into" in options else None,
            "parts": options.get("parts", ()),
        }
        impact = asdict(actions.preview(word, **plan).impact)
        self.stdout.write("Concerns " + ", ".join(f"{name}: {n:,}" for name, n in impact.items()))
        if not options["preview"]:
            done = actions.change(word, None, options["reason"], **plan)
            self.stdout.write(f"{done.get_action_display()}.")
            if done.study:
                self.stdout.write(f"The study “{done.study}” asks about the usages again.")

    def show(self, inventory: queries.Inventory) -> None:
        lines = [inventory.word.lemma]
        for entry in inventory.entries:
            lines.append(f"  {entry.sense} (uses: {entry.uses:,})")
            lines += [f"    Not admitted: {objection}" for objection in entry.objections]
        lines += [f"  {each.sense}" for each in inventory.proposals]
        lines += [f"  Worded alike: {a.key} and {b.key}" for a, b in inventory.alike]
        self.stdout.write("\n".join(lines))

    def history(self, word: Word) -> None:
        for step in queries.history(word):
            sides = (
                ", ".join(s["key"] or s["gloss"] for s in side)
                for side in (step.before, step.after)
            )
            what = f"{step.get_action_display()}\t{' → '.join(filter(None, sides))}"
            self.stdout.write(f"{step.created:%Y-%m-%d %H:%M}\t{what}\t{step.reason}")


def _word(project: Project, lemma: str) -> Word:
    if word := project.words.filter(lemma=lemma).first():
        return word
    raise Refusal(f"The project has no word “{lemma}”.")


def _sense(word: Word, key: str) -> Sense:
    if sense := Sense.ever.filter(word=word, key=key).first():
        return sense
    known = ", ".join(word.senses.values_list("key", flat=True)) or "none yet"
    raise Refusal(f"“{word}” has no sense “{key}”. Its senses: {known}.")
