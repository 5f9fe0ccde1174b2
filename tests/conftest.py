import socket
from contextlib import closing

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from pbp.service.host import open_host
from pbp.settings import Settings
from tests.support import programs
from tests.support.game import BASE, Clock, Game

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")

ON_BOTH_DATABASES = {"store", "service", "mail", "forum"}


def pytest_generate_tests(metafunc):
    folder = metafunc.definition.path.parent.name
    if "database_url" in metafunc.fixturenames and folder in ON_BOTH_DATABASES:
        metafunc.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture(scope="session")
def postgres():
    with programs.postgres() as new_database:
        yield new_database


@pytest.fixture
def database_url(request):
    wanted = getattr(request, "param", "sqlite")
    return request.getfixturevalue("postgres")() if wanted == "postgresql" else ""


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
def host(settings, clock):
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
