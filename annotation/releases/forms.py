from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.releases import queries
from lscd_site.annotation.releases.options import LICENCES, SPLIT_BY, Options
from lscd_site.datasets.models import Project
from lscd_site.pages import limit


def _paragraphs(label: Any, help_text: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": 2, "dir": "auto"})
    return forms.CharField(label=label, help_text=help_text, required=False, widget=widget)


class ReleaseForm(forms.Form):
    """It starts as the last release was made."""

    name = forms.CharField(
        label=_("Version"), help_text=_("Such as 1.0.0. Each name is used once.")
    )
    notes = _paragraphs(_("Notes"), _("What the data is for, its limits, and what is new."))
    authors = _paragraphs(
        _("Authors"), _("One on each line: “Family name, Given name”, or an institution.")
    )
    sources = _paragraphs(
        _("Sources"), _("Where the texts and any imported labels come from, and who made them.")
    )
    licence = forms.ChoiceField(
        label=_("Licence"),
        help_text=_("Choose only what the sources’ own terms allow."),
        choices=[("", _("None, or my own terms")), *zip(LICENCES, LICENCES, strict=True)],
        required=False,
    )
    terms = _paragraphs(_("Further terms"), "")
    url = forms.CharField(
        label=_("Address or DOI link"),
        help_text=_("Where you will publish it, if you know."),
        required=False,
    )
    comments = forms.BooleanField(
        label=_("Include annotators’ comments, which may give away who they are"), required=False
    )
    split_by = forms.ChoiceField(
        label=_("How to split"), choices=SPLIT_BY, widget=forms.RadioSelect
    )
    dev = forms.IntegerField(label=_("Dev, in percent"))
    test = forms.IntegerField(label=_("Test, in percent"), help_text=_("The rest is for training."))
    seed = forms.IntegerField(
        label=_("Seed"),
        help_text=_("Keep these settings, and what an earlier release placed stays in its part."),
    )
    min_agreement = forms.FloatField(
        label=_("Lowest agreement (α)"),
        help_text=_("Leaves out words below it, and those whose agreement cannot be measured."),
        required=False,
    )
    max_noise = forms.FloatField(
        label=_("Highest share of noise"),
        help_text=_("From 0 to 1. Noise is usages on which annotators mostly could not decide."),
        required=False,
    )
    without: forms.Field = forms.ModelMultipleChoiceField(
        None,
        label=_("Words to leave out"),
        to_field_name="lemma",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, *, project: Project, **options: Any) -> None:
        last = queries.releases_of(project).first()
        initial = last.manifest["options"] if last else asdict(Options(""))
        fresh = {"name": "" if last else "1.0.0", "url": "", "comments": False}
        super().__init__(
            initial=initial | fresh | {"authors": "\n".join(initial["authors"])}, **options
        )
        limit(self, "without", project.words.all())

    def sections(self) -> list[tuple[Any, list[forms.BoundField]]]:
        starts = {
            "name": "",
            "authors": _("Credit"),
            "split_by": _("Train, dev and test"),
            "min_agreement": _("Cleaning"),
        }
        found: list[tuple[Any, list[forms.BoundField]]] = []
        for field in self:
            if field.name in starts:
                found.append((starts[field.name], []))
            found[-1][1].append(field)
        return found

    def options(self) -> Options:
        data = self.cleaned_data
        authors = [line.strip() for line in data["authors"].splitlines() if line.strip()]
        lists: dict[str, Any] = {"authors": authors, "without": [w.lemma for w in data["without"]]}
        return Options(**data | lists)


class CompareForm(forms.Form):
    old: forms.Field = forms.ModelChoiceField(
        None, label=_("From version"), to_field_name="name", empty_label=None
    )
    new: forms.Field = forms.ModelChoiceField(
        None, label=_("To version"), to_field_name="name", empty_label=None
    )

    def __init__(self, data: Any, *, project: Project) -> None:
        super().__init__(data)
        for name in self.fields:
            limit(self, name, queries.releases_of(project).defer("manifest"))
