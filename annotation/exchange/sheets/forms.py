from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.models import Study
from lscd_site.annotation.studies.queries import participants
from lscd_site.annotation.work.offline import MAX_ITEMS


class ShareForm(forms.Form):
    annotator = forms.ChoiceField(label=_("Annotator"))
    count = forms.IntegerField(
        label=_("Number of items"),
        required=False,
        min_value=1,
        max_value=MAX_ITEMS,
        help_text=_("Leave it empty for a fair share, or for what is left of the last sheet."),
    )

    def __init__(self, *args: Any, study: Study, for_others: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        if for_others:
            names = participants(study).order_by("username").values_list("username", "username")
            self.fields["annotator"].choices = [("", _("Choose…")), *names]  # type: ignore[attr-defined]
        else:
            del self.fields["annotator"]


class FilledForm(forms.Form):
    file = forms.FileField(label=_("The filled sheet"))
