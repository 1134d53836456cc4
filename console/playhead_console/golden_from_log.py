"""What the log can tell a golden set: the input for a new case, and the articles that answers cite."""

from playhead.audit.read import queries
from playhead.audit.read.filters import Filter
from playhead.audit.transcript import messages_in, question_in
from playhead.database import store_for
from playhead.database.store import LogError
from playhead.errors import PlayheadError
from playhead_gate.golden import edit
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


def logged_input(suite: Suite, exchange_id: str) -> dict[str, str]:
    """The fields of a new case that come from a logged exchange's question."""
    with store_for(suite.settings).open() as db:
        question = question_in(messages_in(queries.get_exchange(db, exchange_id)["prompt"]))
    if not question:
        raise PlayheadError(f"The log holds no question for exchange {exchange_id}. Give the input yourself.")
    proposed = edit.proposed_case(suite, question, "")
    return {name: text for name, text in proposed.items() if text and text in question and name != "type"}


def _logged_replies(suite: Suite, *, is_needed: bool) -> list[str]:
    try:
        with store_for(suite.settings).open() as db:
            return [row["reply"] or "" for row in queries.list_exchanges(db, Filter(), _MOST_REPLIES)]
    except LogError:
        if is_needed:
            raise
        return []
