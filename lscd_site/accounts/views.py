from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from lscd_site.accounts import actions, mail
from lscd_site.accounts.current import user_of
from lscd_site.accounts.forms import ForgottenForm, RemovalForm, SignUpForm, TokenForm
from lscd_site.pages import bind, refusals


@login_not_required
def setup(request: HttpRequest, key: str) -> HttpResponse:
    expected = actions.setup_key()
    if not expected or not constant_time_compare(key, expected):
        return redirect("home")
    form = bind(SignUpForm, request)
    if form.is_valid():
        form.instance.is_superuser = True
        login(request, form.save())
        return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    form = bind(ForgottenForm, request) if settings.MAILERS else None
    if form and form.is_valid():
        with refusals(form):
            mail.send_reset(form.cleaned_data["email"])
            messages.success(request, _("If an account has that address, a link is on its way."))
            return redirect("login")
    return render(request, "accounts/forgotten.html", {"form": form})


def remove(request: HttpRequest) -> HttpResponse:
    form = bind(RemovalForm, request)
    if form.is_valid():
        with refusals(form):
            actions.remove(user_of(request))
            logout(request)
            return redirect("login")
    return render(request, "accounts/remove.html", {"form": form})


def account(request: HttpRequest) -> HttpResponse:
    user, form, secret = user_of(request), bind(TokenForm, request), None
    if form.is_valid():
        secret, form = actions.create_token(user, form.cleaned_data["name"]), TokenForm()
    context = {"form": form, "secret": secret, "tokens": user.tokens.order_by("id")}
    return render(request, "accounts/account.html", context)


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(user_of(request).tokens, pk=pk).delete()
    return redirect("account")
