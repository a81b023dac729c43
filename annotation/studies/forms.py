from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.models import Study, Task
from lscd_site.annotation.studies import queries
from lscd_site.annotation.studies.designs import DESIGNS
from lscd_site.datasets.models import Project
from lscd_site.pages import limit


def _ticks(label: Any, **options: Any) -> forms.ModelMultipleChoiceField:
    return forms.ModelMultipleChoiceField(
        None, label=label, widget=forms.CheckboxSelectMultiple, **options
    )


class StudyForm(forms.ModelForm):
    design = forms.ChoiceField(
        label=_("What is asked"),
        choices=[
            (
                task.label,
                [(name, d.title) for name, d in DESIGNS.items() if d.tasks[0] == task and d.draw],
            )
            for task in Task
        ],
        initial="groups",
        widget=forms.RadioSelect,
    )
    words = _ticks(_("Words"), required=False, help_text=_("Tick none to use every word."))
    annotators = _ticks(
        _("Annotators"),
        required=False,
        help_text=_("Tick none to let everyone in the project take part, also later members."),
    )

    class Meta:
        model = Study
        fields = ["name", "design", "size", "words", "per_item", "annotators"]
        labels = {"size": "n"}
        help_texts = {"size": _("For each word. Designs that take everything ignore it.")}

    def __init__(self, *, project: Project, **options: Any) -> None:
        super().__init__(initial={"size": 20}, **options)
        limit(self, "words", project.words.all())
        limit(self, "annotators", queries.candidates(project))


class EnrolForm(forms.Form):
    annotators = _ticks(_("Add annotators"))

    def __init__(self, *, study: Study, **options: Any) -> None:
        super().__init__(**options)
        enrolled = study.enrolments.exclude(annotator__user=None).values("annotator__user")
        limit(self, "annotators", queries.candidates(study.project).exclude(pk__in=enrolled))
