"""Getting a JSON value out of a model's text."""

import re

from playhead import jsonio
from playhead.contract.verdict import Checked, refused

_FENCE = re.compile(r"```[A-Za-z0-9]*+\s*+(.*?)```", re.DOTALL)


def parse(text: str, *, extract: bool = False, brackets: str = "{}") -> Checked:
    """The text as one strict JSON value. With `extract`, the one value in a code fence or a sentence."""
    for candidate in (text, *(_candidates(text, brackets) if extract else ())):
        try:
            value = jsonio.strict_loads(candidate)
        except ValueError:
            continue
        return refused("empty") if value is None else Checked((), candidate, value, candidate is not text)
    return refused("not_json")


def _candidates(text: str, brackets: str) -> list[str]:
    # Two values, or one that stops halfway, never parse from the first bracket to the last: nothing is guessed.
    opening = brackets[0]
    closing = brackets[1]
    end = text.rfind(closing) + 1
    outermost = text[text.find(opening) : end] if 0 <= text.rfind(opening) < end else ""
    fenced = _FENCE.findall(text) if text.count("```") == 2 else []
    return [*(block.strip() for block in fenced), outermost]
