"""The ending that Playhead gives to an id or a signature that must not go back to the provider as it is.

The app carries it from one call to the next, so a proxy that has restarted still knows. Takes are keyed without it.
"""

import re

MARK = "_via_playhead"
_ENDING = f'{MARK}"'.encode()
_MARKED = re.compile(rb'"([\w+/=.:-]++)(?<=' + MARK.encode() + rb')"')


def marked_in(body: bytes) -> set[str]:
    """The values that have the mark in this JSON, without it."""
    return {value.decode().removesuffix(MARK) for value in _MARKED.findall(body)} if _ENDING in body else set()


def without_marks(body: bytes) -> bytes:
    return body.replace(_ENDING, b'"')
