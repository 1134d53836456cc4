"""Server CPU for each request, beside the peers. Each server is fresh, and sees each request once."""

import tempfile
from functools import partial
from pathlib import Path

from scripts.benchmark import servers, workload
from scripts.benchmark.agent import conversation
from scripts.benchmark.table import report_medians

MASK = 'privacy.mask = ["email", "phone", "iban", "card"]'
_MODES = ("record", "replay")
_MITMPROXY_REPLAY = ("--set", "server_replay_extra=404", "--set", "connection_strategy=lazy")


def small(upstream, rounds):
    _compare("1,000 small calls", [workload.request(number) for number in range(1000)], 8, CONTENDERS, upstream, rounds)


def agent(upstream, rounds):
    contenders = CONTENDERS | {"Playhead, masking": partial(_playhead, settings=MASK)}
    _compare("an agent's 200 turns", list(conversation()), 1, contenders, upstream, rounds)


def _compare(work, bodies, connections, contenders, upstream, rounds):
    measured = [
        {name: record_and_replay(start, bodies, upstream, connections) for name, start in contenders.items()}
        for _ in range(rounds)
    ]
    report_cpu(work, measured)


def record_and_replay(start, bodies, upstream, connections=1):
    """Microseconds of CPU for each request, by mode. A fresh server replays what another has recorded."""
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        for mode in _MODES:
            with start(Path(folder), upstream, mode) as server:
                figures[mode] = server.play(bodies, connections)
    return figures


def report_cpu(work, rounds):
    """Each round has a result of `record_and_replay` for each contender."""
    for mode in _MODES:
        in_mode = [{name: figures[mode] for name, figures in each.items()} for each in rounds]
        report_medians(f"{mode} {work}, CPU per request", "µs", in_mode)


def _bare(folder, upstream, mode):
    return servers.bare(folder, *([upstream] if mode == "record" else []), "--parse")


def _playhead(folder, upstream, mode, settings=""):
    (folder / "playhead.toml").write_text(settings)
    return servers.playhead(folder, upstream, f"--mode={'auto' if mode == 'record' else mode}", "--cassette=bench")


def _aimock(folder, upstream, mode):
    (folder / "fixtures").mkdir(exist_ok=True)
    recording = ["--record", "--provider-openai", upstream] if mode == "record" else []
    return servers.aimock(folder, "--fixtures", "fixtures", *recording)


def _mitmproxy(folder, upstream, mode):
    options = ["-w", "flows"] if mode == "record" else ["--server-replay", "flows", *_MITMPROXY_REPLAY]
    return servers.mitmproxy(folder, upstream, *options)


CONTENDERS = {"bare aiohttp": _bare, "Playhead": _playhead, "aimock": _aimock, "mitmproxy": _mitmproxy}
