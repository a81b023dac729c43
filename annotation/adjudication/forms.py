from django import forms
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.models.judgments import MAX_COMMENT


class DecisionForm(forms.Form):
    label = forms.IntegerField(
        error_messages={"required": _("Choose the label that you decide on.")}
    )
    reason = forms.CharField(label=_("Reason"), required=False, max_length=MAX_COMMENT)
    seen = forms.IntegerField(min_value=0)
