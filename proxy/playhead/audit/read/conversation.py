"""A conversation from end to end: what each call added to it, what the model replied, and what the app got."""

import json
from collections import Counter
from dataclasses import dataclass
from itertools import dropwhile

from playhead.audit.read import queries
from playhead.audit.read.statistics import cost_of
from playhead.audit.transcript import messages_in
from playhead.database.store import Connection, Row, placeholders
from playhead.wire.model import Message

# On each side of the exchange that was asked for.
MOST_CALLS = 400
_COLUMNS = [name for name in queries.EXCHANGE_COLUMNS if name != "prompt"]
_NODES = """
with recursive history (id, parent, text_seq) as (
    select id, parent, text_seq from turn_log where id in {}
    union select turn_log.id, turn_log.parent, turn_log.text_seq from turn_log
    join history on turn_log.id = history.parent
)
select id, parent, text_seq from history"""
_KEPT_FROM_THE_APP = {
    "retry": "Nothing yet: the model was asked again, and told why.",
    "fallback": "The contract's fallback.",
    "shadow": "The contract's fallback. The reply went to the inbox.",
    "review": "The contract's fallback, or an error. The reply went to the inbox.",
    "error": "An error.",
}


@dataclass(frozen=True)
class Step:
    """One call. `turns` are those of its prompt that earlier steps have not shown."""

    exchange: Row
    turns: list[Message]
    cost: float | None

    @property
    def calls(self) -> list[Row]:
        """The reply's tool calls. Their arguments are None where the log may not keep them."""
        names = json.loads(self.exchange["tool_calls"])
        kept: list[Row] = json.loads(self.exchange["calls"] or "[]")
        return kept or [{"name": name, "arguments": None} for name in names]

    @property
    def app_got(self) -> str:
        """What the app got, as a sentence. Its text is the exchange's `delivered`, if that is not the reply's."""
        row = self.exchange
        if row["outcome"] == "aborted":
            return "Not all of it: the app left before the end."
        if row["outcome"] != "ok":
            return f"An error, with status {row['status']}." if row["status"] != 200 else "A stream that broke off."
        if row["action"] in ("cleaned", "extracted"):
            return f"The reply, {row['action']}."
        return _KEPT_FROM_THE_APP.get(row["action"], "The reply as it was.")


@dataclass(frozen=True)
class LoggedConversation:
    steps: list[Step]
    # There are more calls than these.
    is_cut: bool = False

    def total(self, column: str) -> int:
        return sum(step.exchange[column] or 0 for step in self.steps)

    @property
    def cost(self) -> float | None:
        """What its priced calls cost at list prices, or None if none has a price."""
        costs = [step.cost for step in self.steps if step.cost is not None]
        return sum(costs) if costs else None


def conversation_of(db: Connection, exchange: Row) -> LoggedConversation:
    """The conversation that an exchange belongs to. One that has none is a conversation of its own."""
    if not exchange["conversation"]:
        return LoggedConversation([Step(exchange, messages_in(exchange["prompt"]), cost_of(exchange))])
    before = _calls_beside(db, exchange, "<=", "desc")
    after = _calls_beside(db, exchange, ">", "asc")
    rows = queries.with_reasons(db, [*reversed(before[:MOST_CALLS]), *after[:MOST_CALLS]])
    histories = _histories(db, [row["last_turn"] for row in rows])
    steps: list[Step] = []
    shown: list[int] = []
    for row, history in zip(rows, histories, strict=True):
        if row["first_attempt"]:
            # The rest is the first attempt's prompt and the refused reply.
            turns = _messages(db, history[-1:])[-1:]
        else:
            turns = _messages(db, _not_in(history, shown))
            shown = history or shown
        if steps and steps[-1].exchange["outcome"] == "ok":
            turns = _without_echo(turns)
        steps.append(Step({name: value for name, value in row.items() if name != "last_turn"}, turns, cost_of(row)))
    return LoggedConversation(steps, is_cut=max(len(before), len(after)) > MOST_CALLS)


def _calls_beside(db: Connection, exchange: Row, comparison: str, order: str) -> list[Row]:
    own = f"""
        select seq, id, {", ".join(queries.PRICE_COLUMNS)}, detail, last_turn
        from exchange_log left join exchange_text using (seq)
        where conversation = ? and seq {comparison} (select seq from exchange_log where id = ?)
        order by seq {order} limit ?"""
    columns = ", ".join([*_COLUMNS, *queries.PRICE_COLUMNS, "detail", "last_turn"])
    sql = f"select {columns} from ({own}) as own join exchanges using (id) order by seq {order}"
    return list(db.rows(sql, [exchange["conversation"], exchange["id"], MOST_CALLS + 1]))


def _histories(db: Connection, last_nodes: list[int | None]) -> list[list[int]]:
    """For each node, the numbers of the texts that lead to it."""
    known = list(filter(None, last_nodes))
    nodes = {node: (parent, text) for node, parent, text in db.execute(_NODES.format(placeholders(known)), known)}
    histories = []
    for node in last_nodes:
        texts = []
        while node in nodes:
            node, text = nodes[node]
            texts.append(text)
        histories.append(texts[::-1])
    return histories


def _not_in(history: list[int], shown: list[int]) -> list[int]:
    """The texts of a history that another lacks. An agent may change one turn, such as its system prompt."""
    left = Counter(shown)
    new = []
    for text in history:
        left[text] -= 1
        if left[text] < 0:
            new.append(text)
    return new


def _messages(db: Connection, seqs: list[int]) -> list[Message]:
    texts = [db.value("select text from turn_text where seq = ?", [seq]) for seq in seqs]
    return [message for text in texts for message in messages_in(text)]


def _without_echo(turns: list[Message]) -> list[Message]:
    """The turns without the app's copy of the reply that the step before has shown."""
    start = next((index for index, turn in enumerate(turns) if turn.role not in ("system", "developer")), len(turns))
    return [*turns[:start], *dropwhile(lambda turn: turn.role == "assistant", turns[start:])]
