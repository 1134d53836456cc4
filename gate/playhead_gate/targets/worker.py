"""Runs as a script in the app's folder. A line of input in; a line out, with the reply's text or null."""

import asyncio
import dataclasses
import inspect
import json
import os
import sys
import traceback
from pathlib import Path
from typing import Any

from playhead.errors import PlayheadError
from playhead.plugins import load_plugin


def main(name: str, location: str) -> None:
    # The pipes are ours. What the app prints goes to stderr, and what it reads is empty.
    cases = os.fdopen(os.dup(0), "rb")
    # The gate reads stderr when this pipe closes, so it stays open until the process has said its last.
    replies = os.fdopen(os.dup(1), "w", closefd=False)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    try:
        function = load_plugin(name, Path.cwd(), location)
    except PlayheadError as error:
        sys.exit(str(error))
    print("ready", file=replies, flush=True)
    # One loop for every case, since an async client stays bound to the first that it ran on.
    with asyncio.Runner() as runner:
        for line in cases:
            try:
                reply = function(json.loads(line))
                reply = runner.run(reply) if inspect.iscoroutine(reply) else reply
                text = reply if isinstance(reply, str) else json.dumps(reply, default=_plain)
            except Exception:
                traceback.print_exc()
                text = None
            print(json.dumps(text), file=replies, flush=True)


def _plain(value: Any) -> Any:
    return value.model_dump(mode="json") if hasattr(value, "model_dump") else dataclasses.asdict(value)


if __name__ == "__main__":
    main(*sys.argv[1:])
