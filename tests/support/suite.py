"""A project with one suite of tickets, and a model that sorts them.

The command runs in this process, since a gate's test calls it many times. Apps and sockets are real.
"""

import json
import logging
import os
import re
import shlex
import signal
import sys
from contextlib import chdir
from unittest.mock import patch

from click.testing import CliRunner

from playhead_console.cli import main
from tests.support.dialects import Say
from tests.support.project import Result

PYTHON = f"{shlex.quote(sys.executable)} -S"
CONTRACT = """
[contracts.ticket]
allow = { category = ["billing", "bug", "other"] }
"""
# Without an SDK, which would take longer to import than these tests take to run.
ASK = """
import http.client, json, os, sys, urllib.parse

BASE = urllib.parse.urlsplit(os.environ["OPENAI_BASE_URL"])

def ask(text, **fields):
    connection = http.client.HTTPConnection(BASE.netloc)
    body = {"model": "fake-model", "messages": [{"role": "user", "content": text}], **fields}
    connection.request("POST", BASE.path + "/chat/completions", json.dumps(body), {"content-type": "application/json"})
    return json.load(connection.getresponse())["choices"][0]["message"]["content"]
"""


def ticket(number, **fields):
    return {"id": f"t{number}", "request": f"Ticket {number}", "category": "bug", **fields}


def category(name):
    return json.dumps({"category": name})


def why(summary):
    return {case["id"]: case["why"] for case in summary["results"] if case["why"]}


def rules(summary):
    return [reason["rule"] for reason in summary["reasons"]]


class Tickets:
    """The model is right, unless `replies` has something else for a ticket: one reply, or a list to give in turn."""

    def __init__(self, project, provider):
        self.project, self.provider = project, provider
        self.replies, self.tokens = {}, 100
        provider.reply = self._reply
        self.golden([ticket(number) for number in range(1, 5)])
        self.prompts()
        self.settings()

    def golden(self, rows):
        self.project.write("golden.jsonl", rows)

    def prompts(self, **versions):
        usual = {"v1": {"system": "Sort the ticket."}, "v2": {"system": "Sort this ticket."}}
        self.project.write("prompts.json", {"production": "v1", "versions": usual | versions})

    def settings(self, more="", **keys):
        """Each key's value is TOML, or None to leave the key out."""
        usual = {"golden": '"golden.jsonl"', "expect": '["category"]', "baseline": '"baseline.json"'}
        if not keys.keys() & {"command", "function", "url"}:
            usual |= {"prompts": '"prompts.json"', "model": '"fake-model"'}
        lines = [f"{key} = {value}" for key, value in (usual | keys).items() if value is not None]
        self.project.settings("\n".join(["[suites.tickets]", *lines, more]))

    def command(self, source, more="", **keys):
        self.project.write("app.py", f"{ASK}\ncase = json.load(sys.stdin)\n{source}")
        self.settings(more, command=json.dumps(f"{PYTHON} app.py"), **keys)

    def playhead(self, *arguments, code=0, env=None):
        logger, on_terminate = logging.getLogger("playhead"), signal.getsignal(signal.SIGTERM)
        with (
            chdir(self.project.folder),
            patch.dict(os.environ, self.project.env | {"PYTHONDONTWRITEBYTECODE": "1"} | (env or {})),
            patch.object(logger, "handlers", []),
        ):
            done = CliRunner().invoke(main, arguments, catch_exceptions=False)
        signal.signal(signal.SIGTERM, on_terminate)
        assert code in (None, done.exit_code), f"exit code {done.exit_code}\n{done.output}"
        return Result(arguments, done.exit_code, done.stdout, done.stderr)

    def gate(self, *arguments, **options):
        """The one suite's part of the JSON report."""
        (summary,) = self.playhead("gate", "--json", *arguments, **options).json["suites"]
        return summary

    def save(self, *arguments, **options):
        return self.gate("--save-baseline", *arguments, **options)

    def candidate(self, *arguments, **options):
        return self.gate("--version", "v2", *arguments, **options)

    def _reply(self, seen):
        found = re.search(rb"Ticket (\d+)", seen.body)
        reply = self.replies.get(found and int(found[1]), category("bug"))
        reply = reply.pop(0) if isinstance(reply, list) else reply
        return Say(reply, tokens_in=self.tokens) if isinstance(reply, str) else reply
