from dataclasses import replace

import pytest


@pytest.fixture
def settings(settings):
    return replace(settings, forum_hosts="127.0.0.1")
