"""The providers' APIs: bytes to conversations and replies, and back. No I/O.

A request is a *conversation* of *turns*, which are made of *parts*. A *reply* has *choices*. Both give writable
references to their content.

To add an API, write a module with an `Api` and list it in `APIS`.
"""

import re
from functools import lru_cache
from urllib.parse import unquote

from playhead.wire import anthropic, bedrock, gemini, gemini_interactions, ollama, openai_chat, openai_responses
from playhead.wire.api import Api
from playhead.wire.requests import RequestReader
from playhead.wire.unread import UnreadRoute

APIS: tuple[Api, ...] = (
    openai_chat.OpenAiChat(),
    openai_responses.OpenAiResponses(),
    anthropic.Anthropic(),
    gemini.Gemini(),
    gemini_interactions.GeminiInteractions(),
    ollama.OllamaChat(),
    ollama.OllamaGenerate(),
    bedrock.BedrockConverse(),
)
_UNREAD = UnreadRoute()
_UNREAD_TEXT_ROUTE = re.compile(r"(?:/completions|/invoke|/invoke-with-response-stream|/v[12]/chat|[rR]awPredict)/?$")


@lru_cache(maxsize=256)
def api_for(method: str, path: str) -> Api | None:
    """The API of a route, which is told by the end of the path, since vendors put anything before it."""
    path = unquote(path).rstrip("/")
    return next((api for api in APIS if method == "POST" and re.search(f"(?:{api.route})$", path)), None)


def reader_for(method: str, path: str) -> RequestReader:
    return api_for(method, path) or _UNREAD


def api_named(name: str) -> Api | None:
    return next((api for api in APIS if api.name == name), None)


def is_unread_text_route(method: str, path: str) -> bool:
    """A route that returns a model's text in a form that no `Api` reads. A contract must not wave it through."""
    return method == "POST" and _UNREAD_TEXT_ROUTE.search(unquote(path)) is not None
