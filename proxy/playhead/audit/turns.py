"""The turns of logged prompts. An agent sends its history again with every call, and the log stores it once.

`turn_text` holds each distinct text. `turn_log` is a tree: a node is a text that follows its parent, so it stands for
a whole history, and an exchange names its last node. A text or a node is deleted when nothing needs it any more.
"""

import hashlib
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from playhead import jsonio
from playhead.database.store import Connection, placeholders

_DIGEST_BYTES = 12
# A purge can empty the table, and the search index would overlook a number that was used again.
_NEXT_TEXT = (
    "select coalesce((select max(seq) from turn_text where seq > indexed_turn), indexed_turn) + 1 from log_state"
)
_UNUSED_NODES = """
select id, parent, text_seq from turn_log as node where id in {}
and not exists (select 1 from turn_log where parent = node.id)
and not exists (select 1 from exchange_text where last_turn = node.id)"""
_UNUSED_TEXTS = """
select seq from turn_text as text where seq in {}
and not exists (select 1 from turn_log where text_seq = text.seq)
and not exists (select 1 from exchange_text where calls_seq = text.seq)"""
_BATCH = 500
_USUALLY_NEW = 3


class LoggedTurn(NamedTuple):
    """One turn as the log keeps it. `role` is that of its first message."""

    role: str
    text: str
    digest: bytes

    @classmethod
    def of(cls, role: str, text: str) -> "LoggedTurn":
        return cls(role, text, hashlib.sha256(jsonio.encode(text)).digest()[:_DIGEST_BYTES])


def digest_of(turns: Iterable[LoggedTurn], scope: str = "") -> str:
    """A digest of these turns in this order."""
    joined = b"".join(map(attrgetter("digest"), turns))
    return _short(hashlib.sha256(jsonio.encode(scope) + joined))


def store_history(db: Connection, turns: Sequence[LoggedTurn]) -> int | None:
    """Stores the turns that are new, and returns the last node. Call it inside `db.writing()`."""
    nodes: dict[int, int | None] = {0: None}
    digests = b"".join(map(attrgetter("digest"), turns))

    def is_new(length: int) -> bool:
        digest = _short(hashlib.sha256(digests[: length * _DIGEST_BYTES]))
        nodes[length] = db.value("select id from turn_log where digest = ?", [digest])
        return nodes[length] is None

    # A node's ancestors are all there, so the stored lengths come before the new ones. Usually few are new.
    likely = len(turns) - _USUALLY_NEW
    known = likely if likely > 0 and not is_new(likely) else 0
    stored = bisect_left(range(1, len(turns) + 1), True, lo=known, key=is_new)
    node = nodes[stored]
    if stored == len(turns):
        return node
    history = hashlib.sha256(digests[: stored * _DIGEST_BYTES])
    first_id: int = db.value("select coalesce(max(id), 0) + 1 from turn_log")
    rows = []
    for node_id, turn in enumerate(turns[stored:], start=first_id):
        history.update(turn.digest)
        rows.append((node_id, node, store_text(db, turn), _short(history)))
        node = node_id
    db.execute_many("insert into turn_log (id, parent, text_seq, digest) values (?, ?, ?, ?)", rows)
    return node


def store_text(db: Connection, turn: LoggedTurn) -> int:
    """Stores the text if it is new, and returns its number."""
    digest = turn.digest.hex()
    seq: int | None = db.value("select seq from turn_text where digest = ?", [digest])
    if seq is None:
        seq = int(db.value(_NEXT_TEXT))
        db.execute("insert into turn_text (seq, digest, text) values (?, ?, ?)", [seq, digest, turn.text])
    return seq


def delete_unused_nodes(db: Connection, node_ids: Iterable[int | None]) -> set[int]:
    """Deletes those of the nodes, and of their ancestors, that nothing needs. Returns the numbers of their texts."""
    texts: set[int] = set()
    pending = list(set(filter(None, node_ids)))
    while batch := pending[-_BATCH:]:
        del pending[-_BATCH:]
        if unused := db.execute(_UNUSED_NODES.format(placeholders(batch)), batch).fetchall():
            ids, parents, text_seqs = zip(*unused, strict=True)
            db.execute(f"delete from turn_log where id in {placeholders(ids)}", ids)
            pending += set(filter(None, parents))
            texts.update(text_seqs)
    return texts


def unused_texts(db: Connection, seqs: Sequence[int]) -> list[int]:
    return [seq for (seq,) in db.execute(_UNUSED_TEXTS.format(placeholders(seqs)), seqs)]


def _short(digest: "hashlib._Hash") -> str:
    return digest.hexdigest()[: 2 * _DIGEST_BYTES]
