"""Scoring one trial."""

from playhead import jsonio
from playhead.audit.exchange import Exchange
from playhead.contract.parsing import parse
from playhead.contract.verdict import describe
from playhead.errors import RequestError
from playhead.pipeline.runs import Run
from playhead.privacy.placeholders import kind_of, placeholders_in
from playhead.privacy.scrubbing import SECRET
from playhead.settings.upstreams import PROVIDERS
from playhead_gate.golden.cases import Case
from playhead_gate.judges import JudgeFailedError
from playhead_gate.run.client import JudgeClient
from playhead_gate.run.results import Trial
from playhead_gate.scoring.scorer import Scorer
from playhead_gate.suite import Suite
from playhead_gate.targets import Output

# An app's other refusals may be of a tool call or of a step in prose, which were never meant to be JSON.
_UNREADABLE = {"not_json", "empty", "truncated"}


async def score_trial(scorer: Scorer, case: Case, output: Output, run: Run, judge_client: JudgeClient) -> Trial:
    suite = scorer.suite
    trial = Trial([exchange for exchange in run.exchanges if exchange.is_model_call], run.used_files)
    if cause := _why_undecided(run, output):
        trial.mark_undecided(*cause)
    elif refusal := _final_refusal(run.exchanges):
        # The target may have been handed a fallback, which is never scored: only the model's own text is shown.
        trial.why = list(dict.fromkeys(reason.code for reason in refusal.reasons))
        trial.is_refused = True
        trial.detail = f"refused: {describe(refusal.reasons)}"
        value = parse(refusal.reply or "", extract=_extracts(suite, refusal)).value
        trial.got = value if isinstance(value, dict) else refusal.reply
        if suite.wants_json and (suite.table.prompts or _UNREADABLE.intersection(trial.why)):
            trial.is_json = isinstance(value, dict)
    elif output.failure:
        trial.why = [output.failure]
        trial.detail = output.detail
    else:
        await _compare(scorer, case, output.text, trial, judge_client)
    if not trial.is_undecided and _may_depend_on_secret(trial, suite):
        cure = "Run this case live, or list the value in [privacy] not_secret."
        trial.mark_undecided("check_failed", f"The model wrote a secret, which no take holds. {cure}")
    return trial


def _may_depend_on_secret(trial: Trial, suite: Suite) -> bool:
    """Whether the verdict might differ if the replay had given back a secret that the model wrote."""
    if not any(exchange.lacks_secret for exchange in trial.exchanges):
        return False
    is_scored = SECRET in map(kind_of, placeholders_in(jsonio.dumps_text(trial.got)))
    # An app may have failed on the placeholder without showing it.
    return is_scored or (bool(trial.why) and not suite.table.prompts)


def why_unanswered(run: Run) -> tuple[str, str | None] | None:
    """The code and detail of what kept a model from answering, even if the target swallowed the error."""
    if run.misses:
        return "miss", run.misses[0].detail
    if failures := run.failures:
        last = failures[-1]
        was_held_back = last.source == "live" and not last.went_live
        return "not_sent" if was_held_back else "upstream_error", _failure_detail(last)
    return ("not_sent", run.unanswered[0]) if run.unanswered else None


async def _compare(scorer: Scorer, case: Case, reply: str, trial: Trial, judge_client: JudgeClient) -> None:
    try:
        await scorer.compare(case, reply, trial, judge_client)
    except RequestError as error:
        trial.mark_undecided("check_failed", str(error))
    except JudgeFailedError as error:
        code, detail = why_unanswered(judge_client.runs[-1]) or ("judge_failed", None)
        trial.mark_undecided(code, "\n".join(filter(None, [str(error), detail])))
    for run in judge_client.runs:
        trial.judging += run.exchanges


def _why_undecided(run: Run, output: Output) -> tuple[str, str | None] | None:
    if cause := why_unanswered(run):
        return cause
    if output.failure:
        return ("unreachable", output.detail) if output.failure == "unreachable" else None
    if run.open_calls or run.abandoned:
        return "aborted", "The app answered without waiting for the end of the model's reply. Raise its time-out."
    return None


def _failure_detail(exchange: Exchange) -> str:
    detail = exchange.detail or f"the provider answered {exchange.status}"
    if exchange.status in (401, 403) and (provider := PROVIDERS.get(exchange.upstream)):
        return f"{detail}\nCheck the key in {provider.key_variables[0]}."
    return detail


def _final_refusal(exchanges: list[Exchange]) -> Exchange | None:
    """A refusal by a contract, or of the last reply. An app may recover from a built-in one by asking again."""
    last = next((exchange for exchange in reversed(exchanges) if exchange.api), None)
    finals = (row for row in exchanges if row.outcome == "ok" and row.reasons and row.action != "retry")
    return next((row for row in finals if row.contract or row is last), None)


def _extracts(suite: Suite, exchange: Exchange) -> bool:
    return exchange.contract is not None and suite.settings.contracts[exchange.contract].extract
