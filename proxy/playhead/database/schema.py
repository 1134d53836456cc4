"""The log's tables, as the migrations that make them. Each migration brings a log to the next format.

A released migration is never edited. To change the tables, write SQL in the last migration if it is not released yet,
or else add one to `MIGRATIONS`. Then list any new table in `TABLES`, and any new table or column in `ADDED_IN`.

Times are ISO 8601 text in UTC and flags are 0 or 1, so the views are the same everywhere.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Migration:
    """SQL that both databases read, with words in braces for what they spell differently, and then each one's own."""

    name: str
    shared: str
    sqlite: str = ""
    postgres: str = ""

    def sqlite_statements(self) -> list[str]:
        return _statements(
            f"{self.shared};{self.sqlite}",
            key="integer primary key",
            time="text",
            without_rowid="without rowid",
            replace_exchanges="drop view exchanges; create view exchanges",
        )

    def postgres_statements(self) -> list[str]:
        return _statements(
            f"{self.shared};{self.postgres}",
            key="bigint primary key",
            time='text collate "C"',
            without_rowid="",
            # This keeps the view's grants, and the views that users have built on it. New columns must come last.
            replace_exchanges="create or replace view exchanges",
        )


_FORMAT_1 = """
-- Text lies apart, so that scanning a million exchanges does not read a million prompts.
create table exchange_log (
    seq {key}, id text not null, at {time} not null, app text, run text, upstream text not null, api text, model text,
    cassette text, source text not null, attempt integer not null, outcome text not null, status integer,
    streamed integer not null, contract text, verdict text, action text, handoff integer, finish text,
    tool_calls text not null, tokens_in bigint, tokens_out bigint, tokens_cached bigint,
    latency_ms double precision not null
);
create unique index exchange_log_id on exchange_log (id);
create index exchange_log_at on exchange_log (at);
create table exchange_text (seq {key}, prompt text, reply text, detail text);

-- Each hash covers its row and the hash before it.
create table refusal_log (
    seq {key}, exchange_id text not null, at {time} not null, app text, run text, source text not null,
    attempt integer not null, model text, contract text, reason text not null, field text, action text,
    hash text not null
);
create index refusal_log_exchange on refusal_log (exchange_id);
create index refusal_log_at on refusal_log (at);

-- One row: the chain's two ends, how far the search index has come, and deletions whose bytes may still be on disk.
create table log_state (
    anchor_seq bigint not null, anchor_hash text not null, head_seq bigint not null, head_hash text not null,
    indexed_seq bigint not null, unwiped bigint not null
);
insert into log_state values (0, '', 0, '', 0, 0);
create table erasure_log (at {time} not null, command text not null, exchanges bigint not null);

-- Sums kept in step with exchange_log. A key cannot hold null, so '' stands for it.
create table hourly (
    hour {time} not null, app text not null, upstream text not null, model text not null, contract text not null,
    source text not null, outcome text not null, verdict text not null, handoff integer not null,
    in_run integer not null, exchanges bigint not null, tokens_in bigint not null, tokens_out bigint not null,
    tokens_cached bigint not null,
    primary key (hour, app, upstream, model, contract, source, outcome, verdict, handoff, in_run)
) {without_rowid};

-- A draft's text as the log may keep it. Its unmasked text is in draft_text, and only for a while.
create table draft_log (
    id text primary key, at {time} not null, app text, contract text not null, kind text not null,
    handoff integer, reasons text not null, status text not null, reviewer text, decided_at {time}, taken_at {time},
    question text, answer text, sources text, final text, tries integer not null, next_try_at {time}
);
create index draft_log_status on draft_log (status, at);
create index draft_log_untaken on draft_log (next_try_at) where next_try_at is not null;
create table draft_text (
    id text primary key, expires_at {time} not null, question text not null, answer text not null,
    sources text not null, final text
);
create index draft_text_expiry on draft_text (expires_at);

create table gate_log (
    id text primary key, at {time} not null, suite text not null, version text, model text, outcome text not null,
    cases integer not null, accuracy double precision not null, live_calls integer not null
);
create table gate_report (id text primary key, report text not null);

create view exchanges as
select id, at, app, run, upstream, api, model, cassette, source, attempt, outcome, status, streamed, contract,
    verdict, action, handoff, finish, tool_calls, tokens_in, tokens_out, latency_ms,
    (select prompt from exchange_text where seq = exchange_log.seq) as prompt,
    (select reply from exchange_text where seq = exchange_log.seq) as reply
from exchange_log;

create view refusals as
select exchange_id, at, app, run, source, attempt, model, contract, reason, field, action from refusal_log
"""
_FORMAT_1_SQLITE = """
-- No triggers: indexing a row costs more than the rest of its exchange, so it is done later.
create virtual table exchange_search using fts5(prompt, reply, content=exchange_text, content_rowid=seq, columnsize=0)
"""
_FORMAT_1_POSTGRES = """
create table exchange_search (seq bigint primary key, words tsvector not null);
create index exchange_search_words on exchange_search using gin (words);
-- The planner's statistics would keep samples of text after it is erased.
alter table exchange_text alter prompt set statistics 0, alter reply set statistics 0, alter detail set statistics 0;
alter table exchange_search alter words set statistics 0;
alter table draft_log alter question set statistics 0, alter answer set statistics 0, alter final set statistics 0;
alter table draft_text alter question set statistics 0, alter answer set statistics 0, alter final set statistics 0,
    alter sources set statistics 0;
alter table gate_report alter report set statistics 0;
create table log_version (version integer not null);
insert into log_version values (0)
"""

_FORMAT_2 = """
alter table exchange_log add column token_name text;

-- Sums, so that a stranger's requests add no rows. A key cannot hold null, so '' stands for it.
create table turned_away_log (
    hour {time} not null, status integer not null, code text not null, app text not null, requests bigint not null,
    primary key (hour, status, code, app)
) {without_rowid};

create view turned_away as select hour, status, code, nullif(app, '') as app, requests from turned_away_log;

{replace_exchanges} as
select id, at, app, run, upstream, api, model, cassette, source, attempt, outcome, status, streamed, contract,
    verdict, action, handoff, finish, tool_calls, tokens_in, tokens_out, latency_ms,
    (select prompt from exchange_text where seq = exchange_log.seq) as prompt,
    (select reply from exchange_text where seq = exchange_log.seq) as reply,
    token_name
from exchange_log
"""

MIGRATIONS = (
    Migration("m001_first_schema", _FORMAT_1, _FORMAT_1_SQLITE, _FORMAT_1_POSTGRES),
    Migration("m002_second_format", _FORMAT_2),
)
FORMAT_VERSION = len(MIGRATIONS)

# The format that brought each later table and column. A reader cannot migrate, so it asks `Connection.has`.
ADDED_IN = {"token_name": 2, "turned_away_log": 2}

TABLES = (
    "exchange_log",
    "exchange_text",
    "refusal_log",
    "log_state",
    "erasure_log",
    "hourly",
    "draft_log",
    "draft_text",
    "gate_log",
    "gate_report",
    "turned_away_log",
)


def _statements(schema: str, **spellings: str) -> list[str]:
    """A schema's statements, with one database's spellings filled in."""
    without_comments = "\n".join(line for line in schema.splitlines() if not line.startswith("--"))
    return [statement for statement in without_comments.format(**spellings).split(";") if statement.strip()]
