"""Keeping a reply from the app, for a person to decide."""

from playhead import clock, jsonio
from playhead.audit.exchange import Exchange
from playhead.audit.transcript import question_in
from playhead.contract.answers import AgentAnswer
from playhead.contract.verdict import describe
from playhead.pipeline.prepare import PreparedRequest
from playhead.review.drafts import Draft, DraftText


def draft_of(request: PreparedRequest, exchange: Exchange, answer: AgentAnswer, expire_after: str) -> Draft:
    def clean(text: str) -> str:
        return jsonio.printable(request.scrubber.text(text))

    # Each retry has added the refused reply and our complaint to the app's own turns.
    turns = request.prompt.turns[: len(request.prompt.turns) - 2 * (exchange.attempt - 1)]
    return Draft(
        id=exchange.id,
        at=exchange.at,
        expires_at=clock.now(clock.seconds_in(expire_after) or 0),
        app=exchange.app,
        contract=exchange.contract or "",
        kind="shadow" if exchange.action == "shadow" else "refused",
        handoff=answer.handoff,
        reasons=describe(exchange.reasons),
        text=DraftText(clean(question_in(turns)), clean(answer.text), tuple(map(clean, answer.sources))),
    )
