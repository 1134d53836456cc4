"""Starting each contender on a core of its own, and loading it with wrk from another."""

import http.client
import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

from scripts.benchmark import workload

REPOSITORY = Path(__file__).parents[2]
SERVER_CORE, LOAD_CORE = (str(pick(os.sched_getaffinity(0))) for pick in (min, max))
CONNECTIONS = 8


class Server:
    """`{port}` in the command stands for a free one."""

    def __init__(self, folder, *command, prefix="", core=SERVER_CORE):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url, self.path, self._folder = f"http://127.0.0.1:{self.port}", prefix + workload.PATH, folder
        self._next_new = 1_000_000
        command = ["taskset", "-c", core, *(str(part).replace("{port}", str(self.port)) for part in command)]
        paths = os.pathsep.join(filter(None, [str(REPOSITORY), os.environ.get("PYTHONPATH")]))
        environment = os.environ | {"PYTHONPATH": paths, "HOME": str(folder), "CI": ""}
        started = time.perf_counter()
        self._process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
        while not self._connect():
            assert self._process.poll() is None, f"{command} did not start"
            time.sleep(0.002)
        self.ask([0])
        self.start_seconds = time.perf_counter() - started

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()

    def ask(self, numbers, stream=False):
        self.play([workload.request(number, stream) for number in numbers])

    def play(self, bodies, prefix=""):
        """Microseconds of CPU for each of these requests, sent in turn on one connection."""
        before = self._cpu_seconds()
        connection = self._connect()
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {workload.KEY}"}
        for body in bodies:
            connection.request("POST", prefix + self.path, body, headers)
            response = connection.getresponse()
            reply = response.read()
            assert response.status == 200, reply
        connection.close()
        return (self._cpu_seconds() - before) / max(len(bodies), 1) * 1e6

    def load(self, seconds, takes=None, stream=False):
        """Requests served, and microseconds of CPU for each. Without `takes`, every request is a new one."""
        script = self._folder / "load.lua"
        first, self._next_new = 0 if takes else self._next_new, self._next_new + 500_000
        script.write_text(workload.wrk_script(self.path, takes=takes or 500_000, first=first, stream=stream))
        wrk = ["taskset", "-c", LOAD_CORE, "wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "-s", script, self.url]
        before = self._cpu_seconds()
        output = subprocess.run(wrk, capture_output=True, text=True, check=True).stdout
        assert "Non-2xx" not in output, output
        count = int(re.search(r"(\d+) requests in", output)[1])
        return count, (self._cpu_seconds() - before) / count * 1e6

    def megabytes(self):
        return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{self._process.pid}/status").read_text())[1]) / 1000

    def _cpu_seconds(self):
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def _connect(self):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.connect()
        except ConnectionRefusedError:
            return None
        return connection


def bare(folder, *arguments, core=SERVER_CORE):
    return Server(folder, sys.executable, "-m", "scripts.benchmark.bare", "{port}", *arguments, core=core)


def playhead(folder, upstream, *options):
    return Server(
        folder, "playhead", "serve", "--port", "{port}", f"--upstream=openai={upstream}", *options, prefix="/openai"
    )


def aimock(folder, *options):
    return Server(folder, "llmock", "--port", "{port}", "--host", "127.0.0.1", "--log-level", "silent", *options)


def mitmproxy(folder, upstream, *options):
    listen = ("--listen-host", "127.0.0.1", "--listen-port", "{port}")
    return Server(folder, "mitmdump", "--quiet", "--mode", f"reverse:{upstream}", *listen, *options)
