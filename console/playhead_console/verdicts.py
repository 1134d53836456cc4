"""A person's verdicts from the command line, on the answers that the gate last showed."""

import getpass
import subprocess
from collections.abc import Sequence
from contextlib import suppress

from playhead.database import store_for
from playhead.errors import PlayheadError
from playhead_gate.suite import Suite
from playhead_gate.support.review import last_run, verdict_on
from playhead_gate.support.verdicts import Judgement, Verdict, VerdictConflictError, add_verdicts, load_verdicts


def rule_on_last_run(
    suite: Suite, which: Sequence[str], judgement: Judgement, by: str | None, note: str | None, *, overrule: bool
) -> list[Verdict]:
    """Add a verdict for each id or question, and return them. People may always reverse their own."""
    with store_for(suite.settings).open() as db:
        run = last_run(db, suite)
    if run is None:
        raise PlayheadError(f"The log holds no answers of {suite.name}. Run `playhead gate {suite.name}` first.")
    name = by or _user_name()
    verdicts = [verdict_on(run.case(each), judgement, name, note) for each in dict.fromkeys(which)]
    standing = load_verdicts(suite.verdicts_file).values()
    try:
        add_verdicts(suite.verdicts_file, verdicts, [each.at for each in standing if overrule or each.by == name])
    except VerdictConflictError as error:
        raise PlayheadError(f"{error}\nNothing was changed. Add --overrule to reverse that.") from None
    return verdicts


def _user_name() -> str:
    with suppress(OSError):
        asked = subprocess.run(["git", "config", "user.name"], capture_output=True, text=True, check=False)
        if name := asked.stdout.strip():
            return name
    return getpass.getuser()
