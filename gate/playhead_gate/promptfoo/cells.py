"""The assertions that promptfoo writes in a sheet's cells, such as `contains: Paris`."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from playhead.errors import PlayheadError
from playhead.jsonio import Object, as_text
from playhead_gate.golden.sheet import Row

EXPECTED_COLUMN = re.compile(r"__expected\d*")
# Types that nobody would begin an ordinary answer with.
_DISTINCT_TYPES = r"equals|i?contains(?:-\w+)?|regex|starts-with|llm-rubric|is-json|similar|factuality|javascript"
_OTHER_TYPES = (
    r"python|ruby|fn|eval|grade|cost|latency|levenshtein|perplexity(?:-score)?|rouge-n|bleu|gleu|meteor|webhook"
    r"|classifier|moderation|g-eval|pi|finish-reason|word-count|answer-relevance|select-best"
    r"|(?:is|context|model-graded)-[a-z-]+"
)
_ASSERTION = r"(?s)((?:not-)?(?:{}))(?:\(([\d.]+)\))?(?::(.*))?"
_ANY_ASSERTION = re.compile(_ASSERTION.format(f"{_DISTINCT_TYPES}|{_OTHER_TYPES}"))
_DISTINCT_ASSERTION = re.compile(_ASSERTION.format(_DISTINCT_TYPES))
_CURE = "Bring its tests over with `playhead golden import promptfooconfig.yaml`."


def assertion_in(cell: str) -> Object:
    """The assertion in an `__expected` cell. Text with no type before it must be equalled."""
    if not (found := _typed(_ANY_ASSERTION, cell)):
        return {"type": "equals", "value": cell}
    assertion: Object = {"type": "llm-rubric" if found[1] == "grade" else found[1]}
    if found[2]:
        assertion["threshold"] = found[2]
    if found[3] and found[3].strip():
        assertion["value"] = found[3].strip()
    return assertion


def refuse_promptfoo_rows(rows: Sequence[Row], expected: Collection[str]) -> None:
    """Raises for rows that were written for promptfoo, whose assertions would be taken for plain text."""
    for row in rows:
        for name, value in row.fields.items():
            is_assertion_list = name == "assert" and "vars" in row.fields
            if name not in expected and (EXPECTED_COLUMN.fullmatch(name) or is_assertion_list):
                raise PlayheadError(f"{row.location}: `{name}` holds promptfoo's assertions. {_CURE}")
            is_cell = row.is_text or EXPECTED_COLUMN.fullmatch(name)
            if name in expected and is_cell and (found := _typed(_DISTINCT_ASSERTION, as_text(value))):
                problem = f"`{name}` begins with promptfoo's `{found[1]}`, which would be taken for plain text"
                raise PlayheadError(f"{row.location}: {problem}. {_CURE} If it is plain text, put it in double quotes.")


def refuse_promptfoo_file(file: Path) -> None:
    """Raises if a file that could not be read as a golden set has promptfoo's column in its header."""
    with suppress(OSError), file.open("rb") as content:
        if b"__expected" in content.readline(2**16):
            raise PlayheadError(f"{file}: `__expected` holds promptfoo's assertions. {_CURE}")


def _typed(assertion: re.Pattern[str], cell: str) -> re.Match[str] | None:
    """The match if the cell has a type and a colon, or is only a type that needs no value."""
    found = assertion.fullmatch(cell)
    return found if found and (found[3] is not None or "-" in found[1]) else None
