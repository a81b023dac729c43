"""Forms that give the values of a `Configuration`."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lscd_site.accounts.models import User
from lscd_site.annotation.releases.layout import SPLITS
from lscd_site.annotation.releases.queries import releases_of
from lscd_site.datasets.models import Project
from lscd_site.modeling import library
from lscd_site.modeling.engine.measures import MEASURES
from lscd_site.modeling.engine.presets import PRESETS
from lscd_site.modeling.engine.recipes import Grid, Recipe
from lscd_site.modeling.engine.tasks import RELATEDNESS_TASKS, TASKS
from lscd_site.modeling.option_fields import DecimalsField, field_for
from lscd_site.modeling.source import Selection

MEASURE_CHOICES = [(name, measure.label) for name, measure in MEASURES.items()]


def task_choices(names: Any = TASKS) -> list[tuple[str, str]]:
    return [(n, f"{task.label}: {task.question}") for n, task in TASKS.items() if n in names]


def model_choices(user: User, *, system: str | None = None) -> list[tuple[str, str]]:
    presets = [(n, p.label) for n, p in PRESETS.items() if system in (None, p.recipe.system)]
    trained = [(m.reference, f"{m.name} ({m.project})") for m in library.trained_for(user)]
    return [*presets, *trained]


class DataForm(forms.Form):
    """A task, and the part of a project to do it on."""

    task = forms.ChoiceField(
        label=_("Task"), choices=task_choices, initial="graded", widget=forms.RadioSelect
    )

    def __init__(self, *, project: Project, user: User, **options: Any) -> None:
        super().__init__(**options)
        if releases := [*releases_of(project).values_list("name", "name")]:
            self.fields["release"] = forms.ChoiceField(
                label=_("Release"),
                choices=[("", _("The project as it is now")), *releases],
                required=False,
            )
            self.fields["split"] = forms.ChoiceField(
                label=_("Split of the release"),
                choices=[("", _("All of it")), *((name, name) for name in SPLITS)],
                required=False,
            )
        lemmas = project.words.values_list("lemma", "lemma")
        self.fields["words"] = forms.MultipleChoiceField(
            label=_("Only these words"),
            help_text=_("Tick none for all of them."),
            choices=lemmas,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        """The fields by heading. Those with a heading are folded away."""
        chosen = [self[name] for name in Selection.model_fields if name in self.fields]
        return [
            ("", [field for field in self if field not in chosen]),
            (
                str(
                    _("Choose a release, a split or some words")
                    if "release" in self.fields
                    else _("Choose some words")
                ),
                chosen,
            ),
        ]

    def values(self) -> dict[str, Any]:
        return self.cleaned_data


class LaunchForm(DataForm):
    model = forms.ChoiceField(label=_("Model"), required=False)

    def __init__(self, *, user: User, **options: Any) -> None:
        super().__init__(user=user, **options)
        recommended = ("", _("The recommended one for the task"))
        self.fields["model"].choices = [recommended, *model_choices(user)]  # type: ignore[attr-defined]


class SweepForm(DataForm):
    task = forms.ChoiceField(
        label=_("Task"),
        choices=task_choices(RELATEDNESS_TASKS),
        initial="graded",
        widget=forms.RadioSelect,
    )
    model = forms.ChoiceField(label=_("Model"), initial="standardised")
    encoder = forms.CharField(
        label=_("Encoder"),
        help_text=_("Another name on the Hugging Face hub, to read with that model’s settings."),
        required=False,
    )
    layers = forms.RegexField(
        r"^[\d\s,+]*$",
        label=_("Layers"),
        required=False,
        max_length=500,
        help_text=_("Such as “10, 11, 12, 9+10+11+12”. Leave empty for each layer on its own."),
    )
    measures = forms.MultipleChoiceField(
        label=_("Change measures"),
        choices=MEASURE_CHOICES,
        initial=list(Grid().measures),
        widget=forms.CheckboxSelectMultiple,
    )
    regularisations = DecimalsField(
        label=_("λ for optimal transport"), initial=Grid().regularisations
    )

    def __init__(self, *, user: User, **options: Any) -> None:
        super().__init__(user=user, **options)
        self.fields["model"].choices = model_choices(user, system="vectors")  # type: ignore[attr-defined]

    def values(self) -> dict[str, Any]:
        values = dict(self.cleaned_data)
        if encoder := values.pop("encoder"):
            values["recipe"] = {"model": encoder}
        grid = {name: values.pop(name) for name in Grid.model_fields}
        entries = re.sub(r"\s*\+\s*", "+", grid["layers"]).replace(",", " ").split()
        return values | {"sweep": grid | {"layers": [entry.split("+") for entry in entries]}}


class ComposeForm(DataForm):
    """Every option of a recipe."""

    name = forms.CharField(
        label=_("Name"), max_length=200, required=False, help_text=_("For the leaderboard.")
    )

    SECTIONS = {
        "text": _("How usages are read"),
        "layers": _("Vectors"),
        "similarity": _("Similarity and pairs"),
        "clustering": _("Clusters"),
        "measure": _("Change"),
        "folds": _("Other"),
    }
    """The heading that starts at each option."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.fields |= {name: field_for(Recipe, name) for name in Recipe.model_fields}
        self.fields["measure"].choices = MEASURE_CHOICES  # type: ignore[attr-defined]

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        sections = [("", [self["task"], self["name"]])]
        for name in Recipe.model_fields:
            if name in self.SECTIONS:
                sections.append((str(self.SECTIONS[name]), []))
            sections[-1][1].append(self[name])
        return [*sections, super().sections()[-1]]

    def values(self) -> dict[str, Any]:
        values = dict(self.cleaned_data)
        return {"recipe": {name: values.pop(name) for name in Recipe.model_fields}} | values


class UploadForm(DataForm):
    file = forms.FileField(label=_("Predictions"), help_text=_("A CSV, TSV or Excel table."))
    name = forms.CharField(label=_("Name of the model"), max_length=200, required=False)
