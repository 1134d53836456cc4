"""JUnit XML: a test for the gate's verdict, and one for each case."""

from xml.etree import ElementTree as Xml

from playhead.display import escape_controls
from playhead_gate.reports.figures import case_lines, case_tags, labelled_messages, score_line
from playhead_gate.reports.summary import CaseSummary, Report, SuiteSummary


def render(report: Report) -> str:
    root = Xml.Element("testsuites", name="playhead")
    for summary in report.suites:
        suite = Xml.SubElement(root, "testsuite", name=escape_controls(summary.title))
        details = [
            score_line(summary),
            *(f"{label}: {message}" for label, message in labelled_messages(summary)),
            *summary.notes,
        ]
        verdict = {0: None, 1: "failure"}.get(summary.exit_code, "error")
        _add_test(suite, "gate", verdict, summary.outcome, details)
        for case in summary.results:
            lines = [line for label, text in case_lines(case) for line in f"{label}: {text}".splitlines()]
            _add_test(suite, case.id, _outcome(summary, case), case_tags(case), lines)
        _count(suite)
    _count(root)
    Xml.indent(root)
    return Xml.tostring(root, encoding="unicode", xml_declaration=True) + "\n"


def _outcome(summary: SuiteSummary, case: CaseSummary) -> str | None:
    """A case's JUnit element. A wrong case that the gate tolerates is `skipped`, so CI agrees with the gate."""
    if case.passed:
        return None
    return "error" if case.undecided else "skipped" if summary.passed else "failure"


def _add_test(suite: Xml.Element, name: str, outcome: str | None, message: str, lines: list[str]) -> None:
    test = Xml.SubElement(suite, "testcase", classname=suite.attrib["name"], name=escape_controls(name))
    if outcome:
        Xml.SubElement(test, outcome, message=escape_controls(message)).text = "\n".join(map(escape_controls, lines))


def _count(element: Xml.Element) -> None:
    for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        element.set(attribute, str(len(element.findall(f".//{tag}"))))
