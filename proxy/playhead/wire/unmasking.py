"""Turning placeholders back into personal data, in a whole reply or in a stream as it flows."""

from playhead.privacy.masking import Mask
from playhead.wire.api import Api
from playhead.wire.framing import Frame, Framing
from playhead.wire.model import Reply, Spot


def unmask(reply: Reply, mask: Mask) -> bool:
    """Edit the reply in place, and say whether anything changed."""
    changed = False
    for choice in reply.choices:
        inside_json = _looks_like_json(choice.answer)
        for spot in choice.spots():
            restored = mask.restore(spot.text, inside_json=inside_json or spot.is_arguments)
            if restored != spot.text:
                spot.text, changed = restored, True
        # A placeholder can also lie across two text blocks.
        if (restored := mask.restore(choice.answer, inside_json=inside_json)) != choice.answer:
            choice.replace_text(restored)
            changed = True
    return changed


class StreamUnmasker:
    """Frames wait only while their text ends in what may be half a placeholder."""

    def __init__(self, api: Api, mask: Mask) -> None:
        self._api = api
        self._mask = mask
        self._waiting: list[Frame] = []
        self._edited: set[int] = set()
        self._open: dict[object, Spot] = {}
        self._in_json: dict[object, bool] = {}

    def push(self, frame: Frame, framing: Framing) -> bytes:
        """The bytes that may now go out."""
        if frame.event is not None and any(map(self._may_change, self._api.pieces(frame.event))):
            # The reader keeps the provider's own event, so the edit is made on a second parse.
            copy = framing.reread(frame)
            for spot in self._api.pieces(copy.event or {}):
                self._restore(spot)
            self._edited.add(id(copy))
            frame = copy
        self._waiting.append(frame)
        return b"" if self._open else self.flush(framing)

    def flush(self, framing: Framing) -> bytes:
        out = b"".join(framing.respell(frame) if id(frame) in self._edited else frame.raw for frame in self._waiting)
        self._waiting, self._edited, self._open = [], set(), {}
        return out

    def _may_change(self, spot: Spot) -> bool:
        if spot.channel is not None and spot.text.strip():
            self._in_json.setdefault(spot.channel, _looks_like_json(spot.text))
        return "<" in spot.text or spot.channel in self._open

    def _restore(self, spot: Spot) -> None:
        text = spot.text
        if earlier := self._open.pop(spot.channel, None):
            start = earlier.text.rfind("<")
            text, earlier.text = earlier.text[start:] + text, earlier.text[:start]
        inside_json = spot.is_arguments or self._in_json.get(spot.channel, _looks_like_json(text))
        if (restored := self._mask.restore(text, inside_json=inside_json)) != spot.text:
            spot.text = restored
        if spot.channel is not None and self._mask.ends_unfinished(restored):
            self._open[spot.channel] = spot


def _looks_like_json(text: str) -> bool:
    return text.lstrip()[:1] in ("{", "[")
