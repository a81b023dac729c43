"""A project's tabs."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lscd_site.datasets.access import role_in
from lscd_site.datasets.models import Project, Role

register = template.Library()

TABS = [
    ("project", _("Words"), Role.ADJUDICATOR),
    ("senses", _("Senses"), Role.ADJUDICATOR),
    ("studies", _("Studies"), Role.RESEARCHER),
    ("adjudication", _("Adjudication"), Role.ADJUDICATOR),
    ("presence", _("Presence"), Role.ADJUDICATOR),
    ("agreement", _("Agreement"), Role.RESEARCHER),
    ("statistics", _("Statistics"), Role.RESEARCHER),
    ("models", _("Models"), Role.RESEARCHER),
    ("import", _("Import"), Role.RESEARCHER),
    ("export", _("Export"), Role.RESEARCHER),
    ("releases", _("Releases"), Role.RESEARCHER),
    ("jobs", _("Activity"), Role.RESEARCHER),
    ("people", _("People"), Role.ADMIN),
    ("settings", _("Settings"), Role.RESEARCHER),
]


@register.simple_tag(takes_context=True)
def tabs(context: Any, project: Project) -> list[tuple[str, Any, bool]]:
    """Each tab's path and title, and whether the page lies under it."""
    allowed = [(name, title) for name, title, role in TABS if role_in(project) >= role]
    found = {reverse(name, args=[project.slug]): title for name, title in allowed}
    current = max(filter(context["request"].path.startswith, found), key=len, default="")
    return [(path, title, path == current) for path, title in found.items()]
