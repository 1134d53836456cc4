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
            replace_refusals="drop view refusals; create view refusals",
            joined_turns="group_concat(text, char(10, 10))",
        )

    def postgres_statements(self) -> list[str]:
        return _statements(
            f"{self.shared};{self.postgres}",
            key="bigint primary key",
            time='text collate "C"',
            without_rowid="",
            # This keeps the view's grants, and the views that users have built on it. New columns must come last.
            replace_exchanges="create or replace view exchanges",
            replace_refusals="create or replace view refusals",
            joined_turns="string_agg(text, chr(10) || chr(10) order by id)",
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
alter table exchange_log add column conversation text;
alter table exchange_log add column trace_id text;
alter table exchange_log add column first_attempt text;
alter table exchange_log add column contract_version text;
alter table exchange_log add column tokens_written bigint;
alter table exchange_log add column tariff text;
-- Digests by which a later call finds the conversation that it continues.
alter table exchange_log add column history_key text;
alter table exchange_log add column reply_key text;
alter table exchange_log add column state_key text;
create index exchange_log_conversation on exchange_log (conversation, seq) where conversation is not null;
create index exchange_log_trace on exchange_log (trace_id) where trace_id is not null;
create index exchange_log_history on exchange_log (history_key, seq) where history_key is not null;
create index exchange_log_state on exchange_log (state_key) where state_key is not null;

-- Each distinct turn is stored once, and a node stands for a history. Format 1's rows keep their own `prompt`.
create table turn_text (seq {key}, digest text not null, text text not null);
create unique index turn_text_digest on turn_text (digest);
create table turn_log (id {key}, parent bigint, text_seq bigint not null, digest text not null);
create unique index turn_log_digest on turn_log (digest);
create index turn_log_parent on turn_log (parent) where parent is not null;
create index turn_log_text on turn_log (text_seq);
alter table exchange_text add column last_turn bigint;
alter table exchange_text add column calls_seq bigint;
alter table exchange_text add column delivered text;
alter table exchange_text add column prompt_length bigint;
create index exchange_text_turn on exchange_text (last_turn) where last_turn is not null;
create index exchange_text_calls on exchange_text (calls_seq) where calls_seq is not null;
alter table log_state add column indexed_turn bigint not null default 0;

-- Sums are also kept apart by what their price depends on. Each database then changes the key in its own way.
alter table hourly add column tokens_written bigint not null default 0;
alter table hourly add column tariff text not null default '';

alter table gate_log add column unchecked integer;
alter table gate_log add column fingerprint text;
alter table gate_log add column git_commit text;

-- What a reviewer changed besides the text, who has a draft open, and whether its reply was erased undelivered.
alter table draft_log add column final_sources text;
alter table draft_log add column final_handoff integer;
alter table draft_log add column decision_key text;
alter table draft_log add column claimed_by text;
alter table draft_log add column claimed_until {time};
alter table draft_log add column is_lost integer not null default 0;
alter table draft_text add column final_sources text;
alter table draft_text add column prompt text;

-- Each version of a contract that has refused a reply. A version is a digest of the definition.
create table contract_log (
    version text primary key, name text not null, first_used {time} not null, definition text not null
);
create view contracts as select version, name, first_used, definition from contract_log;

-- Sums, so that a stranger's requests add no rows. A key cannot hold null, so '' stands for it.
create table turned_away_log (
    hour {time} not null, status integer not null, code text not null, app text not null, requests bigint not null,
    primary key (hour, status, code, app)
) {without_rowid};

create view turned_away as select hour, status, code, nullif(app, '') as app, requests from turned_away_log;

{replace_exchanges} as
select id, at, app, run, upstream, api, model, cassette, source, attempt, outcome, status, streamed, contract,
    verdict, action, handoff, finish, tool_calls, tokens_in, tokens_out, latency_ms,
    (
        select coalesce(prompt, (
            with recursive history (id, parent, text_seq) as (
                select id, parent, text_seq from turn_log where id = own.last_turn
                union all
                select turn_log.id, turn_log.parent, turn_log.text_seq from turn_log
                join history on turn_log.id = history.parent
            )
            select {joined_turns} from (
                select id, (select text from turn_text where seq = text_seq) as text from history order by id
            ) as turns
        ))
        from exchange_text as own where seq = exchange_log.seq
    ) as prompt,
    (select reply from exchange_text where seq = exchange_log.seq) as reply,
    token_name, conversation, trace_id, first_attempt,
    (
        select text from exchange_text join turn_text on turn_text.seq = calls_seq
        where exchange_text.seq = exchange_log.seq
    ) as calls,
    (select delivered from exchange_text where seq = exchange_log.seq) as delivered,
    contract_version
from exchange_log;

{replace_refusals} as
select exchange_id, at, app, run, source, attempt, model, contract, reason, field, action,
    (select contract_version from exchange_log where id = exchange_id) as contract_version
from refusal_log
"""
_FORMAT_2_SQLITE = """
create virtual table turn_search using fts5(text, content=turn_text, content_rowid=seq, columnsize=0);
alter table hourly rename to hourly_before;
create table hourly (
    hour text not null, app text not null, upstream text not null, model text not null, contract text not null,
    source text not null, outcome text not null, verdict text not null, handoff integer not null,
    in_run integer not null, tariff text not null default '', exchanges bigint not null, tokens_in bigint not null,
    tokens_out bigint not null, tokens_cached bigint not null, tokens_written bigint not null default 0,
    primary key (hour, app, upstream, model, contract, source, outcome, verdict, handoff, in_run, tariff)
) without rowid;
insert into hourly select hour, app, upstream, model, contract, source, outcome, verdict, handoff, in_run, tariff,
    exchanges, tokens_in, tokens_out, tokens_cached, tokens_written from hourly_before;
drop table hourly_before
"""
_FORMAT_2_POSTGRES = """
alter table hourly drop constraint hourly_pkey,
    add primary key (hour, app, upstream, model, contract, source, outcome, verdict, handoff, in_run, tariff);
-- A long text has several rows.
create table turn_search (seq bigint not null, words tsvector not null);
create index turn_search_seq on turn_search (seq);
create index turn_search_words on turn_search using gin (words);
alter table turn_text alter text set statistics 0;
alter table turn_search alter words set statistics 0;
alter table exchange_text alter delivered set statistics 0;
alter table draft_text alter final_sources set statistics 0, alter prompt set statistics 0
"""

MIGRATIONS = (
    Migration("m001_first_schema", _FORMAT_1, _FORMAT_1_SQLITE, _FORMAT_1_POSTGRES),
    Migration("m002_second_format", _FORMAT_2, _FORMAT_2_SQLITE, _FORMAT_2_POSTGRES),
)
FORMAT_VERSION = len(MIGRATIONS)

# The format that brought each later table and column. A reader cannot migrate, so it asks `Connection.has`.
ADDED_IN = dict.fromkeys(
    (
        *("token_name", "conversation", "trace_id", "first_attempt", "calls", "delivered", "contract_version"),
        *("tokens_written", "tariff", "is_lost", "turned_away_log", "turn_text", "turn_log", "contract_log"),
    ),
    2,
)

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
    "turn_text",
    "turn_log",
    "contract_log",
)


@dataclass(frozen=True)
class TextTable:
    """A table of text whose rows have a `seq`, its search index, and the column of `log_state` for its progress."""

    name: str
    columns: tuple[str, ...]
    index: str
    indexed: str

    @property
    def text(self) -> str:
        """SQL for all of a row's text."""
        return " || ' ' || ".join(f"coalesce({column}, '')" for column in self.columns)

    @property
    def length(self) -> str:
        return " + ".join(f"coalesce(length({column}), 0)" for column in self.columns)


EXCHANGE_TEXT = TextTable("exchange_text", ("prompt", "reply"), "exchange_search", "indexed_seq")
TURN_TEXT = TextTable("turn_text", ("text",), "turn_search", "indexed_turn")


def _statements(schema: str, **spellings: str) -> list[str]:
    """A schema's statements, with one database's spellings filled in."""
    without_comments = "\n".join(line for line in schema.splitlines() if not line.startswith("--"))
    return [statement for statement in without_comments.format(**spellings).split(";") if statement.strip()]
