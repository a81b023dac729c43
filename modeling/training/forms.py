from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lscd_site.accounts.models import User
from lscd_site.annotation.releases.queries import releases_of
from lscd_site.datasets.models import Project
from lscd_site.modeling import library
from lscd_site.modeling.engine.recipes import Training
from lscd_site.modeling.option_fields import field_for
from lscd_site.modeling.runs.forms import model_choices


class TrainingForm(forms.Form):
    """It can be sent as it stands."""

    def __init__(self, *, project: Project, user: User, **options: Any) -> None:
        super().__init__(**options)
        self.fields |= {name: field_for(Training, name) for name in Training.model_fields}
        self.fields["name"] = forms.SlugField(
            label=_("Name"),
            max_length=100,
            required=False,
            help_text=_("Letters, digits, - and _."),
        )
        self.fields["model"] = forms.ChoiceField(
            label=_("Start from"), choices=model_choices(user, system="vectors"), initial="default"
        )
        self.fields["encoder"] = forms.CharField(
            label=_("Or start from another encoder"),
            help_text=_("Its name on the Hugging Face hub."),
            required=False,
        )
        if releases := [*releases_of(project).values_list("name", "name")]:
            self.fields["release"] = forms.ChoiceField(
                label=_("Release"),
                help_text=_("A release’s own splits then decide which words are held out."),
                choices=[("", _("The project as it is now")), *releases],
                required=False,
            )
        if others := library.researched_by(user).exclude(pk=project.pk).values_list("slug", "name"):
            self.fields["projects"] = forms.MultipleChoiceField(
                label=_("Also learn from"),
                choices=others,
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        main = [self[name] for name in ("method", "release", "projects") if name in self.fields]
        return [("", main), (str(_("Settings")), [field for field in self if field not in main])]

    def values(self) -> dict[str, Any]:
        values = dict(self.cleaned_data)
        encoder = values.pop("encoder")
        return values | {"model": encoder or values["model"]}
