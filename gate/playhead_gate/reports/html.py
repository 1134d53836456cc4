"""One page that needs nothing else, with the baseline and the candidate side by side."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from playhead_gate.reports import figures
from playhead_gate.reports.summary import Report


def render(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    return environment.get_template("report.html").render(groups=figures.by_suite(report.suites), figures=figures)
