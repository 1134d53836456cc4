"""Playhead records, replays and checks an app's calls to its model provider.

The names in `__all__` are the whole public API. Every module under this package is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playhead.audit.exchange import Exchange
    from playhead.cassette.vcrpy.persister import VcrPersister
    from playhead.contract.verdict import Checked, Reason
    from playhead.errors import CassetteMissError, PlayheadError
    from playhead.testing.checking import ReplyChecker
    from playhead.testing.judging import Doubt, JudgeRequest
    from playhead.testing.recording import Recording, stub, use_cassette

__all__ = [
    "CassetteMissError",
    "Checked",
    "Doubt",
    "Exchange",
    "JudgeRequest",
    "PlayheadError",
    "Reason",
    "Recording",
    "ReplyChecker",
    "VcrPersister",
    "stub",
    "use_cassette",
]

# pytest imports this package at every start, so a name is loaded only when it is asked for.
_HOMES = {
    "CassetteMissError": "errors",
    "Checked": "contract.verdict",
    "Doubt": "testing.judging",
    "Exchange": "audit.exchange",
    "JudgeRequest": "testing.judging",
    "PlayheadError": "errors",
    "Reason": "contract.verdict",
    "Recording": "testing.recording",
    "ReplyChecker": "testing.checking",
    "VcrPersister": "cassette.vcrpy.persister",
    "stub": "testing.recording",
    "use_cassette": "testing.recording",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'playhead' has no attribute {name!r}")
        return getattr(import_module(f"playhead.{_HOMES[name]}"), name)
