from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lscd_site.datasets.models import Project
from lscd_site.datasets.projects.actions import SETTINGS


class ProjectForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ["name", "slug", "language"]


class SettingsForm(forms.ModelForm):
    periods = forms.CharField(
        label=_("Periods"),
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text=_("One a line, earliest first. The order decides what is gain and what is loss."),
    )

    class Meta:
        model = Project
        fields = SETTINGS
        widgets = {"description": forms.Textarea({"rows": 3})}

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.initial["periods"] = "\n".join(period.name for period in self.instance.periods.all())

    def clean_periods(self) -> list[str]:
        return [
            name for line in self.cleaned_data["periods"].splitlines() if (name := line.strip())
        ]
