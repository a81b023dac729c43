from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.inventory import actions
from lscd_site.datasets.activity.links import page_of_project
from lscd_site.datasets.models import Word
from lscd_site.jobs.registry import job
from lscd_site.jobs.runner import Attempt
from lscd_site.jobs.uploads import consuming

MAX_NAMED = 30


@job("wordnet", _("Import from a wordnet"), link=page_of_project("senses"))
def import_wordnet(
    attempt: Attempt, path: str, words: list[int], upload: str = ""
) -> dict[str, Any]:
    """`path` is absolute, or lies in the stored folder `upload`. No `words` means all."""
    with consuming(upload):
        return {"summary": _import(attempt, Path(settings.MEDIA_ROOT, path), words)}


def _import(attempt: Attempt, path: Path, ids: list[int]) -> list[str]:
    from lscd_site.annotation.inventory import wordnet

    everything = Word.objects.filter(project=attempt.job.project_id)
    words = list(everything.filter(pk__in=ids) if ids else everything)
    attempt.progress("Reading the wordnet")
    found = wordnet.read(path, words)
    with attempt.publishing():
        added = [
            actions.add_new(word, attempt.job.user, f"From {path.name}", found[word])
            for word in sorted(found, key=lambda word: word.pk)
        ]
    total, changed = sum(added), sum(map(bool, added))
    summary = [
        f"Added {total:,} sense{'s' * (total != 1)} to {changed:,} word{'s' * (changed != 1)}."
    ]
    if missing := [word.lemma for word in words if not found.get(word)]:
        more = f" and {len(missing) - MAX_NAMED:,} more" if len(missing) > MAX_NAMED else ""
        summary.append(f"The wordnet defines no sense of {', '.join(missing[:MAX_NAMED])}{more}.")
    return summary
