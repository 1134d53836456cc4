"""Turning exchanges and drafts into golden cases."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from aiohttp import web

from playhead.errors import PlayheadError
from playhead_console.golden_from_log import logged_call
from playhead_console.web.rendering import PAGE_SIZE, ViewContext, redirect, render
from playhead_gate.golden import edit
from playhead_gate.golden.cases import Case
from playhead_gate.golden.proposing import LoggedCall, ProposedCase, propose_case
from playhead_gate.run.candidate import scorer_for
from playhead_gate.suite import Suite, load_suite, load_suites

# `field:NAME` belongs to a form's first case, `field2:NAME` to its second, and so on.
_FIELD = re.compile(r"field(\d{0,3}):(.+)", re.DOTALL)
_PICKED = "pick:"


@dataclass(frozen=True)
class Form:
    """The cases that could be added to one suite."""

    suite: str
    cases: list[ProposedCase]
    # Why the suite cannot take a case.
    problem: str | None = None


@dataclass(frozen=True)
class Offer:
    """A form for each suite, with the best filled first, or else the cases that were just added."""

    forms: list[Form] = field(default_factory=list)
    added_to: str | None = None
    added: list[Case] = field(default_factory=list)


def offer(context: ViewContext, *exchange_ids: str) -> Offer:
    if added := _just_added(context):
        return Offer(added_to=context.query["added"], added=added)
    names = context.settings.suites if context.may_review and exchange_ids else {}
    calls = [logged_call(context.db, each) for each in exchange_ids] if names else []

    def form(name: str) -> Form:
        try:
            suite = load_suite(context.settings, name)
            return Form(name, [propose_case(suite, call) for call in calls])
        except PlayheadError as error:
            return Form(name, [], str(error))

    forms = map(form, names)
    return Offer(
        sorted(forms, key=lambda each: -sum(bool(text) for case in each.cases for text in case.fields.values()))
    )


def chosen(context: ViewContext) -> web.Response:
    """The page for the exchanges that were picked in a list."""
    ids = [name.removeprefix(_PICKED) for name in context.query if name.startswith(_PICKED)][:PAGE_SIZE]
    return render(context.request, "golden.html", golden=offer(context, *ids), problem=None, preview=[])


def add(context: ViewContext) -> web.Response:
    """Adds the posted cases to their suite, or only shows them as they would be saved."""
    (suite,) = load_suites(context.settings, (context.form.get("suite", ""),))
    typed = _typed_cases(context.form)
    is_preview = "preview" in context.form
    try:
        cases = edit.add_cases(suite, typed, is_preview=is_preview)
    except PlayheadError as error:
        return _form_again(context, suite, typed, [], str(error))
    if is_preview:
        return _form_again(context, suite, typed, cases, None)
    path = context.request.path
    back = path if path == "/_/golden" else path.removesuffix("/golden")
    return redirect(back, added=suite.name, **{f"case{number}": case.id for number, case in enumerate(cases)})


def _typed_cases(form: dict[str, str]) -> list[dict[str, str]]:
    cases: dict[str, dict[str, str]] = defaultdict(dict)
    for name, text in form.items():
        if match := _FIELD.fullmatch(name):
            cases[match[1]][match[2]] = text.replace("\r\n", "\n")
    return list(cases.values()) or [{}]


def _form_again(
    context: ViewContext, suite: Suite, typed: list[dict[str, str]], preview: list[Case], problem: str | None
) -> web.Response:
    blank = propose_case(suite, LoggedCall([]))
    form = Form(suite.name, [replace(blank, inputs=fields, expected={}, notes=[]) for fields in typed])
    status = 400 if problem else 200
    return render(context.request, "golden.html", status, golden=Offer([form]), problem=problem, preview=preview)


def _just_added(context: ViewContext) -> list[Case]:
    """The cases that the address names, as far as their suite really has them."""
    if context.query.get("added") not in context.settings.suites:
        return []
    ids = {case_id for name, case_id in context.query.items() if name.startswith("case")}
    scorer = scorer_for(load_suite(context.settings, context.query["added"]))
    return [case for case in scorer.cases(scorer.open().rows) if case.id in ids]
