from dataclasses import replace

import pytest

from pbp.worker import scheduler
from tests.support.mailed_turn import MailedTurn


@pytest.fixture
def settings(settings, smtp):
    return replace(settings, smtp_url=smtp.url)


@pytest.fixture
def tick(host, smtp):
    """One scheduler pass, and the mail that the server took."""

    def tick(on=host):
        scheduler.tick(on)
        return smtp.take()

    return tick


@pytest.fixture
def turn(host, tick):
    return MailedTurn(host, tick)
