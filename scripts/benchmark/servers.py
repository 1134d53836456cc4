"""Starting each contender on a core of its own, and sending it requests from another."""

import http.client
import os
import re
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from scripts.benchmark import workload

REPOSITORY = Path(__file__).parents[2]
SERVER_CORE, LOAD_CORE = (str(pick(os.sched_getaffinity(0))) for pick in (min, max))
HEADERS = {"Content-Type": "application/json", "Authorization": f"Bearer {workload.KEY}"}


class Server:
    """`{port}` in the command stands for a free one."""

    def __init__(self, folder, *command, prefix="", core=SERVER_CORE):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.path = prefix + workload.PATH
        command = ["taskset", "-c", core, *(str(part).replace("{port}", str(self.port)) for part in command)]
        paths = os.pathsep.join(filter(None, [str(REPOSITORY), os.environ.get("PYTHONPATH")]))
        environment = os.environ | {"PYTHONPATH": paths, "HOME": str(folder), "CI": ""}
        self.process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
        while not self._is_listening():
            assert self.process.poll() is None, f"{command} did not start"
            time.sleep(0.005)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()

    def play(self, bodies, connections=1):
        """Microseconds of the server's CPU, on all its threads, for each of these requests."""
        before = self._cpu_seconds()
        with ThreadPoolExecutor(connections) as pool:
            list(pool.map(lambda first: self.send(bodies[first::connections]), range(connections)))
        return (self._cpu_seconds() - before) / len(bodies) * 1e6

    def send(self, bodies, status=200, headers=HEADERS):
        """Sends the requests in turn on one connection, and returns the seconds that each took."""
        seconds = []
        with closing(self.connect()) as connection:
            for body in bodies:
                started = time.perf_counter()
                connection.request("POST", self.path, body, headers)
                response = connection.getresponse()
                reply = response.read()
                assert response.status == status, reply[:500]
                seconds.append(time.perf_counter() - started)
        return seconds

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def peak_mebibytes(self):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) / 1024

    def _cpu_seconds(self):
        # The id of another process's CPU clock, as clock_getcpuclockid(3) makes it.
        return time.clock_gettime(~self.process.pid << 3 | 2)

    def _is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


def bare(folder, *arguments, core=SERVER_CORE):
    return Server(folder, sys.executable, "-m", "scripts.benchmark.bare", "{port}", *arguments, core=core)


def playhead(folder, upstream, *options, prefix="/run/bench"):
    command = ["playhead", "serve", "--port", "{port}", f"--upstream=openai={upstream}", *options]
    return Server(folder, *command, prefix=f"{prefix}/openai")


def aimock(folder, *options):
    return Server(folder, "llmock", "--port", "{port}", "--host", "127.0.0.1", "--log-level", "silent", *options)


def mitmproxy(folder, upstream, *options):
    listen = ("--listen-host", "127.0.0.1", "--listen-port", "{port}")
    return Server(folder, "mitmdump", "--quiet", "--mode", f"reverse:{upstream}", *listen, *options)
