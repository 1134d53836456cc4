"""`playhead run`: a command of any language as one run."""

import os
import shlex
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from playhead.cassette import pruning
from playhead.errors import PlayheadError, UndecidedError
from playhead.files import display_path
from playhead.pipeline.runs import Run, default_mode
from playhead.server.environment import clock_variables
from playhead.settings import Settings
from playhead.settings.upstreams import PROVIDERS
from playhead.testing.background import BackgroundProxy
from playhead.testing.recording import new_run

_PASSED_ON = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGUSR1, signal.SIGUSR2)


@dataclass(frozen=True)
class CommandResult:
    exit_code: int
    run: Run
    unused: int
    notes: list[str]


def run_command(
    settings: Settings, command: Sequence[str], *, prune: bool, force: bool = False, contract: str | None = None
) -> CommandResult:
    name = settings.cassette or "default"
    mode = settings.mode or default_mode(name)
    if prune and mode == "live":
        raise PlayheadError("--prune cannot tell which takes are used in `live` mode. Choose another --mode.")
    named = ["--cassette", name] if settings.cassette else []
    named += ["--capture"] if settings.capture.enabled else []
    run = new_run(
        "run", name, mode, shlex.join(["playhead", "run", "--mode", "auto", *named, "--", *command]), contract
    )
    run.allows_children = True
    with BackgroundProxy(settings) as background, background.run(run):
        proxy = background.proxy
        run.record_command = proxy.redactor.hider()(run.record_command or "")
        if contract:
            proxy.contracts.named(contract)
        cassette = proxy.cassettes.cassette(name)
        is_missing = mode == "replay" and not cassette.location.exists()
        variables = background.variables(mode) | clock_variables(run)
        status, was_signalled = _wait_for(command, os.environ | variables)
        run.has_failed = status != 0 or was_signalled

    notes = []
    ignored = "the proxy variables." if settings.capture.enabled else "the base-URL variables. Try --capture."
    if is_missing and (cassette in run.used_cassettes or not run.used_cassettes):
        notes.append(f"There is no cassette at {display_path(cassette.location)}. To record it: {run.record_command}")
    if not run.exchanges and not run.unanswered:
        notes.append("No model call came through the proxy. If the app makes some, it ignores " + ignored)
    for upstream in {failure.upstream for failure in run.failures if failure.status in (401, 403)} & PROVIDERS.keys():
        if (key := PROVIDERS[upstream].key_variables[0]) in variables:
            notes.append(f"{key} is not set, so the app got a stand-in key, which only replays. Export the real one.")
    if failed := [failure for failure in run.failures if failure.source == "live" and failure.went_live]:
        notes.append(f"{len(failed)} live calls failed, the last with status {failed[-1].status}, and have no take.")
    if run.dropped_replies:
        notes.append(
            f"The run did not succeed, so {run.dropped_replies} old takes were kept and their new replies dropped."
        )
    touched = run.used_cassettes or ({cassette} if mode != "live" else set())
    if prune and run.succeeded and run.exchanges and not (run.failures or run.abandoned):
        notes.append(pruning.prune(touched, run.used_files, is_forced=force))
    elif prune:
        notes.append("Nothing was pruned: that needs a whole and successful run that calls the model.")
    unused = sum(len(each.unused(run.used_files)) for each in touched)
    return CommandResult(UndecidedError.exit_code if run.unanswered else status, run, unused, notes)


def _wait_for(command: Sequence[str], environment: dict[str, str]) -> tuple[int, bool]:
    """The exit code as a shell would give it, and whether a signal came."""
    try:
        process = subprocess.Popen(command, env=environment)
    except OSError as error:
        is_for_a_shell = " " in command[0] or "=" in command[0]
        cure = (
            "No shell reads it: leave off the quotes, or use `sh -c` or `env`."
            if is_for_a_shell
            else "Check its name and PATH."
        )
        raise PlayheadError(f"`{command[0]}` cannot be run ({error.strerror}). {cure}") from None
    received: list[int] = []

    def pass_on(number: int, _: object) -> None:
        received.append(number)
        if number not in (signal.SIGINT, signal.SIGQUIT) or not _owns_terminal():
            process.send_signal(number)

    handlers = {number: signal.signal(number, pass_on) for number in _PASSED_ON}
    try:
        status = process.wait()
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    return (status if status >= 0 else 128 - status), bool(received)


def _owns_terminal() -> bool:
    """Then the terminal has sent its Ctrl-C to the command too, and a second one would cut its clean-up short."""
    for descriptor in (0, 1, 2):
        with suppress(OSError):
            return os.tcgetpgrp(descriptor) == os.getpgrp()
    return False
