"""A project's log, once in SQLite and once in PostgreSQL. A folder's `conftest.py` imports the fixtures."""

from functools import cache

import psycopg
import pytest

from playhead.database import store_for
from playhead.settings import Settings
from tests.support import sample_log
from tests.support.project import Project
from tests.support.suite import Tickets

DATABASES = ("sqlite", "postgres")
SHADOW = """
[contracts.support]
shadow = true
schema = { type = "object", required = ["answer"] }
fallback = { answer = "A colleague will answer." }
"""


def file_draft(server, question="Where is my order?", contract="support", **headers):
    """Asks the shadowed agent, and returns the draft's id."""
    return server.chat(question, prefix=f"/contract/{contract}", headers=headers).headers["x-playhead-draft"]


class Log:
    playhead = Tickets.playhead

    def __init__(self, project, location):
        self.project, self._count = project, 0
        project.env["PLAYHEAD_AUDIT_DATABASE"] = location
        self.store = store_for(Settings(folder=project.folder), location)

    def audit(self, *arguments, **options):
        return self.playhead("audit", *arguments, **options)

    def json(self, *arguments):
        return self.audit(*arguments, "--json").json

    def add(self, *rows):
        """Each row is the fields in which an exchange is unusual. Returns their ids."""
        usual = {"at": "2026-03-10T12:00:00.000Z"}
        exchanges = [sample_log.exchange(number, **usual | row) for number, row in enumerate(rows, self._count)]
        self._count += len(rows)
        with self.store.open(write=True) as db:
            sample_log.write(db, exchanges)
        return [exchange.id for exchange in exchanges]

    def execute(self, *statements):
        """As someone with the database's own tools would. Returns the last statement's rows."""
        with self.store.open(write=True) as db:
            cursor = [db.execute(statement) for statement in statements][-1]
            return cursor.fetchall() if cursor.description else None

    def bytes_on_disk(self):
        return b"".join(file.read_bytes() for file in self.project.folder.glob(".playhead/audit.db*"))


def _log_of(request, project):
    if request.param == "sqlite":
        return Log(project, ".playhead/audit.db")
    url = _database_for(request.getfixturevalue("postgres"), request.scope)
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("drop schema public cascade; create schema public")
    return Log(project, url)


@cache
def _database_for(postgres, scope):
    """Emptying a database is much quicker than making one."""
    return postgres.new_database()


@pytest.fixture(params=DATABASES)
def log(request, project):
    return _log_of(request, project)


@pytest.fixture(params=DATABASES, scope="module")
def module_log(request, tmp_path_factory, module_provider):
    project = Project(tmp_path_factory.mktemp("project"), module_provider)
    yield _log_of(request, project)
    project.close()


only_sqlite = pytest.mark.parametrize("log", ["sqlite"], indirect=True)
