from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.kinds import KINDS

MAX_TEXT = 5000


def _text(label: Any, **options: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": 2, "dir": "auto"})
    return forms.CharField(label=label, max_length=MAX_TEXT, widget=widget, **options)


class ConsentForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)


class PracticeForm(forms.Form):
    attempt = forms.IntegerField()
    example = forms.IntegerField()
    label = forms.IntegerField()


class ExampleForm(forms.Form):
    lemma = forms.CharField(label=_("Word"), max_length=200)
    first = _text(_("Passage"), help_text=_("Put the word between asterisks: *word*."))
    second = _text(_("Second passage"))
    gloss = _text(_("Sense to rate"))
    options = _text(_("Senses to choose from"), help_text=_("One to a line."))
    label = forms.IntegerField(label=_("Number of the right sense"), min_value=0, initial=1)
    explanation = _text(_("Explanation"), required=False, help_text=_("Shown after the answer."))

    def __init__(self, *, task: str, **options: Any) -> None:
        super().__init__(**options)
        kind = KINDS[task]
        for asks, field in {"pair": "second", "sense": "gloss", "usage": "options"}.items():
            if kind.asks != asks:
                del self.fields[field]
        if kind.graded:
            scale = [(option.label, f"{option.key} {option.text}") for option in kind.options(0)]
            self.fields["label"] = forms.TypedChoiceField(
                label=_("Right answer"), choices=scale, coerce=int
            )

    def example(self) -> dict[str, Any]:
        data = dict(self.cleaned_data)
        texts = [data.pop(name) for name in ("first", "second") if name in data]
        options = [line.strip() for line in data.get("options", "").splitlines() if line.strip()]
        return data | {"texts": texts, "options": options}
