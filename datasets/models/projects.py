from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class Project(models.Model):
    name = models.CharField(_("name"), max_length=200)
    slug = models.SlugField(
        _("short name"),
        unique=True,
        max_length=100,
        help_text=_("Used in links and commands: letters, digits, - and _."),
    )
    description = models.TextField(_("description"), blank=True)
    language = models.SlugField(
        _("language"),
        max_length=20,
        blank=True,
        db_index=False,
        help_text=_("The code of the usages’ language, such as en, no or sl."),
    )
    threshold = models.FloatField(
        _("same-sense threshold"),
        default=2.5,
        validators=[MinValueValidator(1), MaxValueValidator(4)],
        help_text=_("Pairs judged at least this related pull their usages into one cluster."),
    )
    rare = models.PositiveSmallIntegerField(
        _("absent up to (k)"),
        null=True,
        blank=True,
        help_text=_(
            "A cluster with at most k usages in a period is absent from it. "
            "Leave empty for 1 to 3, by the number of usages."
        ),
    )
    frequent = models.PositiveSmallIntegerField(
        _("established from (n)"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text=_(
            "A cluster with at least n usages in a period is established. "
            "Leave empty for 3 to 5, by the number of usages."
        ),
    )
    min_instances = models.PositiveSmallIntegerField(
        _("instances that attest a sense"),
        default=5,
        validators=[MinValueValidator(1)],
        help_text=_("A sense is present in a period when at least this many usages have it."),
    )
    include_models = models.BooleanField(
        _("count models as annotators"),
        default=False,
        help_text=_("Labels given by models then enter gold and agreement, marked as such."),
    )
    recluster = models.BooleanField(default=False)
    """Whether imported clusters are set aside."""
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.slug])
