"""Telling which calls continue one history, with no help from the app.

A call continues an earlier one if its history is that call's, followed by that call's reply; or if it cites an id that
the provider gave that call. System prompts are left out, since agents change them on the way. The keys are digests of
masked text, so they tell no more than the log does.
"""

import hashlib
import string
from collections.abc import Sequence
from typing import NamedTuple

from playhead import jsonio
from playhead.audit.turns import LoggedTurn, digest_of
from playhead.database.store import Connection

_KEY_LENGTH = 16
# Clients write a reply out again in their own way, so only its words are compared.
_ONLY_WORDS = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
# Among calls with one history, the one with the same reply wins, and then one that nobody has continued yet.
_CONTINUED = """
select conversation from (
    select seq, conversation, reply_key from exchange_log where history_key = ? order by seq desc limit 20
) as earlier
order by
    case when reply_key = ? then 0 else 1 end,
    exists (select 1 from exchange_log where conversation = earlier.conversation and seq > earlier.seq),
    seq desc
limit 1"""


class Links(NamedTuple):
    """The keys by which a later call finds this one, and those by which this one finds an earlier."""

    history_key: str | None = None
    reply_key: str | None = None
    state_key: str | None = None
    earlier_history: str | None = None
    earlier_reply: str | None = None
    cited_state: str | None = None


def links_of(turns: Sequence[LoggedTurn], reply: str, scope: str, cited_id: str | None, own_id: str | None) -> Links:
    """The keys of a call with this history and this reply. Only calls with one `scope` are ever linked."""
    state_key = own_id and _key([], scope + own_id)
    if cited_id:
        cited = _key([], scope + cited_id)
        return Links(cited, None, state_key, earlier_history=cited, cited_state=cited)
    spoken = [turn for turn in turns if turn.role not in ("system", "developer")]
    own = Links(_key(spoken, scope), _reply_key(reply), state_key)
    end = next((index + 1 for index in reversed(range(len(spoken))) if spoken[index].role == "assistant"), 0)
    start = next((index + 1 for index in reversed(range(end)) if spoken[index].role != "assistant"), 0)
    if start == 0:
        return own
    said = " ".join(turn.text for turn in spoken[start:end])
    return own._replace(earlier_history=_key(spoken[:start], scope), earlier_reply=_reply_key(said))


def continued(db: Connection, links: Links) -> str | None:
    """The conversation that a call with these links continues, if the log has it."""
    found: str | None = None
    if links.cited_state:
        sql = "select conversation from exchange_log where state_key = ? order by seq desc limit 1"
        found = db.value(sql, [links.cited_state])
    if found is None and links.earlier_history:
        found = db.value(_CONTINUED, [links.earlier_history, links.earlier_reply or ""])
    return found


def _key(turns: Sequence[LoggedTurn], scope: str) -> str:
    return digest_of(turns, scope)[:_KEY_LENGTH]


def _reply_key(text: str) -> str:
    words = set(jsonio.encode(text).translate(_ONLY_WORDS).split()) - {b"assistant"}
    return hashlib.sha256(b" ".join(sorted(words))).hexdigest()[:_KEY_LENGTH]
