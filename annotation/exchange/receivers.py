from typing import Any

from django.dispatch import receiver

from lscd_site.annotation.exchange.actions import remove_old_uploads
from lscd_site.jobs.sweeper import tick


@receiver(tick)
def sweep_uploads(**_: Any) -> None:
    remove_old_uploads()
