from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from lscd_site.annotation.models import Item
from lscd_site.annotation.work import returns
from lscd_site.datasets.models import Sense, Usage
from lscd_site.datasets.models.usages import exclusion_changed


@receiver(exclusion_changed)
def follow_exclusion(usage: Usage, **_: Any) -> None:
    """A usage that was left out is not asked about."""
    items = Item.objects.filter(Q(usage=usage) | Q(other=usage))
    if usage.excluded:
        returns.withdraw(items)
    else:
        in_use = Sense.objects.filter(word=usage.word_id)
        returns.restore(items.filter(Q(sense=None) | Q(sense__in=in_use)))
