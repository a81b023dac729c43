from typing import Any

from django.db.models.signals import pre_delete
from django.dispatch import receiver

from lscd_site.accounts.models import User
from lscd_site.annotation.models import Enrolment


@receiver(pre_delete, sender=User)
def forget_participant(instance: User, **_: Any) -> None:
    """A removed account leaves nothing but a pseudonym."""
    Enrolment.objects.filter(annotator__user=instance).update(participant="", submission="")
