"""Scoring one trial."""

from playhead import jsonio
from playhead.audit.exchange import Exchange
from playhead.contract.parsing import parse
from playhead.contract.verdict import describe
from playhead.pipeline.runs import Run
from playhead.privacy.placeholders import kind_of, placeholders_in
from playhead.privacy.scrubbing import SECRET
from playhead_gate.golden.cases import Case
from playhead_gate.run.client import JudgeClient, why_unanswered
from playhead_gate.run.results import NEEDS_REVIEW, PERSON, CaseResult, Trial
from playhead_gate.scoring.check import Observed, run_checks
from playhead_gate.scoring.scorer import Scorer
from playhead_gate.suite import Suite
from playhead_gate.targets import Output

# An app's other refusals may be of a tool call or of a step in prose, which were never meant to be JSON.
_UNREADABLE = {"not_json", "empty", "truncated"}


async def score_trial(scorer: Scorer, case: Case, output: Output, run: Run, judge_client: JudgeClient) -> Trial:
    suite = scorer.suite
    trial = Trial([exchange for exchange in run.exchanges if exchange.is_model_call], run.used_files)
    observed = Observed(output.text, trial.exchanges, judge_client)
    if suite.call_fields:
        trial.tool_calls = observed.calls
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
        await score_reply(scorer, case, observed, trial)
        trial.judging = [exchange for judge_run in judge_client.runs for exchange in judge_run.exchanges]
    if not trial.is_undecided and _may_depend_on_secret(trial, suite):
        cure = "Run this case live, or list the value in [privacy] not_secret."
        trial.mark_undecided("check_failed", f"The model wrote a secret, which no take holds. {cure}")
    return trial


async def score_reply(scorer: Scorer, case: Case, observed: Observed, trial: Trial) -> None:
    """Fill in the trial of a target that gave a reply."""
    trial.got = scorer.got(case, observed)
    trial.decided_by = scorer.decided_by
    trial.answer_key = scorer.answer_key(case, observed)
    if scorer.suite.wants_json:
        trial.is_json = isinstance(observed.value, dict)
    await run_checks(scorer.checks(case), case, observed, trial)


def hold_for_review(case: CaseResult, trial: Trial, suite: Suite) -> None:
    """Leave a trial that would pass undecided, if the suite wants a person to see its answer first."""
    review = suite.table.review
    if review is None or trial.why or trial.decided_by == PERSON:
        return
    if trial.doubts:
        trial.mark_undecided(NEEDS_REVIEW, "The judge is not sure of this answer.")
    elif review == "changed" and not case.baseline_has(trial):
        trial.mark_undecided(NEEDS_REVIEW, "Nobody has seen this answer yet.")


def _may_depend_on_secret(trial: Trial, suite: Suite) -> bool:
    """Whether the verdict might differ if the replay had given back a secret that the model wrote."""
    if not any(exchange.lacks_secret for exchange in trial.exchanges):
        return False
    is_scored = SECRET in map(kind_of, placeholders_in(jsonio.dumps_text([trial.got, trial.tool_calls])))
    # An app may have failed on the placeholder without showing it.
    return is_scored or (bool(trial.why) and not suite.table.prompts)


def _why_undecided(run: Run, output: Output) -> tuple[str, str | None] | None:
    if cause := why_unanswered(run):
        return cause
    if output.failure:
        return (output.failure, output.detail) if output.failure in ("unreachable", "not_pasted") else None
    if run.open_calls or run.abandoned:
        return "aborted", "The app answered without waiting for the end of the model's reply. Raise its time-out."
    return None


def _final_refusal(exchanges: list[Exchange]) -> Exchange | None:
    """A refusal by a contract, or a built-in one that the app did not recover from by asking the same thing again."""
    answered = [exchange for exchange in exchanges if exchange.outcome == "ok"]
    for index, exchange in enumerate(answered):
        if not exchange.reasons or exchange.action == "retry":
            continue
        was_asked_again = any(later.prompt == exchange.prompt for later in answered[index + 1 :])
        if exchange.contract or (exchange.api and not was_asked_again):
            return exchange
    return None


def _extracts(suite: Suite, exchange: Exchange) -> bool:
    return exchange.contract is not None and suite.settings.contracts[exchange.contract].extract
