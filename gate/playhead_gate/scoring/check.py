"""Checks: what one is given, what it returns, and the loop that fills in a trial from them."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from playhead.audit.exchange import CalledTool, Exchange
from playhead.contract.parsing import parse
from playhead.errors import RequestError
from playhead.jsonio import Json
from playhead_gate.golden.cases import Case
from playhead_gate.judges import Judge, JudgeFailedError, JudgeVerdict
from playhead_gate.run.client import JudgeClient, why_unanswered
from playhead_gate.run.results import Doubt, Trial
from playhead_gate.scoring.user_code import UserCodeError


@dataclass(frozen=True)
class Observed:
    """What a target did for one case, with the client for a judge's own model calls."""

    reply: str
    exchanges: Sequence[Exchange]
    judge_client: JudgeClient

    @cached_property
    def value(self) -> Json:
        """The reply, read as JSON."""
        return parse(self.reply).value

    @cached_property
    def calls(self) -> list[CalledTool]:
        """The tool calls that the app received, in order."""
        return [call for exchange in self.exchanges if exchange.reached_app for call in exchange.calls]


@dataclass(frozen=True, slots=True)
class CheckResult:
    """What one check found. All but a right one have a code, and a sentence for a person."""

    verdict: Literal["right", "wrong", "doubt", "undecided"]
    code: str = ""
    sentence: str = ""
    # The words of the reply that are at fault.
    quote: str | None = None
    # The name of the judge, if one was asked.
    judge: str | None = None
    # The reply is so far off that the later checks would add nothing.
    is_final: bool = False
    # It is worth telling only of a reply that has no other fault.
    is_secondary: bool = False


RIGHT = CheckResult("right")
Check = Callable[[Case, Observed], Awaitable[CheckResult]]


def wrong(code: str, sentence: str, *, quote: str | None = None, is_final: bool = False) -> CheckResult:
    return CheckResult("wrong", code, sentence, quote, is_final=is_final)


@dataclass(frozen=True)
class JudgedCheck:
    """A check that asks a judge. `ask` returns None when there is nothing to ask about."""

    judge: Judge
    code: str
    # For a verdict that gives no reason of its own.
    sentence: str
    ask: Callable[[Case, Observed], Awaitable[JudgeVerdict | None]]

    async def __call__(self, case: Case, observed: Observed) -> CheckResult:
        name = self.judge.name
        try:
            verdict = await self.ask(case, observed)
        except JudgeFailedError as error:
            runs = observed.judge_client.runs
            code, detail = (why_unanswered(runs[-1]) if runs else None) or ("judge_failed", None)
            return CheckResult("undecided", code, "\n".join(filter(None, [str(error), detail])), judge=name)
        if verdict is None:
            return RIGHT
        if not verdict.is_fault:
            return CheckResult("right", judge=name)
        sentence = verdict.reason or self.sentence
        return CheckResult("wrong" if verdict.is_sure else "doubt", self.code, sentence, verdict.quote, name)


async def run_checks(checks: Sequence[Check], case: Case, observed: Observed, trial: Trial) -> None:
    """Run the checks in order, and write what they find into the trial."""
    for check in checks:
        # A wrong reply needs no second, paid reason.
        if trial.why and isinstance(check, JudgedCheck):
            continue
        try:
            result = await check(case, observed)
        except (RequestError, UserCodeError) as error:
            result = CheckResult("undecided", "check_failed", str(error))
        if not (result.is_secondary and trial.why):
            _record(result, trial)
        if result.is_final or trial.is_undecided:
            break


def _record(result: CheckResult, trial: Trial) -> None:
    if result.judge:
        trial.decided_by = result.judge
    if result.verdict == "undecided":
        trial.mark_undecided(result.code, result.sentence)
    elif result.verdict == "doubt":
        trial.doubts.append(Doubt(result.code, result.sentence, result.quote))
    elif result.verdict == "wrong":
        if trial.decided_by and not (trial.why or result.judge):
            trial.decided_by = "code"
        if result.code not in trial.why:
            trial.why.append(result.code)
        trial.quote = trial.quote or result.quote
        trial.detail = "\n".join(filter(None, [trial.detail, result.sentence]))
