"""Keys that are known by their shape, wherever they stand."""

import re
from collections.abc import Iterator


def _shape(opening: str, rest: str) -> str:
    """A shape opens with a literal, which `re` finds far faster than an alternation. No letter may precede it."""
    return rf"{opening}(?:(?<![A-Za-z0-9]{opening})|(?<=\\[nrt]{opening})){rest}"


# The first release's takes depend on these, so a new shape goes in the second list.
FIRST_RELEASE_SHAPES = [
    _shape("sk-", r"(?=[\w-]{0,200}\d)(?=[\w-]{0,200}?[A-Za-z0-9]{16})[\w-]{20,}"),
    _shape("AIza", r"[\w-]{35}(?![\w+/=-])"),
    _shape("A[KS]IA", r"[A-Z0-9]{16}(?![\w+/=-])"),
    _shape("gsk_", "[A-Za-z0-9]{30,}"),
    _shape("xai-", "[A-Za-z0-9]{30,}"),
    _shape("hf_", "[A-Za-z0-9]{30,}"),
    _shape("ek_", "[a-f0-9]{24,}"),
    _shape("gh[pousr]_", "[A-Za-z0-9]{30,}"),
    _shape("github_pat_", r"\w{30,}"),
    _shape("sk_live_", "[A-Za-z0-9]{20,}"),
    _shape("xox[abprs]-", "[A-Za-z0-9-]{20,}"),
    _shape("-----BEGIN ", r"[A-Z ]{0,20}PRIVATE KEY-----(?>[A-Za-z0-9+/= \r\n]|\\{1,2}[nr/]){40,}+"),
    _shape(r"ya29\.", r"[\w.-]{30,}"),
    _shape("eyJ", r"[\w-]{10,2000}+\.eyJ[\w-]{10,}+\.[\w-]{10,}"),
]
_LATER_SHAPES = [
    _shape("sk_test_", "[A-Za-z0-9]{20,}"),
    _shape("rk_", "(?:live|test)_[A-Za-z0-9]{20,}"),
    _shape("whsec_", "[A-Za-z0-9+/=]{24,}"),
    _shape("gl", r"(?:pat|dt|rt|ptt)-[\w.-]{20,}"),
    _shape("npm_", "[A-Za-z0-9]{36}"),
    _shape("pypi-AgE", r"[\w-]{50,}"),
    _shape(r"SG\.", r"[\w-]{22}\.[\w-]{43}"),
    _shape("shp", "(?:at|ca|pa|ss)_[a-f0-9]{32}"),
    _shape("do[opr]_v1_", "[a-f0-9]{64}"),
    _shape("GOCSPX-", r"[\w-]{24,}"),
    _shape("xapp-", "[A-Za-z0-9-]{30,}"),
    _shape("pplx-", "[A-Za-z0-9]{40,}"),
    _shape("r8_", "[A-Za-z0-9]{35,}"),
    _shape("nvapi-", r"[\w-]{50,}"),
    _shape("tvly-", r"[\w-]{30,}"),
    _shape("lsv2_", r"(?:pt|sk)_\w{30,}"),
    _shape(r"hooks\.slack\.com/services/", r"T\w+/B\w+/\w{20,}"),
]
_SHAPES = [re.compile(shape, re.ASCII) for shape in FIRST_RELEASE_SHAPES + _LATER_SHAPES]
# Prose has no word as long as the shortest key, and one pass shows that.
_KEY_CHARACTERS_AS_ONE = bytes(ord("k" if re.match(rb"[\w.-]", bytes([byte])) else " ") for byte in range(256))
_SHORTEST_KEY = b"k" * 20


def find_keys(text: str) -> Iterator[tuple[int, int]]:
    """Where each key lies."""
    has_long_word = _SHORTEST_KEY in text.encode("ascii", "replace").translate(_KEY_CHARACTERS_AS_ONE)
    if has_long_word or "PRIVATE KEY" in text or "hooks.slack.com" in text:
        for shape in _SHAPES:
            yield from (match.span() for match in shape.finditer(text))
