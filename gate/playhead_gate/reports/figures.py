"""The wording and the table of figures that every format shares."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

from playhead.jsonio import Json
from playhead_gate.reports.summary import CaseSummary, JudgeSummary, SuiteSummary

HEADINGS = ["", "result", "accuracy", "valid JSON", "tokens in", "tokens out", "latency", "cost"]


def by_suite(summaries: list[SuiteSummary]) -> list[list[SuiteSummary]]:
    """The summaries grouped by suite, as the versions of one suite share a table."""
    names = dict.fromkeys(summary.suite for summary in summaries)
    return [[summary for summary in summaries if summary.suite == name] for name in names]


def comparison_rows(versions: list[SuiteSummary]) -> list[list[str]]:
    """A row for the baseline and one for each candidate, with what it costs beside how good it is."""
    rows = []
    if baseline := versions[0].baseline:
        rows.append([f"baseline {baseline['version'] or ''}".strip(), "", *_figures(baseline)])
    for version in versions:
        # A case that could not be checked is not a wrong one.
        unknown = {"accuracy": None} if any(case.undecided for case in version.results) else {}
        rows.append([_candidate_name(version), version.headline, *_figures(vars(version) | unknown)])
    return rows


def case_table(versions: list[SuiteSummary]) -> list[list[str]]:
    """Cases against candidates, under a row of headings, with failing cases first. Empty for a single candidate."""
    if len(versions) < 2:
        return []
    by_case = zip(*(version.results for version in versions), strict=True)
    ordered = sorted(by_case, key=lambda results: all(case.passed for case in results))
    rows = [[results[0].id, *map(_case_outcome, results)] for results in ordered]
    return [["case", *map(_candidate_name, versions)], *rows]


def score_line(summary: SuiteSummary, *, with_statistics: bool = True) -> str:
    """How many cases are right, how sure that figure is, and how many calls it took."""
    low, high = summary.accuracy_interval
    right = sum(case.passed for case in summary.results)
    chance = "" if summary.mcnemar_p is None else f"; McNemar mid-p {summary.mcnemar_p:.2g}"
    calls = f"{counted(summary.live_calls, 'live call')}, {summary.replayed} replayed"
    if unchecked := sum(case.undecided for case in summary.results):
        return f"{right}/{summary.cases} right, {unchecked} not checked; {calls}"
    if not with_statistics:
        return f"{right}/{summary.cases} right; {calls}"
    return f"{right}/{summary.cases} right (95% interval {low:.0%} to {high:.0%}{chance}); {calls}"


def labelled_messages(summary: SuiteSummary, *, with_cases: bool = True) -> list[tuple[str, str]]:
    """A label and a message for each rule that failed, could not be applied or was skipped, and a judge's notes."""
    doubted = summary.results if with_cases else []
    return [
        *((f"failed {entry.rule}", entry.message) for entry in summary.reasons),
        *(("undecided", message) for message in summary.undecided),
        *((f"skipped {entry.rule}", entry.message) for entry in summary.skipped),
        *((f"warning {entry.rule}", entry.message) for entry in summary.warnings),
        *((f"by {group}", tally) for group in ("type", "topic") if (tally := _tally(summary.results, group))),
        *(("warning", f"{case.id}: {warning}") for case in doubted for warning in case.warnings),
        *([("judge", _judge_cost(summary.judge))] if summary.judge else []),
    ]


def case_lines(case: CaseSummary) -> list[tuple[str, str]]:
    """A failing case as expected against got."""
    lines = [("input", display_value(case.input))]
    if not case.undecided:
        lines.append(
            (
                "expected",
                display_value(case.expected) + (" (changed since the baseline)" if case.expectation_changed else ""),
            )
        )
    if case.tool_calls is not None:
        lines.append(("calls", display_calls(case)))
    if case.got is not None:
        lines.append(("got", display_value(case.got)))
    extras = {"quote": case.quote, "detail": case.detail, "judge": case.decided_by}
    return lines + [(label, text) for label, text in extras.items() if text]


def display_calls(case: CaseSummary) -> str:
    """The tool calls that the app received, one to a line."""
    lines = [f"{call['name']} {display_value(call['arguments'])}" for call in case.tool_calls or ()]
    return "\n".join(lines) or "none"


def case_group(case: CaseSummary) -> str:
    return " / ".join(filter(None, [case.type, case.topic]))


def case_tags(case: CaseSummary) -> str:
    tags = [*(["critical"] if case.critical else []), *([case.change] if case.change in ("broke", "new") else [])]
    return ", ".join([*tags, *case.why])


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def display_value(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _candidate_name(summary: SuiteSummary) -> str:
    is_other_model = summary.baseline is not None and summary.baseline["model"] not in (None, summary.model)
    model = summary.model if summary.model_given or is_other_model else None
    return " on ".join(filter(None, [summary.version, model])) or "candidate"


def _case_outcome(case: CaseSummary) -> str:
    if case.passed:
        return "pass"
    return f"{'undecided' if case.undecided else 'fail'}: {', '.join(case.why)}"


def _tally(cases: list[CaseSummary], group: str) -> str:
    asked = Counter(getattr(case, group) for case in cases)
    passed = Counter(getattr(case, group) for case in cases if case.passed)
    return ", ".join(f"{name} {passed[name]}/{asked[name]}" for name in sorted(filter(None, asked)))


def _judge_cost(judge: JudgeSummary) -> str:
    price = "" if judge.cost is None else f"; ${judge.cost:.6f}"
    tokens = f"; {judge.tokens_in:,} tokens in, {judge.tokens_out:,} out{price}" if judge.tokens_in else ""
    return f"{counted(judge.live_calls, 'live call')}, {judge.replayed} replayed{tokens}"


def _figures(totals: Mapping[str, Any]) -> list[str]:
    formats = {
        "accuracy": "{:.1%}",
        "valid_json": "{:.1%}",
        "tokens_in_mean": "{:.1f}",
        "tokens_out_mean": "{:.1f}",
        "latency_ms_mean": "{:,.0f} ms",
        "cost": "${:.6f}",
    }
    return ["-" if totals[name] is None else spelling.format(totals[name]) for name, spelling in formats.items()]
