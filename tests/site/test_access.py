"""Walks every route as a stranger, an outsider and an annotator."""

import re

import pytest
from django.core.management import call_command
from drf_spectacular.management.commands.spectacular import Command
from rest_framework.test import APIClient

from tests.site.routes import example, routes

PUBLIC = {
    *("healthz", "api-schema", "login", "logout", "setup", "join", "forgotten", "reset", "crowd")
}
FOR_ANNOTATORS = {
    *("project", "label", "api-turn", "api-history", "api-report"),
    *("consent", "tutorial", "api-consent", "api-tutorial"),
    *("sheet", "api-sheet", "api-sheet-answers"),
    *("concordance", "api-concordance", "api-concordance-undo"),
    *("presence-sheets", "presence-sheet", "api-presence-sheets", "api-presence-sheet"),
    "api-presence-sheet-usages",
}
"""Each of these shows an annotator only their own work. Anything else must refuse them."""
METHODS = ("get", "post", "put", "patch", "delete")


def statuses(client, pattern):
    return {getattr(client, method)(example(pattern)).status_code for method in METHODS} - {405}


def in_projects():
    return [(name, pattern) for name, pattern in routes() if "<slug:slug>" in pattern]


def test_a_stranger_is_asked_to_log_in(project):
    found = {name: statuses(APIClient(), path) for name, path in routes() if name not in PUBLIC}
    assert {name: codes for name, codes in found.items() if codes not in ({302}, {401})} == {}


def test_an_outsider_cannot_tell_that_a_project_exists(project, client_of):
    client = client_of("outsider")
    assert [name for name, path in in_projects() if statuses(client, path) != {404}] == []


def test_an_annotator_is_refused_all_but_their_own_work(project, client_of):
    client = client_of("annotator1")
    assert {
        name for name, path in in_projects() if statuses(client, path) != {403}
    } == FOR_ANNOTATORS


@pytest.mark.parametrize("name", ["people", "api-members", "api-invitations", "api-resets"])
def test_only_admins_manage_people(project, client_of, name):
    assert statuses(client_of("researcher"), dict(routes())[name]) == {403}


def test_the_openapi_schema_is_valid_and_has_every_api_route(tmp_path):
    schema = tmp_path / "schema.yaml"
    call_command(Command(), "--validate", "--fail-on-warn", file=schema)
    documented = re.findall(r"^  (/api/\S+):", schema.read_text(), re.MULTILINE)
    assert len(documented) == sum(pattern.startswith("api/") for _, pattern in routes())
