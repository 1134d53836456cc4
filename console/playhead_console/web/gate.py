"""The gate's history."""

import msgspec
from aiohttp import web

from playhead.audit import gate_runs
from playhead.database.store import Row
from playhead_console.web.charts import Chart, chart
from playhead_console.web.rendering import ViewContext, render
from playhead_gate.reports import figures, triage
from playhead_gate.reports.summary import SuiteSummary

_MOST_RUNS = 60


def history(context: ViewContext) -> web.Response:
    suites = {name: list(map(_as_shown, runs)) for name, runs in gate_runs.latest(context.db, _MOST_RUNS).items()}
    charts = {suite: _accuracy(runs[::-1]) for suite, runs in suites.items()}
    return render(context.request, "gate.html", suites=suites, charts=charts)


def report(context: ViewContext) -> web.Response:
    run = gate_runs.get_with_report(context.db, context.request.match_info["id"])
    summary = msgspec.json.decode(run["report"], type=SuiteSummary)
    return render(
        context.request,
        "gate_run.html",
        groups=[[summary]],
        verdict=summary.headline,
        at=run["at"],
        commit=run.get("git_commit"),
        figures=figures,
        triage=triage,
    )


def _as_shown(run: Row) -> Row:
    """A run, without an accuracy if any case was not checked. Older rows say only whether the whole was undecided."""
    is_known = not run.get("unchecked") and run["outcome"] != "undecided"
    return {"fingerprint": None, "git_commit": None} | run | {"accuracy": run["accuracy"] if is_known else None}


def _accuracy(runs: list[Row]) -> Chart:
    points = [(run["at"][:16].replace("T", " "), run["accuracy"]) for run in runs]
    return chart(points, "{:.1%}", top=1, tones=[run["outcome"] for run in runs])
