"""The log's schema. A released migration is never edited: add the next one and raise `database.VERSION`."""

from sqlite_utils import Database, Migrations

migrations = Migrations("playhead")

_FIRST_SCHEMA = """
create table exchange_log (
    id text not null, at text not null, app text, run text, upstream text not null, api text, model text,
    cassette text, source text not null, attempt integer not null, outcome text not null, status integer,
    streamed integer not null, contract text, verdict text, action text, handoff integer, finish text,
    tool_calls text not null, tokens_in integer, tokens_out integer, tokens_cached integer, latency_ms real not null,
    detail text, prompt text, reply text
);
create unique index exchange_log_id on exchange_log (id);
create index exchange_log_at on exchange_log (at);

create table refusal_log (
    exchange_id text not null, at text not null, app text, run text, source text not null, attempt integer not null,
    model text, contract text, reason text not null, field text, action text
);
create index refusal_log_exchange on refusal_log (exchange_id);
create index refusal_log_at on refusal_log (at);

create view exchanges as
select id, at, app, run, upstream, api, model, cassette, source, attempt, outcome, status, streamed, contract,
    verdict, action, handoff, finish, tool_calls, tokens_in, tokens_out, latency_ms, prompt, reply
from exchange_log;

create view refusals as
select exchange_id, at, app, run, source, attempt, model, contract, reason, field, action from refusal_log
"""


@migrations()
def m001_first_schema(db: Database) -> None:
    for statement in _FIRST_SCHEMA.split(";"):
        db.execute(statement)
