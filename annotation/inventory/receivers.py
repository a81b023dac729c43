from dataclasses import dataclass
from typing import Any

from django.db import connection, transaction
from django.db.models.signals import post_save
from django.dispatch import receiver

from lscd_site.annotation.kinds.fates import Fates
from lscd_site.annotation.models import Decision, Judgment, Task
from lscd_site.datasets.models import Word


@dataclass(frozen=True)
class _SendBack:
    word_id: int

    def __call__(self) -> None:
        from lscd_site.annotation.inventory import relabelling  # Loads numpy: not at start-up.

        relabelling.send_back(Word.objects.get(pk=self.word_id))


@receiver(post_save, sender=Judgment)
@receiver(post_save, sender=Decision)
def ask_again_if_late(instance: Judgment | Decision, **signal: Any) -> None:
    """An answer that was under way when its sense was retired is kept, and asked again."""
    if instance.task == Task.SENSES and Fates.of([instance]).retired(instance):
        task = _SendBack(instance.word_id)
        # One pass serves the word, however many such answers arrive together.
        if all(task != waiting for _, waiting, *_ in connection.run_on_commit):
            transaction.on_commit(task, robust=True)
