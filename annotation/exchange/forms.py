from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.exchange.formats import FORMATS


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean = super().clean
        return [clean(file, initial) for file in data or [None]]


class ImportForm(forms.Form):
    uploads = FilesField(label=_("Files"), help_text=_("CSV, TSV or Excel tables, or one zip."))


class ExportForm(forms.Form):
    format = forms.ChoiceField(
        label=_("Format"),
        choices=[(name, format.title) for name, format in FORMATS.items()],
        initial="wug",
        widget=forms.RadioSelect,
    )
