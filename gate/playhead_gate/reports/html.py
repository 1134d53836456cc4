"""One page that needs nothing else. It leads with what broke, and marks how that differs from the baseline."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from playhead_gate.reports import figures, triage
from playhead_gate.reports.summary import Report


def render(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    return environment.get_template("report.html").render(
        groups=figures.by_suite(report.suites),
        verdict=next(each.headline for each in report.suites if each.exit_code == report.exit_code),
        at=report.at,
        commit=report.commit,
        figures=figures,
        triage=triage,
    )
