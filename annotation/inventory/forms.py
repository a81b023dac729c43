from typing import Any

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.inventory import sources
from lscd_site.annotation.inventory.actions import FIELDS
from lscd_site.annotation.inventory.models import CATEGORIES, REGISTERS
from lscd_site.annotation.models.judgments import MAX_COMMENT
from lscd_site.datasets.models import Word


def _lines(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "dir": "auto"})


class GlossForm(forms.Form):
    gloss = forms.CharField(label=_("Gloss"), max_length=FIELDS["gloss"], widget=_lines(2))


class SenseForm(GlossForm):
    key = forms.CharField(
        label=_("Short name"),
        required=False,
        max_length=FIELDS["key"],
        help_text=_("It stands for the sense in tables and exported files."),
    )
    examples = forms.CharField(
        label=_("Examples"),
        required=False,
        max_length=FIELDS["examples"],
        widget=_lines(3),
        help_text=_("One to a line. Annotators see the first."),
    )
    register = forms.ChoiceField(label=_("Register"), required=False)
    category = forms.ChoiceField(label=_("Category"), required=False)
    reason = forms.CharField(
        label=_("Reason for the change"), required=False, max_length=MAX_COMMENT
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        usual = {"register": {"": _("Not stated")} | REGISTERS}
        usual["category"] = {"": _("An ordinary sense")} | CATEGORIES
        for name, choices in usual.items():
            own = self.initial[name]  # A file may have brought another value.
            self.fields[name].choices = choices | {own: choices.get(own, own)}  # type: ignore[attr-defined]


class SourceForm(forms.Form):
    kind = forms.ChoiceField(label=_("Kind"), choices=sources.Kind, initial=sources.Kind.DICTIONARY)
    name = forms.CharField(
        label=_("Source"),
        required=False,
        max_length=200,
        validators=[
            RegexValidator(r"[;|]", _("Give each source its own line."), inverse_match=True)
        ],
    )
    date = forms.CharField(
        label=_("Date"),
        required=False,
        max_length=100,
        validators=[RegexValidator(r"[;|()]", _("Leave out ; | ( and )."), inverse_match=True)],
    )

    def clean(self) -> None:
        if self.cleaned_data.get("date") and self.cleaned_data.get("name") == "":
            self.add_error("name", _("Name the source, or remove its date."))


SourcesForm = forms.formset_factory(SourceForm, extra=3, max_num=100, validate_max=True)


class ChangeForm(forms.Form):
    into = forms.TypedChoiceField(label=_("Sense to keep"), coerce=int, widget=forms.RadioSelect)
    parts = forms.CharField(
        label=_("Glosses of the new senses"), help_text=_("One to a line."), widget=_lines(4)
    )
    reason = forms.CharField(
        label=_("Reason"), max_length=MAX_COMMENT, help_text=_("It is kept in the word’s history.")
    )

    def clean_parts(self) -> list[str]:
        return self.cleaned_data["parts"].splitlines()


class WordnetForm(forms.Form):
    file = forms.FileField(label=_("Wordnet"), help_text=_("A .xml, .xml.gz or .xml.xz file."))
    words = forms.ModelMultipleChoiceField(
        Word.objects.none(),
        label=_("Words"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Tick none for all."),
    )
