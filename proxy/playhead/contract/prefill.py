"""A prefill: the start of a JSON reply that the app wrote itself, and that it will put before what it gets."""

import re

from playhead import jsonio
from playhead.contract.parsing import parse
from playhead.wire.model import Prompt

_OPENING = re.compile(r'\{\s*+(?:"|$)|\[\s*+(?:["{\[\d]|$)')
_STRING_OR_SPACE = re.compile(r'("(?>\\.|[^"\\])*+"?)|\s+', re.DOTALL)


def prefill_in(prompt: Prompt) -> str:
    """The unfinished JSON with which a request ends in the model's own voice, if it does."""
    if not prompt.messages or prompt.messages[-1].role != "assistant":
        return ""
    text = prompt.messages[-1].text.lstrip()
    bare = _STRING_OR_SPACE.sub("", text)
    is_unfinished = bare.count("{") + bare.count("[") > bare.count("}") + bare.count("]")
    return text if is_unfinished and _OPENING.match(text) else ""


def starts_over(prefill: str, written: str) -> bool:
    """Whether a reply is whole in itself, as from a provider that ignores or repeats a prefill."""
    return written.lstrip().startswith((prefill[0], "```")) and not parse(prefill + written).accepted


def after_prefill(prefill: str, text: str) -> str | None:
    """What must follow the prefill to make the value of this JSON text, or None if nothing could."""
    if text.startswith(prefill):
        return text.removeprefix(prefill)
    start = _STRING_OR_SPACE.sub(lambda found: found[1] or "", prefill)
    compact = jsonio.dumps_text(jsonio.strict_loads(text))
    return compact.removeprefix(start) if compact.startswith(start) else None
