import re
import shutil
from datetime import timedelta
from urllib.request import Request, urlopen

import pytest
from django.core import mail
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from lscd_site.accounts import actions
from lscd_site.accounts.models import Token, User
from lscd_site.datasets.models import Invitation, Membership, Project, Role

API = "/api/projects/test/"
NEW = "another-long-phrase"


def join(link, name):
    return Client().post(link, {"username": name, "password1": NEW, "password2": NEW})


def choose_password(link):
    client = Client()
    form = client.get(link, follow=True)
    client.post(form.request["PATH_INFO"], {"new_password1": NEW, "new_password2": NEW})
    return form.context["validlink"]


@pytest.fixture
def mailer(settings):
    settings.LSCD_URL = "https://lab.example"
    settings.MAILERS = {"default": {"BACKEND": "django.core.mail.backends.locmem.EmailBackend"}}


def test_an_invitation_gives_its_role_until_it_expires(client_of):
    link = client_of("admin").post(API + "invitations/", {"role": "adjudicator"}).json()["link"]
    join(link, "newcomer")
    assert Membership.objects.get(user__username="newcomer").role == Role.ADJUDICATOR
    client_of("researcher").post(link)
    assert Membership.objects.get(user__username="researcher").role == Role.RESEARCHER
    Invitation.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert join(link, "latecomer").status_code == 404
    assert not User.objects.filter(username="latecomer").exists()


def test_an_invitation_is_mailed_only_where_mail_is_set_up(client_of, settings, request):
    body, settings.MAILERS = {"role": "annotator", "email": "new@lab.example"}, {}
    assert client_of("admin").post(API + "invitations/", body).status_code == 400
    request.getfixturevalue("mailer")
    link = client_of("admin").post(API + "invitations/", body).json()["link"]
    assert link.startswith("https://lab.example/join/")
    assert link in mail.outbox[0].body


def test_an_admins_reset_link_works_once(client_of):
    made = client_of("admin").post(API + "password-resets/", {"username": "annotator1"})
    assert choose_password(made.json()["link"])
    assert User.objects.get(username="annotator1").check_password(NEW)
    assert not choose_password(made.json()["link"])


def test_an_admin_cannot_take_over_an_account_from_another_project(client_of, cast):
    other = Project.objects.create(slug="other", name="Other")
    Membership.objects.create(project=other, user=cast.outsider, role=Role.ADMIN)
    client_of("admin").post(API + "members/", {"username": "outsider", "role": "annotator"})
    refused = client_of("admin").post(API + "password-resets/", {"username": "outsider"})
    assert refused.status_code == 400


def test_a_crowd_participant_gains_no_role_and_no_password(client_of, cast):
    cast.annotator1.set_unusable_password()
    cast.annotator1.save()
    admin, who = client_of("admin"), {"username": "annotator1"}
    client_of("annotator1").post(admin.post(API + "invitations/", {"role": "admin"}).json()["link"])
    assert admin.post(API + "members/", who | {"role": "admin"}).status_code == 400
    assert admin.post(API + "password-resets/", who).status_code == 400
    assert cast.annotator1.memberships.get().role == Role.ANNOTATOR


def test_a_forgotten_password_is_reset_by_mail(cast, mailer):
    User.objects.filter(username="annotator1").update(email="one@lab.example")
    Client().post("/forgotten/", {"email": "One@lab.example"})
    assert choose_password(re.search(r"https://lab.example(/\S+)", mail.outbox[0].body)[1])


def test_the_last_admin_of_a_project_stays(client_of):
    leaving = {"username": "admin", "role": None}
    assert client_of("admin").post(API + "members/", leaving).status_code == 400


def test_a_token_works_until_revoked_and_is_not_stored(cast, client_of):
    secret, client = actions.create_token(cast.researcher, "script"), APIClient()
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {secret}")
    assert client.get(API).json()["name"] == "Test"
    assert secret not in str(Token.objects.values())
    client_of("researcher").post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert client.get(API).status_code == 401


def test_the_setup_link_makes_one_admin(transactional_db):
    link = actions.setup_path()
    join("/setup/guess/", "guesser")
    join(link, "first")
    join(link, "second")
    assert list(User.objects.values_list("username", "is_superuser")) == [("first", True)]


@pytest.mark.sqlite_only
@pytest.mark.skipif(not shutil.which("xgettext"), reason="translation: GNU gettext is missing")
def test_a_translation_is_served_to_browsers_that_ask_for_it(installation):
    catalogue = installation.folder / installation.run("translate", "de").stdout.strip()
    entry = 'msgid "Log in"\nmsgstr "%s"'
    catalogue.write_text(catalogue.read_text().replace(entry % "", entry % "Herein"))
    installation.run("translate", "de")
    with installation.serve() as server:
        for language, title in [("de", "Herein"), ("fr", "Log in")]:
            request = Request(server.url + "/login/", headers={"Accept-Language": language})
            assert f"<h1>{title}</h1>" in urlopen(request).read().decode()
