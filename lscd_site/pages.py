"""What all pages share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms import BaseForm, ModelChoiceField
from django.http import HttpRequest

from lscd_site.errors import Refusal


def bind[F: BaseForm](form: type[F], request: HttpRequest, **options: Any) -> F:
    """The form as submitted, or blank on a GET."""
    if request.method == "POST":
        return form(data=request.POST, files=request.FILES, **options)
    return form(**options)


def limit(form: BaseForm, field: str, choices: QuerySet) -> None:
    """Say which rows a model choice field offers."""
    cast(ModelChoiceField, form.fields[field]).queryset = choices


@contextmanager
def refusals(shown_on: BaseForm | HttpRequest) -> Iterator[None]:
    """Show an action's refusal on its form, or at the top of the next page."""
    try:
        yield
    except Refusal as refusal:
        if isinstance(shown_on, BaseForm):
            shown_on.add_error(None, str(refusal))
        else:
            messages.error(shown_on, str(refusal))


def paginate(request: HttpRequest, rows: Any, size: int = 100) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def absolute(request: HttpRequest | None, path: str) -> str:
    """A link to give to other people."""
    if request and not settings.LSCD_URL:
        return request.build_absolute_uri(path)
    return (settings.LSCD_URL or "http://127.0.0.1:8000") + path
