"""The commands and queries in docs/reference/audit.md, as they are written there."""

import json
import re
import shlex

import pytest
from click.testing import CliRunner
from sqlite_utils.cli import cli as sqlite_utils

from playhead import clock
from playhead.audit.read.queries import EXCHANGE_COLUMNS, REFUSAL_COLUMNS
from tests.support.project import REPOSITORY
from tests.support.sample_log import fill

MANUAL = (REPOSITORY / "docs/reference/audit.md").read_text()
QUERIES = re.search(r"```sql\n(.*?)```", MANUAL, re.DOTALL)[1].split("\n\n")
COMMANDS = re.findall(
    r"^playhead audit (.*)", MANUAL + (REPOSITORY / "docs/reference/review.md").read_text(), re.MULTILINE
)


@pytest.fixture(scope="module")
def filled(module_log):
    module_log.add({"at": clock.now(), "attempt": 2, "reasons": [("empty", None)], "action": "log"})
    with module_log.store.open(write=True) as db:
        fill(db, 1000, days=5)
    return module_log


def test_each_of_the_ten_queries_finds_something(filled):
    assert len(QUERIES) == 10
    for query in QUERIES:
        rows = filled.audit("sql", "--json", "--", query).json
        assert rows, query
        if not filled.store.is_remote:
            assert (
                json.loads(CliRunner().invoke(sqlite_utils, ["query", "--", str(filled.store.path), query]).output)
                == rows
            )


def test_every_column_of_the_views_is_described(filled):
    for view, columns in (("exchanges", EXCHANGE_COLUMNS), ("refusals", REFUSAL_COLUMNS)):
        assert tuple(filled.json("sql", f"select * from {view} limit 1")[0]) == columns
        table = MANUAL.partition(f"| `{view}` | Meaning |")[2].partition("\n\n")[0]
        assert [name for name in columns if f"`{name}`" not in table] == []


def test_every_command_runs(filled):
    assert len(COMMANDS) > 10
    for command in COMMANDS:
        assert filled.audit(*shlex.split(command, comments=True)).output
