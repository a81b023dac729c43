from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver

from lscd_site.annotation.inventory import relabelling
from lscd_site.annotation.kinds.fates import Fates
from lscd_site.annotation.models import Decision, Judgment, Task


@receiver(post_save, sender=Judgment)
@receiver(post_save, sender=Decision)
def ask_again_if_late(instance: Judgment | Decision, **_: Any) -> None:
    """An answer that was under way when its sense was retired is kept, and asked again."""
    if instance.task == Task.SENSES and Fates.of([instance]).retired(instance):
        transaction.on_commit(partial(relabelling.send_back, instance.word), robust=True)
