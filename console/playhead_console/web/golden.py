"""Turning an exchange or a draft into a golden case."""

import threading
from collections.abc import Sequence

from playhead.errors import PlayheadError
from playhead.pipeline.call import Answer
from playhead_console.web.rendering import Scene, redirect
from playhead_gate import upkeep
from playhead_gate.suite import load_suite, load_suites

_FIELD = "field:"
_one_writer = threading.Lock()


def forms(scene: Scene, question: str, reply: str | None, sources: Sequence[str] = ()) -> dict[str, dict[str, str]]:
    """For each suite that can be read, the fields of the case that is proposed."""
    proposals = {}
    for name in scene.settings.suites if scene.visit.may_review else ():
        try:
            proposals[name] = upkeep.proposed_case(load_suite(scene.settings, name), question, reply, sources)
        except PlayheadError:
            continue
    return proposals


def add(scene: Scene) -> Answer:
    form = scene.visit.form
    (suite,) = load_suites(scene.settings, (form.get("suite", ""),))
    fields = {
        name.removeprefix(_FIELD): value.replace("\r\n", "\n")
        for name, value in form.items()
        if name.startswith(_FIELD)
    }
    with _one_writer:
        upkeep.add_case(suite, fields)
    return redirect(scene.visit.path.removesuffix("/golden"), added=suite.name)
