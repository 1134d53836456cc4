"""Routes that no `Api` reads, such as embeddings, or a vendor's own chat route."""

from playhead.jsonio import Object
from playhead.wire.anthropic import Anthropic
from playhead.wire.bedrock import BedrockConverse
from playhead.wire.model import Part
from playhead.wire.openai_chat import OpenAiChat, read_chat_message
from playhead.wire.requests import RequestReader


class UnreadRoute(RequestReader):
    """Such a request often borrows the messages of a known API, as Bedrock's `invoke` and Cohere's `chat` do."""

    history_fields = ("messages", "prompt")
    bookkeeping_fields = frozenset()
    defaults = {}
    protocol_fields = OpenAiChat.protocol_fields | Anthropic.protocol_fields | BedrockConverse.protocol_fields

    def read_message(self, message: Object) -> tuple[str, list[Part]]:
        return read_chat_message(self, message)

    def read_block(self, block: Object) -> list[Part]:
        return (Anthropic() if "type" in block else BedrockConverse()).read_block(block)
