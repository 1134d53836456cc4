"""What the log can tell a golden set: the input for a new case, and the articles that answers cite."""

import json
from collections.abc import Sequence

from playhead.audit.read import queries
from playhead.audit.read.filters import Filter
from playhead.audit.transcript import messages_in
from playhead.database import store_for
from playhead.database.store import Connection, LogError
from playhead.errors import PlayheadError
from playhead.review import inbox
from playhead_gate.golden.proposing import LoggedCall, ProposedCase, propose_case
from playhead_gate.suite import Suite
from playhead_gate.support import coverage as support_coverage
from playhead_gate.support.grading import SupportScorer

_MOST_REPLIES = 20_000


def check_coverage(suite: Suite, min_citations: int) -> support_coverage.Coverage:
    """The questions that a support suite lacks. The log is needed only if `min_citations` is above 0."""
    scorer = SupportScorer(suite)
    replies = _logged_replies(suite, is_needed=min_citations > 0)
    citations = support_coverage.citations_in(replies, scorer)
    cases = scorer.cases(scorer.open().rows)
    return support_coverage.coverage(scorer, cases, citations, min_citations)


def logged_call(db: Connection, exchange_id: str) -> LoggedCall:
    """What the app asked in an exchange, and the best reply that the log has.

    A golden set is kept for good, so this is the log's own copy, and never a draft's unmasked text.
    """
    row = queries.get_exchange(db, exchange_id)
    # A retry's own prompt is Playhead's complaint.
    first = queries.get_exchange(db, row["first_attempt"]) if row["first_attempt"] else row
    messages = messages_in(first["prompt"])
    if inbox.has_draft(db, exchange_id):
        draft = inbox.get_draft(db, exchange_id)
        if draft["status"] in ("edited", "rejected"):
            return LoggedCall(messages, draft["final"], sources=draft["final_sources"])
    if row["reasons"]:
        return LoggedCall(messages)
    reply = row["delivered"] if row["action"] in ("cleaned", "extracted") else None
    return LoggedCall(messages, reply or row["reply"], json.loads(row["calls"] or "[]"))


def proposed_inputs(suite: Suite, exchange_ids: Sequence[str]) -> list[ProposedCase]:
    """A case for each logged exchange. Raises if one has no question in the log."""
    with store_for(suite.settings).open() as db:
        proposed = [propose_case(suite, logged_call(db, each)) for each in exchange_ids]
    for exchange_id, case in zip(exchange_ids, proposed, strict=True):
        if not any(case.inputs.values()):
            raise PlayheadError(f"The log holds no question for exchange {exchange_id}. Give the input yourself.")
    return proposed


def _logged_replies(suite: Suite, *, is_needed: bool) -> list[str]:
    try:
        with store_for(suite.settings).open() as db:
            return [row["reply"] or "" for row in queries.list_exchanges(db, Filter(), _MOST_REPLIES)]
    except LogError:
        if is_needed:
            raise
        return []
