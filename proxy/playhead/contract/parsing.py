"""Getting a JSON value out of a model's text."""

import re
from collections.abc import Iterator

from playhead import jsonio
from playhead.contract.verdict import Checked, refused

_FENCE = re.compile(r"```[A-Za-z0-9]*+\s*+(.*?)```", re.DOTALL)
# How open models mark thinking that they write inline. The group is the slash of a closing tag.
_THINKING_TAG = re.compile(
    r"(?:<|\[(?=/?THINK\]))(/?)(?i:(?:seed:)?think|thinking|thought|reasoning|scratchpad)[>\]]",
)
_VALUE_START = {"{}": re.compile(r"""\{\s*+(?:["'}]|\w++\s*+:|$)"""), "[]": re.compile(r"""\[\s*+(?:["'{\[\]\d-]|$)""")}


def parse(text: str, *, extract: bool = False, brackets: str = "{}") -> Checked:
    """The text as one strict JSON value. With `extract`, the one value in a code fence or a sentence."""
    for candidate in _candidates(text, brackets) if extract else [text]:
        try:
            value = jsonio.strict_loads(candidate)
        except ValueError:
            continue
        return refused("empty") if value is None else Checked((), candidate, value, candidate is not text)
    return refused("not_json")


def _candidates(text: str, brackets: str) -> Iterator[str]:
    yield text
    tags = len(_THINKING_TAG.findall(text))
    # Tags that all lie inside a value are its content, and mark no thinking.
    yield from (each for each in _embedded(text, brackets) if len(_THINKING_TAG.findall(each)) == tags)
    if tags:
        answer = _without_thinking(text).strip()
        yield answer
        yield from _embedded(answer, brackets)


def _embedded(text: str, brackets: str) -> Iterator[str]:
    fence = _FENCE.search(text) if text.count("```") == 2 else None
    # With another value outside the fence, either one might be a quotation or a draft.
    if fence and not _VALUE_START[brackets].search(f"{text[: fence.start()]} {text[fence.end() :]}"):
        yield fence[1].strip()
    # Two values, or one that stops halfway, never parse from the first bracket to the last: nothing is guessed.
    opening = brackets[0]
    end = text.rfind(brackets[1]) + 1
    if 0 <= text.rfind(opening) < end:
        yield text[text.find(opening) : end]


def _without_thinking(text: str) -> str:
    kept: list[str] = []
    start = 0
    is_thinking = False
    for tag in _THINKING_TAG.finditer(text):
        is_closing = bool(tag[1])
        if is_closing and not is_thinking:
            # The opening tag was in the model's chat template, so all of this was thinking.
            kept.clear()
        elif not is_thinking:
            kept.append(text[start : tag.start()])
        is_thinking = not is_closing
        start = tag.end()
    return "".join(kept if is_thinking else [*kept, text[start:]])
