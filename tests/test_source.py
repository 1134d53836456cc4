"""Rules for the source that ruff does not have."""

import re

from tests.support.project import REPOSITORY

POSSESSIVE_GROUP = re.compile(r"\)(?:[*+?]|\{+[\d,]+\}+)\+")


def test_a_group_that_repeats_possessively_is_atomic():
    """Before Python 3.11.5, `(?:ab?c)*+` keeps part of a repeat that failed, and `(?>ab?c)*+` does not.

    Debian 12 has 3.11.2. There the first form makes masking miss names and secrets.
    """
    files = [file for package in ("proxy", "gate", "console") for file in (REPOSITORY / package).rglob("*.py")]
    lines = [line for file in files for line in file.read_text().splitlines() if POSSESSIVE_GROUP.search(line)]

    assert lines
    assert [line for line in lines if len(POSSESSIVE_GROUP.findall(line)) > line.count("(?>")] == []
