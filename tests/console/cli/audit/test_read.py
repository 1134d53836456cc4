import csv
import io
import re

import pytest

from playhead import clock
from playhead.audit.read import queries
from tests.support.logs import only_sqlite

TRIAGE = {"app": "triage", "model": "gpt-4o-mini", "contract": "ticket", "tokens_in": 1_000_000, "tokens_out": 0}
ROWS = {
    "february": TRIAGE | {"at": "2026-02-28T23:59:59.999Z", "reasons": [("not_json", None)]},
    "twice": TRIAGE
    | {"at": "2026-03-01T00:00:00.000Z", "reasons": [("not_allowed", "team"), ("missing_field", "urgency")]},
    "refund": TRIAGE
    | {"at": "2026-03-01T00:40:00.000Z", "prompt": "user: I was charged twice, 100% sure", "reply": "A Refund is due."},
    "handoff": {"at": "2026-03-31T23:30:00.000Z", "app": "helpdesk", "model": "own", "handoff": True, "tokens_in": 5}
    | {"prompt": "system: Be kind.\n\nuser: Twice I was charged. Привет"},
    "replay": TRIAGE | {"at": "2026-04-01T00:00:00.000Z", "source": "replay", "reasons": [("empty", None)]},
    "test": {"at": "2026-04-02T00:00:00.000Z", "run": "r1", "prompt": "user: refund"},
    "failed": {"at": clock.now(-3600), "outcome": "upstream_error", "verdict": "unchecked"},
}


@pytest.fixture(scope="module")
def names(module_log):
    return dict(zip(module_log.add(*ROWS.values()), ROWS, strict=True))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", "failed handoff refund twice february"),
        ("--all --since 2026-04", "failed test replay"),
        ("--since 2h", "failed"),
        ("--since 30m", ""),
        ("--since 2026-03 --until 2026-03", "handoff refund twice"),
        ("--until 2026-02-28", "february"),
        ("--since 2026-03-01T01:20+01:00 --until 2026-03-01T00:50", "refund"),
        ("--since 2026-04 --until 2026-02", ""),
        ("--app helpdesk", "handoff"),
        ("--model gpt-4o-mini --contract ticket --verdict accepted", "refund"),
        ("--reason missing_field", "twice"),
        ("--outcome upstream_error", "failed"),
        ("--handoff", "handoff"),
        ("--app o'clock?%s", ""),
    ],
)
def test_a_filter_lists_and_counts_the_same_exchanges(module_log, names, options, expected):
    result = module_log.audit("exchanges", "--json", *options.split())

    assert [names[row["id"]] for row in result.json] == expected.split()
    assert result.stderr.startswith(f"{len(expected.split())} exchange")


def test_refusals_have_a_row_for_each_reason_and_say_what_is_left_out(module_log, names):
    result = module_log.audit("refusals", "--json")

    assert [(row["reason"], row["field"]) for row in result.json] == [
        ("missing_field", "urgency"),
        ("not_allowed", "team"),
        ("not_json", None),
    ]
    assert "Replays and runs hold 1 more; --all" in result.stderr
    assert module_log.json("refusals", "--handoff") == []


def test_audit_alone_lists_exchanges(module_log, names):
    assert module_log.audit("--all", "--json").json == module_log.audit("exchanges", "--all", "--json").json != []


def test_rows_are_grouped(module_log, names):
    assert module_log.json("refusals", "--by", "month,app") == [
        {"month": "2026-02", "app": "triage", "refusals": 1},
        {"month": "2026-03", "app": "triage", "refusals": 2},
    ]
    by_app = module_log.json("exchanges", "--by", "app")
    assert [(row["app"], row["exchanges"], row["refused"]) for row in by_app] == [
        ("triage", 3, 2),
        (None, 1, 0),
        ("helpdesk", 1, 0),
    ]


def test_stats_price_live_calls_and_name_models_without_a_price(module_log, names):
    (stats,) = module_log.json("stats")

    assert (stats["exchanges"], stats["checked"], stats["refusal_rate"], stats["handoffs"]) == (5, 4, 0.5, 1)
    assert (stats["calls_saved"], stats["unpriced_models"]) == (1, "own")
    assert stats["cost"] == pytest.approx(3 * stats["cost_saved"]) != 0
    assert re.search(r"refusal rate +50\.0%", module_log.audit("stats").stdout)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("charged twice", "handoff refund"),
        ('"charged twice"', "refund"),
        ("REFUND charged", "refund"),
        ("привет", "handoff"),
        ("100%", "refund"),
        ("char", ""),
        ('NOT refund* OR "( col:umn', ""),
    ],
)
def test_search_takes_words_and_phrases_and_no_other_syntax(module_log, names, words, expected):
    assert [names[row["id"]] for row in module_log.json("search", words)] == expected.split()


@pytest.mark.parametrize(("limit", "expected"), [("1", "test"), ("2", "test refund"), ("3", "test refund")])
def test_a_search_goes_back_as_far_as_its_page_needs(module_log, names, monkeypatch, limit, expected):
    monkeypatch.setattr(queries, "_RECENT", (2, 3))

    found = module_log.json("search", "refund", "--all", "--limit", limit)

    assert [names[row["id"]] for row in found] == expected.split()


def test_show_prints_the_conversation_or_the_reasons(module_log, names):
    ids = {name: exchange_id for exchange_id, name in names.items()}

    assert re.search(r"system: Be kind\.\n +user: Twice", module_log.audit("show", ids["handoff"]).stdout)
    assert "not_allowed (team), missing_field (urgency)" in module_log.audit("show", ids["twice"]).stdout


def test_a_sample_depends_only_on_its_seed(module_log, names):
    samples = [tuple(row["id"] for row in module_log.json("sample", "2", "--seed", seed)) for seed in "11234"]

    assert samples[0] == samples[1]
    assert len(set(samples)) > 1
    assert len(module_log.json("sample", "99")) == 5


@pytest.mark.parametrize(
    "query",
    [
        "delete from refusal_log",
        "select 1; delete from refusal_log",
        "with gone as (delete from refusal_log returning 1) select * from gone",
        "vacuum into 'copy.db'",
        "attach 'copy.db' as other",
        "select answer from draft_text",
        "selec",
    ],
)
def test_sql_changes_nothing_and_shows_no_unmasked_draft(module_log, names, query):
    assert "Write one SELECT" in module_log.audit("sql", query, code=2).stderr
    assert module_log.json("sql", "select count(*) as n from refusals where app like 't%' and '?' <> ''") == [{"n": 4}]
    assert not (module_log.project.folder / "copy.db").exists()


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        ("refusals --since yesterday", "Write 30m, 24h, 7d"),
        ("refusals --until 2026-13", "is not a time"),
        ("refusals --reason notjson", "Did you mean `not_json`?"),
        ("exchanges --by apps", "Did you mean `app`?"),
        ("show é'", "Take an id from"),
        ("search %", "Give some letters or digits"),
    ],
)
def test_a_mistake_names_its_cure(module_log, names, arguments, cure):
    assert cure in module_log.audit(*arguments.split(), code=2).stderr


@pytest.mark.parametrize("command", ["stats", "verify", "purge --older-than 1d", "search word", "console"])
def test_a_missing_log_is_an_error_and_is_not_created(log, command):
    assert "There is no log" in log.audit(*command.split(), code=2).stderr
    assert not (log.project.folder / ".playhead").exists()


@only_sqlite
def test_exported_text_is_no_formula_and_printed_text_no_terminal_command(log):
    replies = ["=1+1", " @SUM(A1)", "-2;=3", "\x1b[2Jgone\nnext"]
    ids = log.add(*({"reply": reply, "app": "+app"} for reply in replies))

    rows = list(csv.DictReader(io.StringIO(log.audit("exchanges", "--csv").stdout)))[::-1]

    assert [row["reply"] for row in rows] == ["'=1+1", "' @SUM(A1)", "'-2;=3", replies[3]]
    assert rows[0]["app"] == "'+app"
    assert [row["reply"] for row in log.json("exchanges")][::-1] == replies
    for printed in (log.audit("exchanges"), log.audit("show", ids[3]), log.audit("sql", "select reply from exchanges")):
        assert r"\x1b[2Jgone" in printed.stdout


@only_sqlite
def test_sql_can_unfold_tool_calls(log):
    log.add({"tool_calls": ("look_up", "refund")})

    assert log.json("sql", "select max(value) as tool from exchanges, json_each(tool_calls)") == [{"tool": "refund"}]


@only_sqlite
def test_a_reader_that_leaves_early_is_not_blamed_on_the_log(log):
    log.add(*[{"reply": "word " * 200}] * 500)

    assert log.project.run("sh", "-c", "playhead audit exchanges --csv | head -1").stderr == ""
