from typing import cast

from django.http import HttpRequest

from lscd_site.accounts.models import User


def user_of(request: HttpRequest) -> User:
    """The account behind a request that had to log in."""
    return cast(User, request.user)
