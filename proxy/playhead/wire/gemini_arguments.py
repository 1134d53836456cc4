"""Tool arguments as Vertex streams them: a value, or a piece of a string, at each JSON path."""

import re

from playhead.jsonio import MAX_DEPTH, Json, Object, as_objects, as_text, dig

_STEP = re.compile(r"""\[(\d{1,9})\]|\[['"](.*?)['"]\]|\.([^.\[]+)""")


def add_partial_arguments(call: Object, pieces: Json) -> None:
    for piece in as_objects(pieces):
        steps = _STEP.findall(as_text(piece.get("jsonPath")))[: MAX_DEPTH // 2]
        path: list[str | int] = ["args", *(int(index) if index else quoted or name for index, quoted, name in steps)]
        value = piece.get("numberValue", piece.get("boolValue"))
        if "stringValue" in piece:
            value = as_text(dig(call, *path)) + as_text(piece["stringValue"])
        call["args"] = _with_value(call.get("args"), path[1:], value)


def _with_value(holder: Json, path: list[str | int], value: Json) -> Json:
    if not path:
        return value
    step, inner = path[0], _with_value(dig(holder, path[0]), path[1:], value)
    if isinstance(step, str):
        return (holder if isinstance(holder, dict) else {}) | {step: inner}
    items = holder if isinstance(holder, list) else []
    return [*items[:step], inner, *items[step + 1 :]]
