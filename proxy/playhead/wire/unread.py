"""Routes that no `Api` reads, such as embeddings, or a vendor's own chat route."""

import re

from playhead.jsonio import Json, Object, as_text
from playhead.wire.anthropic import Anthropic
from playhead.wire.bedrock import BedrockConverse
from playhead.wire.model import Part
from playhead.wire.openai_chat import OpenAiChat, read_chat_message
from playhead.wire.requests import RequestReader

_STATE_IN_PATH = re.compile(r"/(?:conversations|responses|threads|interactions|cachedContents)/([\w-]*[\d_][\w-]*)")


class UnreadRoute(RequestReader):
    """Such a request often borrows the messages of a known API, as Bedrock's `invoke` and Cohere's `chat` do."""

    history_fields = ("messages", "prompt")
    bookkeeping_fields = frozenset()
    defaults = {}
    protocol_fields = OpenAiChat.protocol_fields | Anthropic.protocol_fields | BedrockConverse.protocol_fields

    def cited_state(self, path: str, body: Object) -> list[Json]:
        return [*_STATE_IN_PATH.findall(path), body.get("previous_response_id"), body.get("conversation_id")]

    def offered_state(self, path: str, reply: Object) -> list[Json]:
        return [reply.get("id"), reply.get("thread_id"), as_text(reply.get("name")).rpartition("/")[2]]

    def read_message(self, message: Object) -> tuple[str, list[Part]]:
        return read_chat_message(self, message)

    def read_block(self, block: Object) -> list[Part]:
        return (Anthropic() if "type" in block else BedrockConverse()).read_block(block)
