"""Applying a contract to replies that are already in hand."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from playhead import jsonio
from playhead.cassette.contents import read_take
from playhead.cassette.take import Take
from playhead.contract.contract import Contract
from playhead.contract.judging import judge_reading
from playhead.contract.verdict import Reason


@dataclass(frozen=True)
class Rehearsed:
    take: Take
    text: str
    reasons: tuple[Reason, ...]


def rehearse(contract: Contract, takes: Iterable[Take]) -> Iterator[Rehearsed]:
    for take in takes:
        if (read := read_take(take)) is None:
            continue
        prompt, reading = read
        # A take does not say which app asked, so that part of `match` is taken as met.
        match = contract.table.match
        if (match is None or contract.matches(prompt, match.app)) and (
            take.response.status < 300 or reading.is_blocked
        ):
            text = reading.reply.first.text if reading.reply else ""
            yield Rehearsed(take, text, judge_reading(reading, prompt, contract).reasons)


def sample_replies(content: str) -> Iterator[tuple[int, str]]:
    """Each sample with its line number."""
    for number, line in enumerate(content.split("\n"), start=1):
        text = line
        with suppress(ValueError):
            text = value if isinstance(value := jsonio.strict_loads(line), str) else line
        if line.strip():
            yield number, text
