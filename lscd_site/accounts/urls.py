from django.contrib.auth import views as auth
from django.urls import path, reverse_lazy

from lscd_site.accounts import views

change_password = auth.PasswordChangeView.as_view(
    template_name="accounts/password.html", success_url=reverse_lazy("account")
)
reset_password = auth.PasswordResetConfirmView.as_view(
    template_name="accounts/reset.html", post_reset_login=True, success_url=reverse_lazy("home")
)

urlpatterns = [
    path("forgotten/", views.forgotten, name="forgotten"),
    path("reset/<uidb64>/<token>/", reset_password, name="reset"),
    path("account/remove/", views.remove, name="account-remove"),
    path("setup/<key>/", views.setup, name="setup"),
    path("login/", auth.LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("account/", views.account, name="account"),
    path("account/password/", change_password, name="password"),
    path("account/tokens/<int:pk>/revoke/", views.revoke_token, name="token-revoke"),
]
