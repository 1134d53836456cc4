"""Several processes on one port."""

import logging
import multiprocessing
import os
import signal
import socket
import tempfile
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from playhead.errors import PlayheadError
from playhead.settings import Settings

logger = logging.getLogger("playhead")

_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}


def check_shareable(settings: Settings) -> None:
    """Raises if the settings do not suit several processes, each of which would keep its own place in the takes."""
    if settings.workers > 1 and (settings.repeats == "strict" or (settings.mode == "record" and settings.cassette)):
        option = "--repeats strict" if settings.repeats == "strict" else "--mode record"
        raise PlayheadError(
            f"{option} needs one place in the cassette, which workers cannot share. Leave out --workers."
        )


def supervise(count: int, work: Callable[[], None], listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Fork workers, replace any that dies, and on a signal wait for all of them to drain."""
    workers: list[BaseProcess] = []
    stopping = threading.Event()

    def stop(*_: object) -> None:
        stopping.set()
        listener.close()
        for worker in workers:
            worker.terminate()

    for number in _STOP_SIGNALS:
        signal.signal(number, stop)
    with tempfile.TemporaryDirectory(prefix="playhead-metrics-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        on_ready()
        while not stopping.is_set():
            # A signal between the fork and the list would miss the new worker.
            signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
            while len(workers) < count and not stopping.is_set():
                workers.append(
                    multiprocessing.get_context("fork").Process(target=_run_worker, args=(work, os.getpid()))
                )
                workers[-1].start()
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
            if stopping.is_set():
                break
            wait([worker.sentinel for worker in workers])
            time.sleep(0.2)  # so that a worker that cannot start does not spin
            for dead in [worker for worker in workers if not worker.is_alive() and not stopping.is_set()]:
                logger.warning("Worker %s ended with %s. Starting another.", dead.pid, dead.exitcode)
                workers.remove(dead)
        for worker in workers:
            worker.join()


def _run_worker(work: Callable[[], None], supervisor: int) -> None:
    def stop_when_supervisor_ends() -> None:
        while os.getppid() == supervisor:
            time.sleep(0.5)
        os.kill(os.getpid(), signal.SIGTERM)

    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
    threading.Thread(target=stop_when_supervisor_ends, daemon=True).start()
    work()
