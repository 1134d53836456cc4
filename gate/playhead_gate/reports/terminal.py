"""The report for a terminal."""

from collections.abc import Iterator

import click

from playhead.display import aligned, escape_controls
from playhead_gate.plan import SuitePlan
from playhead_gate.reports.figures import (
    HEADINGS,
    by_suite,
    case_group,
    case_lines,
    case_table,
    case_tags,
    comparison_rows,
    counted,
    labelled_messages,
    score_line,
)
from playhead_gate.reports.summary import CaseSummary, Report, SuiteSummary
from playhead_gate.reports.triage import triage
from playhead_gate.scoring.rules import join_ids

_MOST_CASES = 50
_MOST_UNDECIDED = 3
_COLOURS = {"passed": "green", "saved": "green", "blocked": "red", "failed": "red", "by": "reset", "judge": "reset"}


def render(report: Report, *, is_verbose: bool = False) -> str:
    """What broke, in full. A verbose report also has the statistics, and the failures that the baseline knows."""
    blocks = []
    for versions in by_suite(report.suites):
        blocks += ["\n".join(_version_lines(version, is_verbose)) for version in versions]
        if table := case_table(versions):
            lines = aligned(table[: 1 + _MOST_CASES])
            if (more := len(table) - 1 - _MOST_CASES) > 0:
                lines.append(f"and {more} more; --html lists them all")
            blocks.append("\n".join(lines))
        if table or is_verbose:
            blocks.append("\n".join(aligned([[versions[0].suite, *HEADINGS[1:]], *comparison_rows(versions)])))
    return "\n\n".join(blocks)


def render_plans(plans: list[SuitePlan]) -> str:
    lines = []
    for plan in plans:
        name = f"{plan.suite} {plan.version or ''}".strip()
        if any(other.suite == plan.suite and other.model != plan.model for other in plans):
            name += f" on {plan.model}"
        title = click.style(escape_controls(name), bold=True)
        calls = f"{'at least ' if plan.is_lower_bound else ''}{counted(plan.live_calls, 'live call')}"
        lines.append(f"{title}: {len(plan.live)} of {plan.cases} cases would go live, with {calls}")
        causes = list(dict.fromkeys(case.why for case in plan.live))
        for why in causes[:_MOST_CASES]:
            lines.append("  " + escape_controls(", ".join(case.id for case in plan.live if case.why == why)))
            lines += [f"    | {escape_controls(line)}" for line in why.splitlines()]
        if len(causes) > _MOST_CASES:
            lines.append(f"  and {len(causes) - _MOST_CASES} more changes; --json lists them all")
        if plan.unknown:
            lines.append(f"  Unknown, as they did not run to their end: {escape_controls(join_ids(plan.unknown))}")
            lines.append("  `playhead gate --mode replay` shows why.")
        if plan.live:
            cost = "no list price for this model" if plan.cost is None else f"about ${plan.cost:.6f}"
            lines.append(f"  Estimate: {plan.tokens_in:,} tokens in, {plan.tokens_out:,} out; {cost}")
    return "\n".join(lines)


def _version_lines(summary: SuiteSummary, is_verbose: bool) -> Iterator[str]:
    title = click.style(escape_controls(summary.title), bold=True)
    yield f"{title}: {_coloured(summary.headline.upper())}  {score_line(summary, with_statistics=is_verbose)}"
    for heading, ids in summary.changes().items():
        yield f"  {heading} ({len(ids)}): {escape_controls(', '.join(ids[:_MOST_CASES]))}"
    for label, message in labelled_messages(summary):
        if is_verbose or summary.exit_code or not label.startswith("by "):
            yield f"  {_coloured(label)}: {escape_controls(message)}"
    cases = triage(summary)
    failing = [*cases.broken, *(case for case in cases.doubted if case.why)]
    if is_verbose:
        failing += cases.known_failures
    elif known := [case.id for case in cases.known_failures]:
        yield f"  failed in the baseline too ({len(known)}): {escape_controls(join_ids(known))}; --verbose shows them"
    shown = failing[:_MOST_CASES] + cases.undecided[:_MOST_UNDECIDED]
    group = ""
    for case in shown:
        if group != (group := case_group(case)):
            yield f"\n{click.style(escape_controls(group), underline=True)}"
        yield from _case_lines(case)
    if (more := len(failing) + len(cases.undecided) - len(shown)) > 0:
        yield f"\n  and {more} more; --json and --html list them all"
    yield from (f"\n{escape_controls(note)}" for note in summary.notes)


def _case_lines(case: CaseSummary) -> Iterator[str]:
    yield f"\n  {click.style(escape_controls(case.id), bold=True)}  {case_tags(case)}"
    for label, text in case_lines(case):
        lines = text.splitlines() if label in ("detail", "calls") else [text]
        if label != "detail":
            lines = [line if len(line) <= 400 else f"{line[:400]}..." for line in lines]
        # A CI runner takes a line that starts with `::` as a command, however far it is indented.
        yield from (f"    {'|' if number else label:<9}{escape_controls(line)}" for number, line in enumerate(lines))


def _coloured(label: str) -> str:
    return click.style(label, fg=_COLOURS.get(label.split()[0].lower(), "yellow"))
