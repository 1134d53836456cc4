"""The gate's history."""

import msgspec

from playhead.audit import gate_runs
from playhead.database.store import Row
from playhead.pipeline.messages import AppResponse
from playhead_console.web.charts import Chart, chart
from playhead_console.web.rendering import Scene, render
from playhead_gate.reports import figures
from playhead_gate.reports.summary import SuiteSummary

_MOST_RUNS = 60


def history(scene: Scene) -> AppResponse:
    suites = gate_runs.latest(scene.db, _MOST_RUNS)
    charts = {suite: _accuracy(runs[::-1]) for suite, runs in suites.items()}
    return render(scene.visit, "gate.html", suites=suites, charts=charts)


def report(scene: Scene) -> AppResponse:
    run = gate_runs.with_report(scene.db, scene.visit.arguments[0])
    summary = msgspec.json.decode(run["report"], type=SuiteSummary)
    return render(scene.visit, "gate_run.html", run=run, groups=[[summary]], figures=figures)


def _accuracy(runs: list[Row]) -> Chart:
    points = [(run["at"][:16].replace("T", " "), run["accuracy"]) for run in runs]
    return chart(points, "{:.1%}", top=1, tones=[run["outcome"] for run in runs])
