from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.forms import UserCreationForm
from django.utils.translation import gettext_lazy as _

from lscd_site.accounts.models import Token, User


class SignUpForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username", "email"]
        help_texts = {
            "username": _("Letters, digits and @ . + - _"),
            "email": _("Optional. Used only to reset your password."),
        }

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        if not settings.MAILERS:
            del self.fields["email"]


class ForgottenForm(forms.Form):
    email = forms.EmailField(label=_("Email address"))


class RemovalForm(forms.Form):
    sure = forms.BooleanField(label=_("Delete my account for good"))


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]
        labels = {"name": _("What is the token for?")}
