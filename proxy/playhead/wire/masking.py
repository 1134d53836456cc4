"""Taking personal data and secrets out of a conversation, turn by turn."""

from itertools import chain

from playhead import jsonio
from playhead.privacy.masking import Mask
from playhead.privacy.placeholders import placeholders_in
from playhead.privacy.secrets import Scrubber, secrets_in_fields
from playhead.wire.conversation import Conversation, Turn


def masked(conversation: Conversation, mask: Mask) -> Conversation:
    """The conversation with placeholders for the personal data in its content."""

    def mask_turn(turn: Turn) -> Turn | None:
        if turn.field is None:
            return turn.changed_to(_masked_array(turn.data, mask))
        root, _, parts = turn.read()
        is_changed = False
        for part in turn.reader.content_in(root, parts):
            # The provider verifies its own thinking when it comes back, and that holds only what it was sent.
            if part.ref and part.kind != "thinking" and (value := mask.value(part.ref.value)) != part.ref.value:
                part.ref.value = value
                is_changed = True
        return turn.changed_to(jsonio.dumps(root.value)) if is_changed else None

    return conversation.with_changes(conversation.map("mask", mask.settings, mask_turn, mask.placeholders.entries))


def scrubbed(conversation: Conversation, scrubber: Scrubber) -> Conversation:
    """The conversation without its secrets."""

    def scrub_turn(turn: Turn) -> Turn | None:
        name = _name_of(turn)
        return turn.changed_to(scrubber.fields(name + turn.data).removeprefix(name))

    found = conversation.map("secrets", None, lambda turn: secrets_in_fields(_name_of(turn) + turn.data))
    for secret in chain.from_iterable(filter(None, found)):
        scrubber.learn(secret)
    return conversation.with_changes(conversation.map("scrub", scrubber.echoes, scrub_turn))


def placeholders_written(conversation: Conversation) -> set[str]:
    """The placeholders that the turns already hold. Those in the model's thinking are our own, and do not count."""
    return set(chain.from_iterable(filter(None, conversation.map("placeholders", None, _placeholders_in))))


def _placeholders_in(turn: Turn) -> tuple[str, ...]:
    return tuple(placeholder for message in turn.messages for placeholder in placeholders_in(message.text))


def _name_of(turn: Turn) -> bytes:
    return b"" if turn.field is None else jsonio.dumps(turn.field) + b":"


def _masked_array(body: bytes, mask: Mask) -> bytes:
    try:
        value = jsonio.loads(body)
    except ValueError:
        return body
    masked_value = mask.value(value)
    return body if masked_value == value else jsonio.dumps(masked_value)
