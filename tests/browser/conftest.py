import pytest

from tests.support.chromium import Person, chromium
from tests.support.wire import serving


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def host(host):
    with serving(host) as served:
        yield served


@pytest.fixture
def visit(browser, host):
    people = []

    def visit(url, *viewport, **options):
        url = url if "://" in url else host.settings.base + url
        people.append(Person(browser, url, *viewport, **options))
        return people[-1]

    yield visit
    for person in people:
        person.context.close()
    assert not [fault for person in people for fault in person.faults]
