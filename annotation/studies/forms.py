from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.exchange.models import ListedPair
from lscd_site.annotation.models import Study, Task
from lscd_site.annotation.studies import lists, queries
from lscd_site.annotation.studies.actions import DESIGN, SETTINGS
from lscd_site.annotation.studies.designs import DESIGNS, IMPORTED, LIST
from lscd_site.datasets.models import Project
from lscd_site.pages import limit

FOLDS = [
    (_("Words and annotators"), ["words", "annotators", "fixed", "overlap", "mixed", "seed"]),
    (_("Guidelines, tutorial and pilot"), ["guidelines", "pass_mark", "tries", "pilot"]),
    (_("Consent and content warning"), ["warning", "consent"]),
    (_("Attention checks and repeats"), ["check_every", "repeat_every"]),
    (_("Quota and crowd workers"), ["quota", "completion_code", "screening_code", "places"]),
]
TEXTS = {
    name: forms.Textarea({"rows": rows, "dir": "auto"})
    for name, rows in {"guidelines": 10, "warning": 2, "consent": 6}.items()
}


def _ticks(label: Any, **options: Any) -> forms.ModelMultipleChoiceField:
    return forms.ModelMultipleChoiceField(
        None, label=label, widget=forms.CheckboxSelectMultiple, **options
    )


class DesignSelect(forms.RadioSelect):
    """Tells the page's script which tasks a design suits, and what else it asks for."""

    def create_option(self, name: str, value: Any, *rest: Any, **options: Any) -> dict[str, Any]:
        option, design = super().create_option(name, value, *rest, **options), DESIGNS[value]
        option["attrs"]["data-tasks"] = " ".join(design.tasks)
        option["attrs"]["data-needs"] = "size" if design.sized else "file" if value == LIST else ""
        return option


class SettingsForm(forms.ModelForm):
    class Meta:
        model = Study
        fields = SETTINGS
        widgets = TEXTS

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        for name, field in self.fields.items():
            field.required &= name in ("name", "design")

    def clean(self) -> dict[str, Any]:
        """A number that was left empty takes its default."""
        defaults = {field.name: field for field in Study._meta.fields if field.has_default()}
        for name, value in self.cleaned_data.items():
            if value is None and name in defaults:
                self.cleaned_data[name] = defaults[name].get_default()
        return self.cleaned_data

    def folds(self) -> list[tuple[Any, list[forms.BoundField], bool]]:
        """Each group's title and fields, and whether it has an error to show."""
        groups = [(title, [self[n] for n in names if n in self.fields]) for title, names in FOLDS]
        return [
            (title, fields, any(f.errors for f in fields)) for title, fields in groups if fields
        ]


class StudyForm(SettingsForm):
    task = forms.ChoiceField(label=_("Task"), choices=Task, widget=forms.RadioSelect)
    design = forms.ChoiceField(label=_("What is asked"), widget=DesignSelect)
    file = forms.FileField(
        label=_("List of items"),
        help_text=_(
            "A table with the usages’ identifiers in the columns identifier1 and identifier2, "
            "or for single usages in identifier."
        ),
    )
    words = _ticks(_("Words"), help_text=_("Tick none to use every word."))
    annotators = _ticks(
        _("Annotators"),
        help_text=_("Tick none to let everyone in the project take part, also later members."),
    )
    later = forms.BooleanField(label=_("Keep it closed until I open it"))

    class Meta:
        model = Study
        fields = [*SETTINGS, *DESIGN]
        widgets = TEXTS
        labels = {"size": "n"}

    def __init__(self, *, project: Project, initial: dict[str, Any], **options: Any) -> None:
        usual = {"task": Task.PAIRS, "design": "groups", "size": 20}
        super().__init__(initial=usual | initial, **options)
        self.project = project
        limit(self, "words", project.words.all())
        limit(self, "annotators", queries.candidates(project))
        listed = ListedPair.objects.filter(word__project=project).exists()
        self.fields["design"].choices = [  # type: ignore[attr-defined]
            (name, design.title) for name, design in DESIGNS.items() if listed or name != IMPORTED
        ]

    def study_fields(self) -> dict[str, Any]:
        """For `plans.plan`. Reading the list may raise a refusal."""
        data = {name: v for name, v in self.cleaned_data.items() if name not in ("file", "later")}
        if data["design"] == LIST and (file := self.cleaned_data["file"]):
            data["listed"] = lists.read(self.project, data["task"] or Task.PAIRS, file)
        return data


class EnrolForm(forms.Form):
    annotators = _ticks(_("Add annotators"))

    def __init__(self, *, study: Study, **options: Any) -> None:
        super().__init__(**options)
        enrolled = study.enrolments.exclude(annotator__user=None).values("annotator__user")
        limit(self, "annotators", queries.candidates(study.project).exclude(pk__in=enrolled))
