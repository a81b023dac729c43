"""Form fields made from the engine's typed options, so that each option is described once."""

import re
from typing import Any

from django import forms
from django.utils.html import escape
from django.utils.translation import gettext as _

from lscd_site.modeling.engine.recipes import Options


class NumbersField(forms.CharField):
    """A list, typed with commas or spaces between. The option's own type checks the entries."""

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> Any:
        return super().clean(value).replace(",", " ").replace("−", "-").split()


class DecimalsField(NumbersField):
    """Refuses “0,1”, which may be one number or two."""

    def validate(self, value: Any) -> None:
        super().validate(value)
        if "." not in value and re.search(r"\d,\d", value):
            raise forms.ValidationError(
                _("Write decimals with a point, and a space between numbers: 0.1 0.2")
            )


class ThresholdsField(DecimalsField):
    def clean(self, value: Any) -> Any:
        entries = super().clean(value)
        return "fit" if entries == ["fit"] else entries or None


class RowsField(forms.CharField):
    """Lines of cells, with tabs between as pasted from a spreadsheet, or else spaces."""

    widget = forms.Textarea(attrs={"rows": 3})

    def prepare_value(self, value: Any) -> Any:
        return value if isinstance(value, str) else "\n".join(map("\t".join, value or []))

    def clean(self, value: Any) -> Any:
        lines = filter(str.strip, super().clean(value).splitlines())
        return [line.split("\t" if "\t" in line else None) for line in lines]


_BY_NAME = {"layers": NumbersField, "thresholds": ThresholdsField, "pair_list": RowsField}
_BY_TYPE = {
    "boolean": forms.BooleanField,
    "integer": forms.IntegerField,
    "number": forms.FloatField,
}


def field_for(options: type[Options], name: str) -> forms.Field:
    info, whole = options.model_fields[name], options.model_json_schema()
    schema = whole["properties"][name]
    schema = schema.get("anyOf", [schema])[0]
    common: dict[str, Any] = {
        "label": info.title,
        "help_text": escape(info.description),
        "initial": info.default,
        "required": info.default not in (None, ()) and not isinstance(info.default, bool),
    }
    if name in _BY_NAME:
        return _BY_NAME[name](**common)
    if schema["type"] == "array":
        values = whole["$defs"][schema["items"]["$ref"].rpartition("/")[2]]["enum"]
        choices = [(value, value) for value in values]
        return forms.MultipleChoiceField(
            choices=choices, widget=forms.CheckboxSelectMultiple, **common
        )
    if "enum" in schema:
        return forms.ChoiceField(choices=[(value, value) for value in schema["enum"]], **common)
    if schema["type"] == "string":
        return forms.CharField(empty_value=None, **common)
    return _BY_TYPE[schema["type"]](**common)
