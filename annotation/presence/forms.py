from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.models.judgments import MAX_COMMENT
from lscd_site.annotation.presence.desk import MAX_SEARCH
from lscd_site.annotation.presence.models import PresenceTask
from lscd_site.annotation.studies.queries import candidates
from lscd_site.datasets.models import Project, Sense
from lscd_site.pages import limit


class TaskForm(forms.ModelForm):
    class Meta:
        model = PresenceTask
        fields = ["words", "people", "per_sheet", "show_periods", "open"]
        widgets = dict.fromkeys(["words", "people"], forms.CheckboxSelectMultiple)
        labels = {"words": _("Words"), "people": _("Annotators")}
        help_texts = {
            "words": _("Tick none to use every word that has senses."),
            "people": _("Tick none to let every member with the role of annotator take part."),
            "show_periods": _("Knowing the period can make a sense seem more or less likely."),
        }

    def __init__(self, *, project: Project, **options: Any) -> None:
        super().__init__(**options)
        limit(self, "words", project.words.filter(pk__in=Sense.objects.values("word")))
        limit(self, "people", candidates(project))
        self.fields["words"].required = self.fields["people"].required = False


def _id(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(min_value=0, max_value=2**63 - 1, **options)


class SearchForm(forms.Form):
    q = forms.CharField(max_length=MAX_SEARCH, required=False)
    found = _id(required=False)


class StepForm(forms.Form):
    """A button on a sheet. The two that are about an instance name a `usage`."""

    ANSWERS = {"present": True, "absent": False, "open": None}

    step = forms.ChoiceField(choices={s: s for s in (*ANSWERS, "note", "collect", "drop")})
    sense = _id()
    usage = _id(required=False)
    seen = _id(required=False)
    comment = forms.CharField(max_length=MAX_COMMENT, required=False)
