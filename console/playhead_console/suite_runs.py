"""Starting a suite for a reviewer. The command is made from the settings alone, and runs in a process of its own."""

import os
import re
import subprocess
import sys
import threading
import time

from playhead import files
from playhead.errors import RequestError
from playhead.settings import Settings
from playhead_gate.run.candidate import load_candidates
from playhead_gate.run.progress import progress_file, progress_of
from playhead_gate.suite import Suite

_START_SECONDS = 60


def start_run(suite: Suite) -> None:
    """Starts the gate on the suite, and returns once its progress shows. Raises if it is running already."""
    load_candidates(suite)  # so that a fault in the sheet reaches the reviewer, and not only the server's output
    files.make_folder(progress_file(suite).parent)
    with files.locked(progress_file(suite)):
        if progress_of(suite).is_running:
            raise RequestError(409, "running", f"{suite.name} is running already, so it was not started again.")
        process = _start_gate(suite)
        threading.Thread(target=process.wait, daemon=True).start()
        deadline = time.monotonic() + _START_SECONDS
        while not progress_of(suite).is_running and process.returncode is None and time.monotonic() < deadline:
            time.sleep(0.05)


def _start_gate(suite: Suite) -> "subprocess.Popen[bytes]":
    settings = suite.settings
    config = settings.fixed_path(settings.file.name)
    command = [sys.executable, "-m", "playhead_console", f"--config={config}", "gate"]
    command += [f"--max-calls={suite.table.console_calls}", "--", suite.name]
    return subprocess.Popen(command, env=_environment(settings), stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def _environment(settings: Settings) -> dict[str, str]:
    """This process's environment, with what its flags said of addresses and of staying offline."""
    variables = dict(os.environ)
    for name in settings.addressed:
        variables["PLAYHEAD_UPSTREAM_" + re.sub(r"\W", "_", name).upper()] = settings.upstream_by_name[name].url
    if settings.mode == "replay":
        variables["PLAYHEAD_MODE"] = "replay"
    return variables
