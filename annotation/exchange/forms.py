from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.exchange.columns import MEANINGS, described
from lscd_site.annotation.exchange.formats import FORMATS
from lscd_site.jobs.models import Job


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean = super().clean
        return [clean(file, initial) for file in data or [None]]


class ImportForm(forms.Form):
    uploads = FilesField(label=_("Files"), help_text=_("CSV, TSV or Excel tables, or one zip."))


class ColumnsForm(forms.Form):
    """A choice for every column of a preview. It holds for all columns of that name."""

    def __init__(self, *, job: Job, **options: Any) -> None:
        super().__init__(**options)
        self._before: dict[str, str] = job.payload.get("columns") or {}
        self._names: dict[str, str] = {}
        self.tables = [
            (table, [(column, self._add(column, table["kind"])) for column in table["columns"]])
            for table in job.result.get("tables", [])
        ]

    def _add(self, column: dict[str, Any], kind: str | None) -> forms.BoundField:
        name, initial = f"column{len(self.fields)}", self._before.get(column["name"], "")
        by_name: Any
        if initial:
            by_name = _("What its name says")
        elif column["read_as"]:
            by_name = described(column["read_as"])
        else:
            by_name = _("Kept as an extra column") if kind else _("Choose what it holds")
        choices = [("", by_name), *((key, meaning.title) for key, meaning in MEANINGS.items())]
        self.fields[name] = forms.ChoiceField(choices=choices, initial=initial, required=False)
        self._names[name] = column["name"]
        return self[name]

    @property
    def mapping(self) -> dict[str, str]:
        changes = {self._names[name]: self.cleaned_data[name] for name in self.changed_data}
        return {name: meaning for name, meaning in (self._before | changes).items() if meaning}


class ExportForm(forms.Form):
    format = forms.ChoiceField(
        label=_("Format"),
        choices=[(name, format.title) for name, format in FORMATS.items()],
        initial="wug",
        widget=forms.RadioSelect,
    )
