"""Taking personal data and secrets out of a conversation, turn by turn."""

from itertools import chain
from typing import Literal

from playhead import jsonio
from playhead.errors import RequestError
from playhead.privacy.masking import Mask
from playhead.privacy.placeholders import Placeholders, placeholders_in
from playhead.privacy.scrubbing import SECRET, Scrubber
from playhead.wire.conversation import Conversation, Turn
from playhead.wire.forms import texts_in


def masked_for_provider(conversation: Conversation, mask: Mask) -> Conversation:
    """The conversation with placeholders for the personal data in its content. Raises if that would spoil it."""

    def mask_turn(turn: Turn) -> Turn | None:
        if turn.field is None:
            return _masked_body(turn, mask)
        root, _, parts = turn.read()
        is_changed = False
        for part in turn.reader.content_in(root, parts):
            # The provider verifies signed thinking when it comes back, and that holds only what it was sent.
            if part.ref is None or part.is_signed or (value := mask.value(part.ref.value)) == part.ref.value:
                continue
            if part.kind == "media":
                cure = "Give the file a URL without it, or send the file itself."
                raise _cannot_mask(f"A URL in `{turn.field}` holds personal data, and would not work if masked. {cure}")
            part.ref.value = value
            is_changed = True
        return turn.changed_to(jsonio.dumps(root.value)) if is_changed else None

    return conversation.with_changes(conversation.map("mask", mask.settings, mask_turn, mask.placeholders.entries))


def masked_for_disk(conversation: Conversation, mask: Mask) -> Conversation:
    """The conversation with placeholders for all its personal data, URLs and thinking included."""

    def mask_turn(turn: Turn) -> Turn | None:
        if turn.field is None:
            text = turn.data.decode(errors="surrogateescape")
            return turn.changed_to(mask.text(text).encode(errors="surrogateescape")) if texts_in(turn.data) else None
        root, _, parts = turn.read()
        before = jsonio.dumps(root.value)
        for part in turn.reader.content_in(root, parts):
            if part.ref and part.ref.value is not None:
                part.ref.value = mask.value(part.ref.value)
        return None if (after := jsonio.dumps(root.value)) == before else turn.changed_to(after)

    return conversation.with_changes(conversation.map("disk", mask.settings, mask_turn, mask.placeholders.entries))


def scrubbed(conversation: Conversation, scrubber: Scrubber, placeholders: Placeholders, tag: str) -> Conversation:
    """The conversation without its secrets. `scrubber` fills `placeholders`, in a way that may depend on `tag`."""

    def secrets_in(turn: Turn) -> frozenset[str] | None:
        """None if the turn has none. The set leaves out those too common to be known by their echo."""
        trial = Scrubber(finder=scrubber.finder)
        return frozenset(trial.secrets) if _scrubbed_turn(turn, trial) else None

    # A secret may be echoed before the turn that shows it to be one, so all are found first.
    found = [secrets for secrets in conversation.map("secrets", scrubber.finder, secrets_in) if secrets is not None]
    echoed = scrubber.echoed_in(conversation.body)
    if not (found or echoed):
        return conversation
    secrets = echoed.union(*found)
    scrubber.learn(*secrets)
    context = (scrubber.finder, secrets, placeholders.start([SECRET]), tag)
    changes = conversation.map("scrub", context, lambda turn: _scrubbed_turn(turn, scrubber), placeholders.entries)
    return conversation.with_changes(changes)


def placeholders_written(conversation: Conversation, form: Literal["asked", "stored"] = "asked") -> frozenset[str]:
    """The placeholders that the turns already hold. Those in the model's thinking are our own, and do not count.

    The two forms of a conversation share most turns, and each must go on from its own last call.
    """
    return frozenset(
        chain.from_iterable(filter(None, conversation.map(f"{form} placeholders", None, _placeholders_in)))
    )


def _placeholders_in(turn: Turn) -> tuple[str, ...]:
    return tuple(placeholder for message in turn.messages for placeholder in placeholders_in(message.text))


def _scrubbed_turn(turn: Turn, scrubber: Scrubber) -> Turn | None:
    text = turn.data.decode(errors="surrogateescape")
    if turn.field is None:
        return turn.changed_to(scrubber.text(text).encode(errors="surrogateescape"))
    if not scrubber.may_change(f'"{turn.field}":{text}'):
        return None
    value = jsonio.loads(turn.data)
    clean = scrubber.value(value, turn.field)
    return None if clean == value else turn.changed_to(jsonio.dumps(clean))


def _masked_body(turn: Turn, mask: Mask) -> Turn | None:
    """A body that is not a JSON object. Only a JSON array can be edited safely."""
    try:
        value = jsonio.loads(turn.data)
    except ValueError:
        if any(mask.text(line) != line for text in texts_in(turn.data) for line in text.split("\n")):
            cure = "Take it out first, or send the file through a proxy that has no `[privacy] mask`."
            raise _cannot_mask(f"An uploaded text holds personal data, and only JSON can be masked. {cure}") from None
        return None
    masked = mask.value(value)
    return None if masked == value else turn.changed_to(jsonio.dumps(masked))


def _cannot_mask(message: str) -> RequestError:
    return RequestError(400, "cannot_mask", message)
