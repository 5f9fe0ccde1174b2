import gc
import os
import secrets
import shutil
import socket
from contextlib import closing
from functools import partial
from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from flask import Flask
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from pbp.service.host import open_host
from pbp.settings import Settings
from tests.support import programs, reuse
from tests.support.game import BASE, Clock, Game

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")

Flask.jinja_options = {"bytecode_cache": reuse.CompiledTemplates()}
reuse.share_compiled_sql()
reuse.share_url_builders()

# Tests elsewhere may change a database's schema, or need one that has none.
SHARE_A_DATABASE = {"service", "mail", "forum"}


def pytest_generate_tests(metafunc):
    on_both = metafunc.definition.get_closest_marker("both_databases")
    if on_both and "database_url" in metafunc.fixturenames:
        metafunc.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)


def pytest_collection_finish():
    """What is imported by now stays to the end, so the collector need not walk it again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def seeded(request):
    """A test meets the same keys, ids and dice on every run. PBP_SEED picks others."""
    chance = Random(os.environ.get("PBP_SEED", "") + request.node.nodeid)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(secrets, "token_bytes", chance.randbytes)
        from_bytes = Ed25519PrivateKey.from_private_bytes
        patch.setattr(Ed25519PrivateKey, "generate", lambda: from_bytes(chance.randbytes(32)))
        yield


@pytest.fixture(scope="session")
def postgres():
    with programs.postgres() as new_database:
        yield new_database


@pytest.fixture(scope="session")
def migrated_postgres(postgres):
    return reuse.migrated(postgres())


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    return reuse.migrated(tmp_path_factory.mktemp("migrated") / "pbp.sqlite")


@pytest.fixture
def database_url(request):
    if getattr(request, "param", "sqlite") == "sqlite":
        return ""
    if request.path.parent.name in SHARE_A_DATABASE:
        return reuse.emptied(request.getfixturevalue("migrated_postgres"))
    return request.getfixturevalue("postgres")()


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def settings(tmp_path, database_url):
    return Settings(
        tmp_path / "instance",
        base_url=BASE,
        database_url=database_url,
        mail_from="pbp <pbp@example.org>",
        reply_address="pbp@example.org",
        rate_limits=False,
        backups_kept=0,
    )


@pytest.fixture
def host(settings, clock, migrated_sqlite):
    if not settings.is_installed:
        settings.instance.mkdir(mode=0o700, parents=True, exist_ok=True)
        shutil.copy(migrated_sqlite, settings.database)
    with closing(open_host(settings, clock)) as opened:
        yield opened


@pytest.fixture
def game(host):
    return Game(host)


@pytest.fixture
def smtp():
    with programs.smtp() as server:
        yield server


@pytest.fixture
def no_network(monkeypatch):
    """For tests that give the host made-up addresses: none of them resolves."""

    def resolve(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", resolve)


@pytest.fixture
def restoring_by_the_clock(clock, monkeypatch):
    """A restore opens hosts of its own, which would go by the real time."""
    monkeypatch.setattr("pbp.service.admin.backups.open_host", partial(open_host, clock=clock))
