from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.adjudication import queries
from lscd_site.annotation.adjudication.models import Act, Effect, Rules
from lscd_site.annotation.models import Task
from lscd_site.annotation.models.judgments import MAX_COMMENT
from lscd_site.datasets.models import Project

TASKS = [(Task.PAIRS, _("Pairs")), (Task.SENSES, _("Senses"))]
SHOW = [
    ("majority", _("With a majority")),
    ("split", _("Without a majority")),
    ("overtaken", _("New since a decision")),
]
FIXES = [(kind.value, kind.label) for kind in Act.FIXES]


class FilterForm(forms.Form):
    word = forms.IntegerField(label=_("Word"), required=False, widget=forms.Select)
    effect = forms.TypedChoiceField(
        label=_("Effect"), required=False, coerce=int, choices=[("", _("Any")), *Effect.choices]
    )
    show = forms.ChoiceField(label=_("Answers"), required=False, choices=[("", _("Any")), *SHOW])
    task = forms.ChoiceField(label=_("Task"), required=False, choices=[("", _("Any")), *TASKS])

    def offer_words(self, project: Project) -> None:
        self.fields["word"].widget.choices = [
            ("", _("Any")),
            *((pk, f"{lemma} ({n:,})") for pk, lemma, n in queries.words_waiting(project)),
        ]

    @property
    def chosen(self) -> dict[str, Any]:
        """A filter that makes no sense is ignored."""
        self.is_valid()
        return self.cleaned_data


class DecisionForm(forms.Form):
    labels = forms.TypedMultipleChoiceField(
        coerce=int, error_messages={"required": _("Choose the answer that you decide on.")}
    )
    reason = forms.CharField(label=_("Reason"), required=False, max_length=MAX_COMMENT)
    seen = forms.IntegerField(min_value=0)
    standing = forms.IntegerField(min_value=0)

    def __init__(self, case: queries.Case, **options: Any) -> None:
        super().__init__(**options)
        self.fields["labels"].choices = [(o.label, o.text) for o in case.options]  # type: ignore[attr-defined]


class SettleForm(forms.Form):
    action = forms.ChoiceField(choices=FIXES)
    target = forms.CharField(required=False, max_length=200)
    reason = forms.CharField(label=_("Reason"), required=False, max_length=MAX_COMMENT)


class RulesForm(forms.ModelForm):
    class Meta:
        model = Rules
        fields = ["pairs", "undecided", "outvoted", "blind"]
        widgets = {"pairs": forms.RadioSelect}
