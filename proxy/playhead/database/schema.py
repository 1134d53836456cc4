"""The log's tables, in SQL that both databases read.

A released migration is never edited: add one, and raise `FORMAT_VERSION`.
Times are ISO 8601 text in UTC and flags are 0 or 1, so the views are the same everywhere.
"""

FIRST_SCHEMA = """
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
)


def statements(schema: str, **spellings: str) -> list[str]:
    """A schema's statements, with one database's spellings filled in."""
    without_comments = "\n".join(line for line in schema.splitlines() if not line.startswith("--"))
    return without_comments.format(**spellings).split(";")
