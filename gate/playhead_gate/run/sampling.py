"""How often a case is asked."""

from collections.abc import Iterator

from playhead_gate.baseline import Baseline
from playhead_gate.run.results import CaseResult
from playhead_gate.suite import SuiteTable


def rounds_to_ask(result: CaseResult, table: SuiteTable, baseline: Baseline | None) -> Iterator[range]:
    """Each round's sample numbers. The caller adds that round to `result` before it takes the next.

    The numbers depend only on the replies so far, so a replay asks for exactly the takes that were recorded.
    """
    yield range(table.repeat)
    # With only totals to go by, any failing case may be one that broke.
    used_to_pass = result.before.passed if result.before else baseline is not None and baseline.cases is None
    if used_to_pass and not result.passed:
        for number in range(1, table.confirm + 1):
            if not result.is_undecided:
                yield range(number * table.repeat, (number + 1) * table.repeat)
