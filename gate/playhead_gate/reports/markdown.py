"""The report for a pull request or a CI summary."""

from collections.abc import Iterator

from playhead.display import code_span
from playhead.jsonio import Json
from playhead_gate.reports.figures import (
    HEADINGS,
    by_suite,
    case_group,
    case_table,
    case_tags,
    comparison_rows,
    display_calls,
    display_value,
    labelled_messages,
    score_line,
)
from playhead_gate.reports.summary import CaseSummary, Report, SuiteSummary
from playhead_gate.reports.triage import triage

_MOST_CASES = 100


def render(report: Report) -> str:
    lines = []
    for versions in by_suite(report.suites):
        rows = [[_code(name), *figures] for name, *figures in comparison_rows(versions)]
        lines += [f"## Playhead: {_code(versions[0].suite)}", "", *_table(HEADINGS, rows)]
        lines += _case_table_lines(versions)
        lines += [line for version in versions for line in _version_lines(version)]
    return "\n".join(lines)


def _case_table_lines(versions: list[SuiteSummary]) -> Iterator[str]:
    if not (table := case_table(versions)):
        return
    (corner, *names), *rows = table
    shown = [[_code(case_id), *outcomes] for case_id, *outcomes in rows[:_MOST_CASES]]
    yield from _table([corner, *map(_code, names)], shown)
    if len(rows) > _MOST_CASES:
        yield f"And {len(rows) - _MOST_CASES} more.\n"


def _version_lines(summary: SuiteSummary) -> Iterator[str]:
    yield from (f"### {_code(summary.title)}: {summary.headline}", "", score_line(summary), "")
    yield from (f"- **{label}**: {_code(message, 1000)}" for label, message in labelled_messages(summary))
    yield from (f"- {heading} ({len(ids)}): {_code(', '.join(ids))}" for heading, ids in summary.changes().items())
    yield from (f"- {_code(note)}" for note in summary.notes)
    yield ""
    cases = triage(summary)
    failing = [*cases.broken, *cases.undecided, *(case for case in cases.doubted if case.why), *cases.known_failures]
    has_calls = any(case.tool_calls is not None for case in failing)
    rows = [
        [
            _code(f"{case_group(case)}: {case.id}" if case.type else case.id),
            case_tags(case) + (f" by {_code(case.decided_by)}" if case.decided_by else ""),
            *(_code(display_value(value)) for value in (case.input, case.expected, _got(case))),
            *([_calls_cell(case)] if has_calls else []),
        ]
        for case in failing[:_MOST_CASES]
    ]
    yield from (
        _table(["case", "why", "input", "expected", "got", *(["calls"] if has_calls else [])], rows) if rows else ()
    )
    if len(failing) > _MOST_CASES:
        yield f"And {len(failing) - _MOST_CASES} more.\n"


def _calls_cell(case: CaseSummary) -> str:
    return _code("; ".join(display_calls(case).splitlines()), 1000)


def _got(case: CaseSummary) -> Json:
    return case.quote or (case.detail if case.got is None else case.got)


def _table(headings: list[str], rows: list[list[str]]) -> list[str]:
    lines = [headings, ["---"] * len(headings), *rows]
    return ["| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines] + [""]


def _code(text: str, longest: int = 300) -> str:
    return code_span(text if len(text) <= longest else f"{text[:longest]}...").replace("\\|", "\\ |")
