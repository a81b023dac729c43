from django import forms
from django.utils.translation import gettext_lazy as _

from lscd_site.datasets.models import Role


class InvitationForm(forms.Form):
    role = forms.TypedChoiceField(label=_("Role"), choices=Role, coerce=int)
    days = forms.IntegerField(label=_("Valid for days"), initial=14, min_value=1, max_value=365)


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role, coerce=int)
