"""People's verdicts on answers, and the file that keeps them.

The file has a verdict a line and only ever grows, so that git can merge it and nobody's verdict is lost.
"""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from playhead import files
from playhead.errors import PlayheadError
from playhead_gate.run.results import AnswerKey

Judgement = Literal["right", "wrong"]


class Verdict(Struct, omit_defaults=True, kw_only=True):
    """A line of the file. `key` says what it applies to; `question` and `answer` are for readers and calibration."""

    id: str
    verdict: Judgement
    by: str
    at: str
    note: str | None = None
    question: Any = None
    answer: Any = None
    key: AnswerKey

    @property
    def sentence(self) -> str:
        verb = "approved" if self.verdict == "right" else "rejected"
        sentence = f"{self.by} {verb} this answer on {self.at[:10]}"
        return f"{sentence}: {self.note}" if self.note else f"{sentence}."


class VerdictConflictError(PlayheadError):
    """Someone else has given the opposite verdict on the same answer."""

    def __init__(self, standing: Verdict) -> None:
        super().__init__(f"{standing.id}: {standing.sentence}")
        self.standing = standing


def now() -> str:
    """The time, as a verdict's `at`."""
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def load_verdicts(file: Path) -> dict[AnswerKey, Verdict]:
    """The newest verdict on each answer. A merge may have left the lines in any order."""
    lines = files.read_text(file).split("\n") if file.exists() else []
    verdicts = [
        files.convert(files.parse_json(line, file, number), Verdict, f"{file}, line {number}")
        for number, line in enumerate(lines, start=1)
        if line.strip()
    ]
    return {verdict.key: verdict for verdict in sorted(verdicts, key=lambda verdict: verdict.at)}


def add_verdicts(file: Path, verdicts: list[Verdict], overruled: list[str]) -> None:
    """Add all the verdicts or none. One may only reverse a verdict whose `at` is in `overruled`."""
    with files.locked(file):
        standing = load_verdicts(file)
        added = [verdict for verdict in verdicts if _is_news(verdict, standing.get(verdict.key), overruled)]
        lines = files.read_text(file).rstrip("\n").encode().splitlines() if file.exists() else []
        lines += map(msgspec.json.encode, added)
        files.save(file, b"".join(line + b"\n" for line in lines))


def _is_news(verdict: Verdict, standing: Verdict | None, overruled: list[str]) -> bool:
    """Whether the verdict adds anything to the standing one. Raises if it would reverse that one unasked."""
    if standing is None:
        return True
    if standing.verdict == verdict.verdict:
        return verdict.note not in (None, standing.note)
    if standing.at not in overruled:
        raise VerdictConflictError(standing)
    return True
