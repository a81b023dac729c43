from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from lscd_site.datasets.models import Role
from lscd_site.datasets.people.actions import DEFAULT_DAYS


class InvitationForm(forms.Form):
    role = forms.TypedChoiceField(label=_("Role"), choices=Role, coerce=int)
    days = forms.IntegerField(label=_("Valid for days"), initial=DEFAULT_DAYS)
    email = forms.EmailField(label=_("Mail the link to"), required=False)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        if not settings.MAILERS:
            del self.fields["email"]


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role, coerce=int)
