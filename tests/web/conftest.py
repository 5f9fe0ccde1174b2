import pytest

from tests.support.site import Browserless


@pytest.fixture
def site(host):
    return Browserless(host)
