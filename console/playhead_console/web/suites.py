"""A support team's loop: start a suite, read its answers, rule on them, and take the filled sheet."""

from datetime import date
from urllib.parse import quote

from aiohttp import web

from playhead.errors import RequestError
from playhead_console.suite_runs import start_run
from playhead_console.web.rendering import PAGE_SIZE, ViewContext, redirect, render
from playhead_gate.golden.edit import filled_sheet
from playhead_gate.run.progress import progress_of
from playhead_gate.suite import Suite, load_suite, support_suite_names
from playhead_gate.support.reading import answers_of
from playhead_gate.support.review import LastRun, last_run, verdict_on
from playhead_gate.support.verdicts import Judgement, VerdictConflictError, add_verdicts

# Each tab, with the outcomes that it lists.
_TABS = {
    "To review": ("to review", "doubt"),
    "Wrong": ("fail",),
    "Not checked": ("not checked",),
    "Right": ("pass",),
}


def index(context: ViewContext) -> web.Response:
    suites = [load_suite(context.settings, name) for name in support_suite_names(context.settings)]
    rows = [(suite, last_run(context.db, suite), progress_of(suite)) for suite in suites]
    return render(context.request, "suites.html", rows=rows)


def answers(context: ViewContext, problem: RequestError | None = None) -> web.Response:
    """A suite's progress, or else the answers of its last run."""
    suite = _suite(context)
    progress = progress_of(suite)
    run = None if progress.is_running else last_run(context.db, suite)
    every = answers_of(suite, run.summary.results) if run else []
    tabs = {name: [each for each in every if each.outcome in outcomes] for name, outcomes in _TABS.items()}
    tab = context.query.get("tab", "")
    if tab not in tabs:
        tab = next((name for name, listed in tabs.items() if listed), "Right")
    return render(
        context.request,
        "suite.html",
        problem.status if problem else 200,
        suite=suite,
        path=_path(suite),
        progress=progress,
        run=run,
        tabs=tabs,
        tab=tab,
        answers=tabs[tab][context.offset : context.offset + PAGE_SIZE],
        page=context.page_number,
        has_more=len(tabs[tab]) > context.offset + PAGE_SIZE,
        problem=problem,
        note=context.form.get("note"),
    )


def start(context: ViewContext) -> web.Response:
    suite = _suite(context)
    if not suite.table.console:
        raise RequestError(403, "not_allowed", f"{suite.name} cannot be started from here. Set `console = true` on it.")
    try:
        start_run(suite)
    except RequestError as error:
        return answers(context, error)
    return redirect(f"/_{_path(suite)}")


def rule(context: ViewContext) -> web.Response:
    """Adds a verdict on the answer that the reviewer saw. It reverses only a verdict that the page showed."""
    suite = _suite(context)
    form = context.form
    run = _last_run(context, suite)
    case = run.case(form.get("case", ""))
    if form.get("verdict") not in ("right", "wrong"):
        raise RequestError(400, "bad_verdict", "A verdict is `right` or `wrong`.")
    if case.answer_key and form.get("answer") != case.answer_key.answer:
        message = "A newer run gave another answer to that question, so nothing was changed. Read it first."
        return answers(context, RequestError(409, "answer_changed", message))
    judgement: Judgement = "right" if form["verdict"] == "right" else "wrong"
    verdict = verdict_on(case, judgement, context.reviewer, form.get("note"))
    try:
        add_verdicts(suite.verdicts_file, [verdict], [form.get("seen", "")])
    except VerdictConflictError as error:
        return answers(context, RequestError(409, "already_ruled", f"{error.standing.sentence} Nothing was changed."))
    return redirect(f"/_{_path(suite)}", **context.query)


def download(context: ViewContext) -> web.Response:
    suite = _suite(context)
    run = _last_run(context, suite)
    results = [answer.result for answer in answers_of(suite, run.summary.results) if answer.result]
    sheet = filled_sheet(suite, results, date.fromisoformat(run.at[:10]))
    disposition = f"attachment; filename*=UTF-8''{quote(sheet.file_name, safe='')}"
    return web.Response(body=sheet.content, headers={"content-disposition": disposition})


def _suite(context: ViewContext) -> Suite:
    name = context.request.match_info["name"]
    if name not in support_suite_names(context.settings):
        raise RequestError(404, "no_suite", "There is no such support suite. Choose one under Suites.")
    return load_suite(context.settings, name)


def _last_run(context: ViewContext, suite: Suite) -> LastRun:
    if run := last_run(context.db, suite):
        return run
    raise RequestError(404, "no_run", f"The log holds no run of {suite.name}. Run it first.")


def _path(suite: Suite) -> str:
    return f"/suites/{quote(suite.name, safe='')}"
