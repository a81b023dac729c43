import secrets

from django.contrib.auth.tokens import default_token_generator
from django.core.signing import Signer
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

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


def reset_path(user: User) -> str:
    """Where the user can choose a new password: once, within three days."""
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset", args=[uid, default_token_generator.make_token(user)])


def remove(user: User) -> None:
    """Delete an account. What it annotated stays, under its pseudonym."""
    if user.is_superuser and User.objects.filter(is_superuser=True).count() == 1:
        raise Refusal(_("This is the only account that looks after the server."))
    user.delete()


def create_token(user: User, name: str) -> str:
    """A new API token. Only its digest is kept, so it can be shown just once."""
    secret = f"lscd_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=digest(secret))
    return secret
