"""Applying a contract to replies that are already in hand."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from playhead import jsonio
from playhead.cassette.contents import read_take
from playhead.cassette.redaction import Redaction
from playhead.cassette.take import Take
from playhead.contract.contract import Contract
from playhead.contract.judging import Judgement, judge_parsed, written_answer
from playhead.contract.verdict import Reason
from playhead.privacy.placeholders import kind_of, placeholders_in
from playhead.privacy.scrubbing import SECRET
from playhead.wire.redaction import placeholders_written


@dataclass(frozen=True)
class TriedTake:
    """What a contract makes of one recorded reply."""

    take: Take
    text: str
    reasons: tuple[Reason, ...]
    # The proxy checks the reply with its masked values put back, and a take does not hold those.
    is_undecided: bool
    complaint: str | None


def try_contract(contract: Contract, takes: Iterable[Take]) -> Iterator[TriedTake]:
    for take in takes:
        if (read := read_take(take)) is None:
            continue
        prompt, parsed = read
        # A take does not say which app asked, so that part of `match` is taken as met.
        match = contract.table.match
        if match and not contract.matches(prompt, match.app):
            continue
        if take.response.status >= 300 and not parsed.is_blocked:
            continue
        choices = parsed.reply.choices if parsed.reply else []
        written = placeholders_in("\n".join("".join(ref.text for ref in choice.refs()) for choice in choices))
        is_undecided = not placeholders_written(take.request.conversation).isdisjoint(written)
        is_undecided |= any(kind_of(placeholder) == SECRET for placeholder in written)
        # An older take may hold a secret that its reply echoes.
        redaction = Redaction()
        redaction.request(take.request, {})
        text = redaction.text(written_answer(choices[0], prompt, contract) if choices else "")
        judgement = Judgement() if is_undecided else judge_parsed(parsed, prompt, contract)
        complaint = judgement.complaint and redaction.text(judgement.complaint)
        yield TriedTake(take, text, judgement.reasons, is_undecided, complaint)


def sample_replies(content: str) -> Iterator[tuple[int, str]]:
    """Each sample with its line number."""
    for number, line in enumerate(content.split("\n"), start=1):
        text = line
        with suppress(ValueError):
            text = value if isinstance(value := jsonio.strict_loads(line), str) else line
        if line.strip():
            yield number, text
