"""Turning placeholders back into personal data, in a whole reply or in a stream as it flows."""

from playhead.jsonio import looks_like_json
from playhead.privacy.placeholders import Placeholders
from playhead.wire.api import Api
from playhead.wire.framing import Frame, Framing
from playhead.wire.model import Reply, TextRef


def unmask(reply: Reply, placeholders: Placeholders) -> bool:
    """Edit the reply in place, and say whether anything changed."""
    changed = False
    for choice in reply.choices:
        inside_json = looks_like_json(choice.answer)
        for ref in choice.refs():
            restored = placeholders.restore(ref.text, inside_json=inside_json or ref.is_arguments)
            if restored != ref.text:
                ref.text, changed = restored, True
        # A placeholder can also lie across two text blocks.
        if (restored := placeholders.restore(choice.answer, inside_json=inside_json)) != choice.answer:
            choice.replace_text(restored)
            changed = True
    return changed


class StreamUnmasker:
    """Frames wait only while their text ends in what may be half a placeholder."""

    def __init__(self, api: Api, placeholders: Placeholders) -> None:
        self._api = api
        self._placeholders = placeholders
        self._waiting: list[Frame] = []
        self._edited: set[int] = set()
        self._open: dict[object, TextRef] = {}
        self._in_json: dict[object, bool] = {}

    def push(self, frame: Frame, framing: Framing) -> bytes:
        """The bytes that may now go out."""
        if frame.event is not None and any(map(self._may_change, self._api.pieces(frame.event))):
            # The reader keeps the provider's own event, so the edit is made on a second parse.
            copy = framing.reread(frame)
            for ref in self._api.pieces(copy.event or {}):
                self._restore(ref)
            self._edited.add(id(copy))
            frame = copy
        self._waiting.append(frame)
        return b"" if self._open else self.flush(framing)

    def flush(self, framing: Framing) -> bytes:
        out = b"".join(framing.reencode(frame) if id(frame) in self._edited else frame.raw for frame in self._waiting)
        self._waiting, self._edited, self._open = [], set(), {}
        return out

    def _may_change(self, ref: TextRef) -> bool:
        if ref.channel is not None and ref.text.strip():
            self._in_json.setdefault(ref.channel, looks_like_json(ref.text))
        return "<" in ref.text or ref.channel in self._open

    def _restore(self, ref: TextRef) -> None:
        text = ref.text
        if earlier := self._open.pop(ref.channel, None):
            start = earlier.text.rfind("<")
            text, earlier.text = earlier.text[start:] + text, earlier.text[:start]
        inside_json = ref.is_arguments or self._in_json.get(ref.channel, looks_like_json(text))
        if (restored := self._placeholders.restore(text, inside_json=inside_json)) != ref.text:
            ref.text = restored
        if ref.channel is not None and self._placeholders.ends_unfinished(restored):
            self._open[ref.channel] = ref
