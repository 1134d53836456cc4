"""One request through the proxy, and what came of it."""

import os
from typing import Literal, TypedDict

from msgspec import Struct

from playhead import clock
from playhead.contract.verdict import Reason
from playhead.jsonio import Json
from playhead.review.drafts import Draft

Outcome = Literal["ok", "miss", "upstream_error", "aborted"]
ReplySource = Literal["live", "replay", "fault", "stub"]
Verdict = Literal["accepted", "refused", "unchecked"]
Action = Literal["passed", "cleaned", "extracted", "log", "retry", "fallback", "error", "shadow", "review"]


class CalledTool(TypedDict):
    """A tool call. Arguments that are not JSON stay text."""

    name: str
    arguments: Json


class Exchange(Struct, kw_only=True, gc=False):
    """The fields of the log's `exchanges` view, with the reasons for a refusal.

    In memory `prompt` and `reply` are whole, secrets aside. The log keeps what its `text` setting allows.
    """

    id: str
    at: str
    app: str | None = None
    # Whose token the call came with. `app` may be a label that the caller chose.
    token_name: str | None = None
    run: str | None = None
    upstream: str
    api: str | None = None
    model: str | None = None
    cassette: str | None = None
    # Equal for requests that mean the same. Not logged.
    key: str = ""
    source: ReplySource = "live"
    # False for a tool's own HTTP call. Not logged.
    is_model_call: bool = True
    # The request was really sent to the provider.
    went_live: bool = False
    attempt: int = 1
    # For a retry, the id of the app's own call.
    first_attempt: str | None = None
    # Shared by the calls that continue one history. It is known once the exchange has been logged.
    conversation: str | None = None
    trace_id: str | None = None
    outcome: Outcome = "ok"
    status: int | None = None
    streamed: bool = False
    contract: str | None = None
    contract_version: str | None = None
    verdict: Verdict | None = None
    action: Action | None = None
    handoff: bool | None = None
    finish: str | None = None
    tool_calls: tuple[str, ...] = ()
    # The same calls with their arguments, unmasked and cleaned. The log masks them like any text.
    calls: list[CalledTool] = []
    # The names of the tools in the request. None if the provider holds their definitions. Not logged.
    offered_tools: tuple[str, ...] | None = None
    tokens_in: int | None = None
    tokens_out: int | None = None
    tokens_cached: int | None = None
    # Of `tokens_in`, those that were written to the provider's cache.
    tokens_written: int | None = None
    # What else its price depends on.
    tariff: str | None = None
    latency_ms: float = 0
    # How long the provider took, also on a replay.
    provider_ms: int | None = None
    prompt: str | None = None
    reply: str | None = None
    reasons: tuple[Reason, ...] = ()
    # Why it missed or failed, already safe to show.
    detail: str | None = None
    # How a request that missed differs from the nearest take. Not logged.
    differences: tuple[str, ...] = ()
    # The model's text as the app got it, after unmasking and cleaning. Never a fallback, and never logged.
    answer: str | None = None
    # The model wrote a secret of its own, which a replay cannot give back. Not logged.
    lacks_secret: bool = False
    draft: Draft | None = None

    @property
    def reached_app(self) -> bool:
        """Whether the app got the model's reply, and not a fallback or an error."""
        return self.outcome == "ok" and self.action in (None, "passed", "cleaned", "extracted", "log")

    @property
    def was_replayed(self) -> bool:
        return self.source == "replay" and self.outcome != "miss"


def new_identity() -> tuple[str, str]:
    """A new id and the current time. Ids sort by time and are unique across processes."""
    microseconds = clock.time_ns() // 1000
    # Not `random`: an app can seed the shared generator, and forked workers would all copy a private one.
    return f"{microseconds:013x}{os.urandom(3).hex()}", clock.stamp(microseconds // 1000)
