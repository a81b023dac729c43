import secrets

from django.core.signing import Signer
from django.urls import reverse

from lscd_site.accounts.models import Token, User, digest
from lscd_site.errors import Refusal


def setup_key() -> str | None:
    """The secret that creates the site's first admin; None once there is one."""
    if User.objects.filter(is_superuser=True).exists():
        return None
    return Signer(salt="setup").signature("first admin")


def setup_path() -> str | None:
    return reverse("setup", args=[key]) if (key := setup_key()) else None


def user_named(username: str) -> User:
    if user := User.objects.filter(username__iexact=username).first():
        return user
    raise Refusal(f"There is no account named “{username}”.")


def create_token(user: User, name: str) -> str:
    """A new API token. Only its digest is kept, so it can be shown just once."""
    secret = f"lscd_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=digest(secret))
    return secret
