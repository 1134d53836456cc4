"""Saving a result as the baseline."""

from collections.abc import Callable

import msgspec

from playhead_gate.baseline import FORMAT, Baseline, FrozenCase, save_baseline
from playhead_gate.golden.cases import digest
from playhead_gate.reports.summary import hidden
from playhead_gate.results import CaseResult, SuiteResult


def freeze(result: SuiteResult, hide: Callable[[str], str], *, accept: bool) -> bool:
    """Save the baseline if the result may become one. A note on the result says what was done."""
    file = result.suite.baseline_file
    failed = {finding.rule for finding in result.failures} - {"scoring_changed"}
    if result.undecided:
        refusal = "not everything could be checked"
    elif "shrunk" in failed:
        refusal = "even --accept does not drop a case; `playhead golden retire` does"
    elif failed and not accept:
        refusal = "the result fails. Add --accept to make it the baseline all the same"
    else:
        save_baseline(file, _baseline(result, hide))
        result.notes.append(f"Saved the baseline in {file}.")
        return True
    result.notes.append(f"The baseline was not saved: {refusal}.")
    return False


def _baseline(result: SuiteResult, hide: Callable[[str], str]) -> Baseline:
    totals = result.totals()
    rounded = {name: round(value, 6) for name, value in msgspec.structs.asdict(totals).items() if value is not None}
    return Baseline(
        format=FORMAT,
        version=result.version,
        fingerprint=result.fingerprint,
        model=result.model,
        scoring=result.suite.scoring(),
        totals=msgspec.structs.replace(totals, **rounded),
        cases={case.case.id: _frozen(case, hide) for case in result.cases},
        retired=result.baseline.retired if result.baseline else {},
    )


def _frozen(result: CaseResult, hide: Callable[[str], str]) -> FrozenCase:
    tokens = result.tokens()
    count = None if tokens is None else int(tokens) if tokens.denominator == 1 else float(tokens)
    got = hidden(result.shown.got, hide, longest=200)
    return FrozenCase(result.passed, digest(result.case.expected), count, result.why, got)
