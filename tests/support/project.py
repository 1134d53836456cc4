"""A user's project folder, with the real `playhead` command run in it."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import textwrap
import time
from contextlib import closing
from pathlib import Path

import httpx

REPOSITORY = Path(__file__).parents[2]
UPSTREAMS = ("openai", "anthropic", "gemini", "ollama", "bedrock")
_http = httpx.Client(timeout=30, trust_env=False, limits=httpx.Limits(max_keepalive_connections=0))


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return result


def chat_body(text="Hi", **fields):
    return {"model": "fake-model", "messages": [{"role": "user", "content": text}], **fields}


class Result(subprocess.CompletedProcess):
    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def json(self):
        return json.loads(self.stdout)


class Project:
    """Every upstream points at the fake provider, through `env`."""

    def __init__(self, folder, provider):
        self.folder = folder
        self.env = {f"PLAYHEAD_UPSTREAM_{name.upper()}": provider.url for name in UPSTREAMS}
        self._processes = []

    def write(self, name, content):
        """Text is dedented, a list becomes JSON Lines, and a dict JSON."""
        if isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        elif isinstance(content, dict):
            content = json.dumps(content, indent=2)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        return path

    def read(self, name):
        return (self.folder / name).read_text()

    def settings(self, toml):
        return self.write("playhead.toml", toml)

    def run(self, *command, env=None, code=None, stdin=""):
        """`code` is the exit code to insist on."""
        done = subprocess.run(command, **self._options(env), capture_output=True, input=stdin, timeout=180)
        assert code in (None, done.returncode), f"exit code {done.returncode}\n{done.stdout}{done.stderr}"
        return Result(done.args, done.returncode, done.stdout, done.stderr)

    def playhead(self, *arguments, **options):
        result = self.run("playhead", *arguments, **options)
        assert not re.search(r'^  File ".*playhead_console', result.stderr, re.MULTILINE), result.stderr
        return result

    def start(self, *command, env=None):
        """A command in the background. It is killed when the test ends."""
        self._processes.append(Background(command, self._options(env)))
        return self._processes[-1]

    def serve(self, *arguments, env=None):
        return Server(self.start("playhead", "serve", "--port", "0", *arguments, env=env))

    def rows(self, sql="select * from exchanges order by id", *parameters):
        with closing(sqlite3.connect(self.folder / ".playhead/audit.db")) as connection:
            connection.row_factory = sqlite3.Row
            return [dict(row) for row in connection.execute(sql, parameters)]

    def takes(self, cassette=""):
        return sorted((self.folder / "cassettes" / cassette).rglob("*.yaml"))

    def close(self):
        for background in self._processes:
            background.close()

    def _options(self, env):
        path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        variables = {
            name: value for name, value in (os.environ | path | self.env | (env or {})).items() if value is not None
        }
        return {"cwd": self.folder, "env": variables, "text": True}


class Background:
    def __init__(self, command, options):
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        self.process = subprocess.Popen(
            command, **options, stdin=subprocess.DEVNULL, stdout=self._log, stderr=self._log
        )

    @property
    def output(self):
        return os.pread(self._log.fileno(), 2**26, 0).decode(errors="replace")

    def wait_for(self, pattern):
        wait_until(lambda: re.search(pattern, self.output) or self.process.poll() is not None)
        found = re.search(pattern, self.output)
        assert found, self.output
        return found

    def close(self):
        self.process.kill()
        self.process.wait()
        self._log.close()


class Server:
    """A running `playhead serve`."""

    def __init__(self, background):
        self._background = background
        self.process = background.process
        self.url = background.wait_for(r"listening on (http://[\w.:]+)")[1]

    @property
    def output(self):
        return self._background.output

    def request(self, method, path, **options):
        return _http.request(method, self.url + path, **options)

    def chat(self, text="Hi", *, prefix="", headers=None, **fields):
        return self.request(
            "POST", f"{prefix}/openai/v1/chat/completions", json=chat_body(text, **fields), headers=headers
        )

    def stop(self):
        self.process.terminate()
        assert self.process.wait(60) == 0, self.output
        assert "Traceback" not in self.output, self.output


def said(response):
    """The text of a Chat Completions reply."""
    assert response.status_code == 200, response.text
    return response.json()["choices"][0]["message"]["content"]
