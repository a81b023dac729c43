"""What all API routes share."""

from typing import Any

from rest_framework import exceptions, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from lscd_site.errors import Refusal


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=2**63 - 1, **options)


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal):
        error = exceptions.ValidationError({"detail": str(error), **error.details})
    return views.exception_handler(error, context)


def validated(
    serializer: type[serializers.BaseSerializer], request: Request, **options: Any
) -> Any:
    """The request's data, or a 400 response that says what is wrong with it."""
    checked = serializer(data=request.data, **options)
    checked.is_valid(raise_exception=True)
    return checked.validated_data
