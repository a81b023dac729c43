"""Starts Django on a data folder of its own, and loads the fixtures."""

import atexit
import os
import shutil
import tempfile

import django
import pytest
from django.conf import settings
from django.db import connection

SERVICES = ("TEST_DATABASE_URL", "TEST_REDIS_URL")


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="use PostgreSQL and Redis")
    parser.addoption("--fail-on-skip", action="store_true")


def start_django(postgresql):
    home = tempfile.mkdtemp(prefix="lscd-test-")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    served = postgresql and all(map(os.environ.get, SERVICES))
    os.environ.update(
        DJANGO_SETTINGS_MODULE="lscd_site.settings",
        DJANGO_ALLOW_ASYNC_UNSAFE="1",  # Playwright runs an event loop in the tests' thread.
        OMP_NUM_THREADS="1",  # The other cores run tests too.
        LSCD_HOME=home,
        LSCD_URL="",
        DATABASE_URL=os.environ["TEST_DATABASE_URL"] if served else "",
        REDIS_URL=f"{os.environ['TEST_REDIS_URL']}/{worker}" if served else "",
    )
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    name = f"lscd_test_{os.getpid()}"
    django.setup()
    connection.settings_dict["TEST"]["NAME"] = name if served else f"{home}/{name}"
    connection.settings_dict["CONN_MAX_AGE"] = 0


def depends_on_the_database(item):
    """Of the browser tests only the one with a whole installation does: the rest test scripts."""
    fixtures = set(item.fixturenames)
    in_process = "transactional_db" in fixtures and "chromium" not in fixtures
    return (in_process or "installation" in fixtures) and not item.get_closest_marker("sqlite_only")


def pytest_collection_modifyitems(config, items):
    # Tests of whole processes take longest, so they go first and the short ones fill the gaps.
    items.sort(key=lambda item: not {"installation", "chromium"} & set(item.fixturenames))
    if not config.getoption("--postgresql"):
        return
    items[:] = filter(depends_on_the_database, items)
    if not all(map(os.environ.get, SERVICES)):
        for item in items:
            reason = f"PostgreSQL and Redis suite: set {' and '.join(SERVICES)}"
            item.add_marker(pytest.mark.skip(reason=reason))


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_configure(config):
    start_django(config.getoption("--postgresql"))
    for name in ("database", "processes", "browser"):
        config.pluginmanager.import_plugin(f"tests.fixtures.{name}")
