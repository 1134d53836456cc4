import pytest

from tests.support.desk import Desk
from tests.support.suite import Tickets


@pytest.fixture
def suite(project, provider):
    return Tickets(project, provider)


@pytest.fixture
def desk(project, provider):
    return Desk(project, provider)


@pytest.fixture
def saved(suite):
    """With a baseline in which every case passes, on 100 tokens each."""
    suite.save()
    return suite
