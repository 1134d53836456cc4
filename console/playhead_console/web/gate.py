"""The gate's history."""

import msgspec
from aiohttp import web

from playhead.audit import gate_runs
from playhead.database.store import Row
from playhead_console.web.charts import Chart, chart
from playhead_console.web.rendering import ViewContext, render
from playhead_gate.reports import figures
from playhead_gate.reports.summary import SuiteSummary

_MOST_RUNS = 60


def history(context: ViewContext) -> web.Response:
    suites = gate_runs.latest(context.db, _MOST_RUNS)
    charts = {suite: _accuracy(runs[::-1]) for suite, runs in suites.items()}
    return render(context.request, "gate.html", suites=suites, charts=charts)


def report(context: ViewContext) -> web.Response:
    run = gate_runs.get_with_report(context.db, context.request.match_info["id"])
    summary = msgspec.json.decode(run["report"], type=SuiteSummary)
    return render(context.request, "gate_run.html", run=run, groups=[[summary]], figures=figures)


def _accuracy(runs: list[Row]) -> Chart:
    points = [(run["at"][:16].replace("T", " "), run["accuracy"]) for run in runs]
    return chart(points, "{:.1%}", top=1, tones=[run["outcome"] for run in runs])
