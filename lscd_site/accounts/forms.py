from django import forms
from django.contrib.auth.forms import UserCreationForm
from django.utils.translation import gettext_lazy as _

from lscd_site.accounts.models import Token, User


class SignUpForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": _("Letters, digits and @ . + - _")}


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]
        labels = {"name": _("What is the token for?")}
