"""Which frames of a stream may reach the app before the verdict, under a contract that acts."""

from collections import Counter, defaultdict

from playhead import jsonio
from playhead.contract.contract import Contract
from playhead.jsonio import Json, Object
from playhead.wire.api import Api, parse_arguments
from playhead.wire.framing import DONE, Framing
from playhead.wire.model import TextRef


class FlowControl:
    """Lets a `flow` contract's stream through from its first text, until a tool call or too much text comes.

    It looks at one event at a time, so a replay lets the same text through however its bytes are cut.
    """

    def __init__(self, api: Api, contract: Contract) -> None:
        self._api = api
        self._contract = contract
        self._lengths: Counter[object] = Counter()
        self._has_text = False
        self.is_shut = not contract.flows
        # A hint: the count is of masked text.
        self.may_be_too_long = False

    @property
    def is_open(self) -> bool:
        return self._has_text and not self.is_shut

    def see(self, event: Object) -> None:
        if event is DONE or (self.is_shut and not self._contract.table.max_chars):
            return
        pieces = self._api.pieces(event)
        texts = [ref for ref in pieces if ref.channel is not None and not ref.is_arguments]
        for ref in texts:
            self._lengths[ref.channel] += len(ref.text)
            self.may_be_too_long |= self._contract.is_too_long(self._lengths[ref.channel])
        self.is_shut = self.is_shut or self.may_be_too_long or self._has_call(event, pieces)
        self._has_text |= any(ref.text.strip() for ref in texts)

    def count_again(self) -> None:
        self.may_be_too_long = False
        self._lengths.clear()

    def _has_call(self, event: Object, pieces: list[TextRef]) -> bool:
        reply = self._api.read(self._api.fold([event]))
        return any(ref.is_arguments for ref in pieces) or any(
            choice.calls for choice in (reply.choices if reply else ())
        )


def with_arguments(held: bytes, api: Api, framing: Framing, cleaned: list[tuple[Json, str]]) -> bytes | None:
    """A stream's held end with each call's cleaned arguments in place of the model's. None if that cannot be done."""
    frames = framing.feed(held) + framing.close()
    by_call: defaultdict[object, list[TextRef]] = defaultdict(list)
    for frame in frames:
        for ref in api.pieces(frame.event) if frame.event and frame.event is not DONE else ():
            if ref.is_arguments:
                by_call[id(ref) if ref.channel is None else ref.channel].append(ref)
    unwritten = [text for _, text in cleaned]
    for first, *others in by_call.values():
        written = parse_arguments("".join(ref.text for ref in (first, *others)))
        for text in [text for original, text in cleaned if jsonio.dumps(original) == jsonio.dumps(written)][:1]:
            first.text = text
            for ref in others:
                ref.text = ""
            unwritten = [each for each in unwritten if each != text]
    return None if unwritten else b"".join(map(framing.reencode, frames))
