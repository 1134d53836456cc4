"""What a gate would spend, found by replaying it with no live call and no row in the log."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import msgspec

from playhead.audit import prices
from playhead.audit.exchange import Exchange
from playhead.proxy import Proxy
from playhead.settings.tables import Mode
from playhead_gate.gate import Gate
from playhead_gate.run.results import CaseResult, SuiteResult, Trial
from playhead_gate.run.runner import Runner
from playhead_gate.suite import Suite

CHARACTERS_PER_TOKEN = 4
_USUAL_OUTPUT_TOKENS = 100


@dataclass(frozen=True)
class LiveCase:
    """A case that would make live calls, and why."""

    id: str
    calls: int
    why: str


@dataclass(frozen=True)
class SuitePlan:
    """What one candidate would spend. As JSON, this is what `--plan --json` prints."""

    suite: str
    version: str | None
    model: str | None
    cases: int
    live_calls: int
    # Calls that depend on a live reply cannot be seen: an app's next step, a contract's retry, a confirmation.
    is_lower_bound: bool
    tokens_in: int
    tokens_out: int
    cost: float | None
    live: list[LiveCase]
    # Cases that ended early for a reason other than a miss, so that nobody knows what they would ask.
    unknown: list[str]


async def plan(gate: Gate) -> list[SuitePlan]:
    async with Proxy(gate.settings, logged=False) as proxy:
        results = [await Runner(candidate, proxy, "replay").run() for candidate in gate.candidates]
    return [_suite_plan(result, gate.settings.mode) for result in results]


def _suite_plan(result: SuiteResult, mode: Mode | None) -> SuitePlan:
    calls = {case.case.id: _live_calls(case, mode) for case in result.cases}
    # Cases that make the same request share its take.
    paid = {slot: call for case_calls in calls.values() for slot, call in case_calls.items()}
    usual_output = (result.baseline and result.baseline.totals.tokens_out_mean) or _USUAL_OUTPUT_TOKENS
    lengths = {call_id: size for trial in result.trials for call_id, size in trial.prompt_lengths.items()}
    estimates = [
        msgspec.structs.replace(
            call,
            tokens_in=call.tokens_in or lengths[call.id] // CHARACTERS_PER_TOKEN + 1,
            tokens_out=call.tokens_out or round(usual_output),
            tokens_cached=None,
            tariff=call.tariff or _tariff(call, result.suite),
        )
        for call in paid.values()
    ]
    costs = list(map(result.prices.cost, estimates))
    return SuitePlan(
        suite=result.suite.name,
        version=result.version,
        model=result.model,
        cases=len(result.cases),
        live_calls=len(estimates),
        is_lower_bound=any(_may_lead_to_more(result.suite, call) for call in paid.values()),
        tokens_in=sum(call.tokens_in or 0 for call in estimates),
        tokens_out=sum(call.tokens_out or 0 for call in estimates),
        cost=None if None in costs else round(sum(filter(None, costs)), 8),
        live=[LiveCase(case_id, len(live), _why_live(live.values())) for case_id, live in calls.items() if live],
        unknown=[
            case.case.id
            for case in result.cases
            if any(trial.ended_early or (trial.is_undecided and not _missed_a_model(trial)) for trial in case.trials)
        ],
    )


def _tariff(call: Exchange, suite: Suite) -> str | None:
    """The tariff that a call which missed would have."""
    upstream = suite.settings.upstream_by_name.get(call.upstream)
    return prices.tariff_of(upstream.url, None, 0) if upstream else None


def _missed_a_model(trial: Trial) -> bool:
    return trial.why == ["miss"] and any(call.outcome == "miss" for call in trial.exchanges + trial.judging)


def _live_calls(case: CaseResult, mode: Mode | None) -> dict[Hashable, Exchange]:
    """The calls that would go live, keyed so that equal requests count once. In `live` mode none is shared."""
    live: dict[Hashable, Exchange] = {}
    for sample, trial in enumerate(case.trials):
        places: Counter[str] = Counter()
        for call in trial.exchanges + trial.judging:
            places[call.key] += 1
            if (mode in ("record", "live") or call.outcome == "miss") and call.upstream != "nli":
                live[call.id if mode == "live" else (call.key, sample, places[call.key])] = call
    return live


def _may_lead_to_more(suite: Suite, call: Exchange) -> bool:
    retries = suite.settings.contracts[call.contract].retries if call.contract else 0
    return bool(suite.table.prompts is None or suite.table.confirm or suite.table.judge != "lexical" or retries)


def _why_live(calls: Iterable[Exchange]) -> str:
    """What differs from the nearest take. Without that take's name, one edit reads the same in every case."""
    miss = next((call for call in calls if call.outcome == "miss"), None)
    return "\n".join(miss.differences) if miss else "this mode asks everything again"
