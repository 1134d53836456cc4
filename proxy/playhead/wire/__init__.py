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

# Model routes that no `Api` reads. None of them reads or changes what the provider keeps for an account.
_OTHER_MODEL_ROUTES = {
    "POST": re.compile(
        r"(?:/embeddings|/embed|:embedContent|:batchEmbedContents|/rerank|/moderations"
        r"|/count_tokens|/count-tokens|:countTokens|/responses/input_tokens|/api/show)$"
    ),
    "GET": re.compile(r"(?:/models|/models/[^/]+|/api/tags)$"),
}

# Routes that manage what a provider keeps, or whose output is no answer in words. Any other might return one.
_ROUTE_WITHOUT_ANSWER = re.compile(
    r"/(?:files|uploads|batches|vector_stores|containers|conversations|cachedContents|fileSearchStores|skills"
    r"|fine_tuning|images|videos|audio|organizations?)(?:[/:]|$)"
    r"|/(?:tokenize|detokenize|health|input_items|responses/compact|api/(?:version|ps|pull|push|create|copy))$"
    r"|(?::computeTokens|:batchEmbedText|:asyncBatchEmbedContent|(?:embedding|imagen)[^/]*:predict)$"
)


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
    """Whether a route is known to return a model's text in a form that no `Api` reads."""
    return method == "POST" and _UNREAD_TEXT_ROUTE.search(unquote(path)) is not None


def may_return_answer(method: str, path: str) -> bool:
    """Whether a route might return a model's answer. Only those that are known not to may skip a contract."""
    if api_for(method, path) or is_unread_text_route(method, path):
        return True
    path = unquote(path).rstrip("/")
    is_harmless = method in ("DELETE", "HEAD", "OPTIONS") or is_model_route(method, path)
    return not (is_harmless or _ROUTE_WITHOUT_ANSWER.search(path))


def is_model_route(method: str, path: str) -> bool:
    """Whether a decoded path asks a model for something, or asks which there are."""
    if api_for(method, path) or is_unread_text_route(method, path):
        return True
    others = _OTHER_MODEL_ROUTES.get(method)
    return others is not None and others.search(path.rstrip("/")) is not None
