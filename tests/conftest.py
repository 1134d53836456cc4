import os
import re

import pytest
import trustme
from hypothesis import settings

from playhead.pipeline.runs import CI_VARIABLES
from tests.support.postgres import Postgres, find_programs
from tests.support.project import Project
from tests.support.provider import FakeProvider

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

# Whatever would change Playhead's defaults, or let an SDK reach a real provider.
_OUTSIDE = (
    r"CI|GITHUB_STEP_SUMMARY|(OPENAI|ANTHROPIC|GEMINI|GOOGLE|OLLAMA|AWS|AZURE|PLAYHEAD(?!_TRAFFIC|_TEST))_.*|.*_PROXY"
)
for _name in [name for name in os.environ if name in CI_VARIABLES or re.fullmatch(_OUTSIDE, name.upper())]:
    del os.environ[_name]


def pytest_runtest_setup(item):
    if item.get_closest_marker("model") and not os.environ.get("PLAYHEAD_TEST_MODELS"):
        pytest.skip("needs a downloaded model; set PLAYHEAD_TEST_MODELS=1")


@pytest.fixture(scope="session", autouse=True)
def no_public_roots(tmp_path_factory):
    """Replaces the public root certificates with one dummy, since every process and client is slow to load them.

    Only a model's download needs them.
    """
    if not os.environ.get("PLAYHEAD_TEST_MODELS"):
        one_root = tmp_path_factory.mktemp("roots") / "root.pem"
        trustme.CA().cert_pem.write_to_path(one_root)
        os.environ["SSL_CERT_FILE"] = str(one_root)


def _provider():
    provider = FakeProvider()
    yield provider
    provider.stop()


provider = pytest.fixture(_provider, name="provider")
module_provider = pytest.fixture(_provider, name="module_provider", scope="module")


@pytest.fixture
def project(tmp_path, provider):
    project = Project(tmp_path, provider)
    yield project
    project.close()


@pytest.fixture(scope="module")
def module_project(tmp_path_factory, module_provider):
    """For a table of cases that can share one proxy."""
    project = Project(tmp_path_factory.mktemp("project"), module_provider)
    yield project
    project.close()


@pytest.fixture(scope="session")
def postgres():
    if not find_programs():
        pytest.skip("needs PostgreSQL's server programs, such as Debian's `postgresql` package")
    server = Postgres()
    yield server
    server.remove()
