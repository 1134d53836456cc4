"""Turning an exchange or a draft into a golden case."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from aiohttp import web

from playhead.errors import PlayheadError
from playhead_console.web.rendering import ViewContext, redirect
from playhead_gate.golden import edit
from playhead_gate.suite import load_suite, load_suites

_FIELD = "field:"
_write_lock = threading.Lock()


@dataclass(frozen=True)
class Proposal:
    """A case that could be added to a suite."""

    suite: str
    fields: dict[str, str]
    # Why the suite cannot take a case.
    problem: str | None = None


def proposals(context: ViewContext, question: str, reply: str | None, sources: Sequence[str] = ()) -> list[Proposal]:
    """A case for each suite, for a reviewer to correct. The best filled comes first."""

    def propose(name: str) -> Proposal:
        try:
            return Proposal(name, edit.proposed_case(load_suite(context.settings, name), question, reply, sources))
        except PlayheadError as error:
            return Proposal(name, {}, str(error))

    names = context.settings.suites if context.may_review else {}
    return sorted(map(propose, names), key=lambda each: -sum(map(bool, each.fields.values())))


def add(context: ViewContext) -> web.Response:
    """Adds the posted case to its suite's golden set."""
    form = context.form
    (suite,) = load_suites(context.settings, (form.get("suite", ""),))
    fields = {
        name.removeprefix(_FIELD): value.replace("\r\n", "\n")
        for name, value in form.items()
        if name.startswith(_FIELD)
    }
    with _write_lock:
        edit.add_case(suite, fields)
    return redirect(context.request.path.removesuffix("/golden"), added=suite.name)
