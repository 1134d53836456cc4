"""Saving a result as the baseline."""

import msgspec

from playhead_gate.baseline import FORMAT, Baseline, FrozenCase, save_baseline
from playhead_gate.golden.cases import digest
from playhead_gate.reports.redact import Hider
from playhead_gate.run.results import CaseResult, SuiteResult


def freeze(result: SuiteResult, hider: Hider, *, accept: bool) -> bool:
    """Save the baseline if the result may become one. A note on the result says what was done."""
    file = result.suite.baseline_file
    failed = {finding.rule for finding in result.failures} - {"scoring_changed"}
    if result.undecided:
        refusal = "not everything could be checked"
    elif "shrunk" in failed:
        refusal = "even --accept does not drop a case; `playhead golden retire` does"
    elif (failed or all(trial.broke_off for trial in result.trials)) and not accept:
        refusal = "the result fails. Add --accept to make it the baseline all the same"
    else:
        save_baseline(file, _baseline(result, hider))
        wrong = sum(not case.passed for case in result.cases)
        warning = f" {wrong} of its {len(result.cases)} cases fail, and cannot break until they are fixed."
        result.notes.append(f"Saved the baseline in {file}.{warning if wrong else ''}")
        return True
    result.notes.append(f"The baseline was not saved: {refusal}.")
    return False


def _baseline(result: SuiteResult, hider: Hider) -> Baseline:
    totals = result.totals()
    rounded = {name: round(value, 6) for name, value in msgspec.structs.asdict(totals).items() if value is not None}
    return Baseline(
        format=FORMAT,
        version=result.version,
        fingerprint=result.fingerprint,
        model=result.model,
        scoring=result.suite.scoring(),
        totals=msgspec.structs.replace(totals, **rounded),
        cases={case.case.id: _frozen(case, hider) for case in result.cases},
        retired=result.baseline.retired if result.baseline else {},
    )


def _frozen(result: CaseResult, hider: Hider) -> FrozenCase:
    # What a case spent before it crashed is no measure of what it needs.
    case, tokens = result.case, None if result.shown.broke_off else result.tokens()
    return FrozenCase(
        passed=result.passed,
        critical=case.critical,
        input=digest(case.input),
        expected=digest(case.expected),
        tokens_in=None if tokens is None else int(tokens) if tokens.denominator == 1 else float(tokens),
        why=result.why,
        got=hider.for_case(longest=200)(result.shown.got),
    )
