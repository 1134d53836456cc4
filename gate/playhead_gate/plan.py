"""What a gate would spend, found by replaying it with no live call and no row in the log."""

from dataclasses import dataclass

from playhead.audit import prices
from playhead.audit.exchange import Exchange
from playhead_gate.gate import Gate
from playhead_gate.results import CaseResult, SuiteResult
from playhead_gate.runner import Runner

CHARACTERS_PER_TOKEN = 4
_USUAL_OUTPUT_TOKENS = 100


@dataclass(frozen=True)
class LiveCase:
    id: str
    calls: int
    why: str


@dataclass(frozen=True)
class SuitePlan:
    suite: str
    version: str | None
    cases: int
    live_calls: int
    # An app stops at its first miss, so the calls that would follow cannot be seen.
    is_lower_bound: bool
    tokens_in: int
    tokens_out: int
    cost: float | None
    live: list[LiveCase]


async def plan(gate: Gate) -> list[SuitePlan]:
    asks_everything = gate.settings.mode in ("record", "live")
    async with gate.pipeline(logged=False) as pipeline:
        results = [await Runner(candidate, pipeline, "replay").run() for candidate in gate.candidates]
    return [_suite_plan(result, asks_everything) for result in results]


def _suite_plan(result: SuiteResult, asks_everything: bool) -> SuitePlan:
    calls = {case.case.id: _live_calls(case, asks_everything) for case in result.cases}
    usual_output = (result.baseline and result.baseline.totals.tokens_out_mean) or _USUAL_OUTPUT_TOKENS
    estimates = [
        (
            call.model,
            call.tokens_in or len(call.prompt or "") // CHARACTERS_PER_TOKEN + 1,
            call.tokens_out or round(usual_output),
        )
        for case_calls in calls.values()
        for call in case_calls
    ]
    costs = [prices.cost(*estimate) for estimate in estimates]
    return SuitePlan(
        suite=result.suite.name,
        version=result.version,
        cases=len(result.cases),
        live_calls=len(estimates),
        is_lower_bound=result.suite.table.prompts is None and any(call.outcome == "miss" for call in result.exchanges),
        tokens_in=sum(tokens_in for _, tokens_in, _ in estimates),
        tokens_out=sum(tokens_out for _, _, tokens_out in estimates),
        cost=None if None in costs else round(sum(filter(None, costs)), 8),
        live=[LiveCase(case_id, len(live), _why(live[0])) for case_id, live in calls.items() if live],
    )


def _live_calls(case: CaseResult, asks_everything: bool) -> list[Exchange]:
    return [call for trial in case.trials for call in trial.exchanges if asks_everything or call.outcome == "miss"]


def _why(call: Exchange) -> str:
    """A miss's explanation, without its first and last lines, which say that it missed and how to record it."""
    lines = (call.detail or "").splitlines()[1:-1] if call.outcome == "miss" else ["this mode asks everything again"]
    return "\n".join(line.strip() for line in lines)
