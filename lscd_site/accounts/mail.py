"""Mail, where the server has been given a way to send it. Nothing depends on it."""

from django.conf import settings
from django.core.mail import send_mail
from django.utils.translation import gettext as _

from lscd_site.accounts.actions import reset_path
from lscd_site.accounts.models import User
from lscd_site.errors import Refusal
from lscd_site.pages import absolute


def send(address: str, subject: str, text: str) -> None:
    if not settings.MAILERS:
        raise Refusal(_("This server sends no mail. Make the link without an address."))
    try:
        send_mail(subject, text, None, [address])
    except (OSError, ValueError) as error:
        raise Refusal(_("The mail could not be sent: %s") % error) from error


def send_reset(address: str) -> None:
    text = _("Choose a new password for the account %(name)s within three days:\n\n%(link)s\n")
    for user in User.objects.filter(email__iexact=address, is_active=True):
        details = {"name": user.username, "link": absolute(None, reset_path(user))}
        send(user.email, _("Your password for LSCD Workbench"), text % details)
