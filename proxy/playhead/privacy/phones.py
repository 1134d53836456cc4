"""Phone numbers in a run of digit groups, which may also be a date, a quantity or a row of a table."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from playhead.privacy.cues import cue_before

_WORD = re.compile(r"\S+")
_GROUP = re.compile(r"[0-9]+")
_MOST_WORDS = 7
# A decimal, or zeros that lead to no country code. Tables and dumps are full of both.
_NO_OPENING = re.compile(r"[0-9]+\.[0-9]+ |00(?![ .]?[1-9])")
_LOOK_ALIKE = re.compile(r"\d{4}[-.]\d\d[-.]\d\d\b|\d\d[-.]\d\d[-.]\d{4}\b|\d{1,3}(?:\.\d{1,3}){3}$|\+?\d+\.\d+$")

_DAY = r"(?:[0-2][0-9]|3[01])\D?"
_MONTH = r"(?:0[1-9]|1[0-2])\D?"
# `06.03.26.10.30.log` holds a date and a time, though it is grouped as a French number is.
_DATED_FILE = re.compile(
    rf"(?:{_DAY}{_MONTH}|{_MONTH}{_DAY})[0-9]{{2}}(?:\D?[0-5][0-9]){{2}}[\w-]{{0,20}}\.[a-z][a-z0-9]{{1,3}}\b"
)


class Plan(NamedTuple):
    """How a country's numbers are dialled from inside it."""

    country_code: int
    # What is written before every number, such as the 0 of France. The 1 of the US is not: it is optional.
    trunk: str
    digits: re.Pattern[str]


@cache
def plan_of(region: str) -> Plan | None:
    import phonenumbers

    metadata = phonenumbers.PhoneMetadata.metadata_for_region(region)
    if metadata is None or metadata.general_desc is None:
        return None
    prefix = metadata.national_prefix or ""
    trunk = prefix if prefix.startswith("0") else ""
    pattern = f"(?:{prefix}){'' if trunk else '?'}({metadata.general_desc.national_number_pattern})"
    return Plan(metadata.country_code or 0, trunk, re.compile(pattern))


def find(run: re.Match[str], regions: tuple[str, ...]) -> Iterator[tuple[int, int]]:
    """Start and end of each phone number in the run."""
    text = run.string
    cue = cue_before(text, run.start())
    if cue != "phone" and _DATED_FILE.match(text, run.start()):
        return
    words = [word.span() for word in _WORD.finditer(text, *run.span())]
    first, may_start = 0, True
    while first < len(words):
        start, word = words[first][0], text[slice(*words[first])]
        last = None
        # Among bare numbers only the first can open a phone number, or every table would be full of them.
        is_opening = (may_start or not word.isdigit()) and not _NO_OPENING.match(text, start)
        if is_opening and (first or cue != "impersonal" or "+" in word):
            ends = range(min(len(words), first + _MOST_WORDS), first, -1)
            candidates = {text[start : words[end - 1][1]]: end for end in ends}
            last = candidates.get(_longest_phone(list(candidates), regions, cue == "phone") or "")
        if last:
            yield _without_stray_brackets(text, start, words[last - 1][1])
        first, may_start = last or first + 1, last is not None or not word.isdigit()


def _without_stray_brackets(text: str, start: int, end: int) -> tuple[int, int]:
    """The span without brackets that belong to the sentence. Those of `(202) 555-0143` belong to the number."""
    inside = text[start + 1 : end - 1]
    if text[start] == "(" and inside.count(")") <= inside.count("("):
        start += 1
    if text[end - 1] == ")":
        end -= 1
    return start, end


def _longest_phone(candidates: list[str], regions: tuple[str, ...], cued: bool) -> str | None:
    sized = {
        candidate: groups
        for candidate in candidates
        if not _LOOK_ALIKE.match(candidate) and 8 <= sum(map(len, groups := _GROUP.findall(candidate))) <= 17
    }
    plans = list(filter(None, map(plan_of, regions)))
    if candidates[0].lstrip("(").startswith(("+", "00")):
        # `00` is also how ids are padded, so it must lead to a number in use, unless it is set apart as a prefix.
        for candidate, groups in sized.items():
            digits = "".join(groups)
            if _is_from_abroad(digits.removeprefix("00"), plans) or _is_international(digits, in_use=True):
                return candidate
        is_plain = "+" in candidates[0] or cued
        marked = (each for each, groups in sized.items() if is_plain or len(groups[0]) <= 5 < len(groups))
        return next((each for each in marked if _is_international("".join(sized[each]), in_use=False)), None)
    for candidate, groups in sized.items():
        if any(_is_local(groups, plan, cued) for plan in plans) or (cued and _is_from_abroad("".join(groups), plans)):
            return candidate
    return None


def _is_from_abroad(digits: str, plans: list[Plan]) -> bool:
    """Whether the digits are the code of one of these countries, and then one of its numbers."""
    for plan in plans:
        code = str(plan.country_code)
        if digits.startswith(code) and plan.digits.fullmatch(plan.trunk + digits.removeprefix(code)):
            return True
    return False


def _is_international(digits: str, *, in_use: bool) -> bool:
    import phonenumbers

    try:
        number = phonenumbers.parse("+" + digits.removeprefix("00"))
    except phonenumbers.NumberParseException:
        return False
    if in_use:
        return phonenumbers.is_valid_number(number)
    return phonenumbers.is_possible_number_with_reason(number) == phonenumbers.ValidationResult.IS_POSSIBLE


def _is_local(groups: list[str], plan: Plan, cued: bool) -> bool:
    if not (match := plan.digits.fullmatch("".join(groups))):
        return False
    if cued:
        return True
    if plan.trunk:
        return all(len(group) > 1 for group in groups)
    if len(groups) == 1:
        return False
    import phonenumbers

    # With no trunk zero to go by, the number must be grouped as its country writes it.
    number = phonenumbers.PhoneNumber(plan.country_code, int(match[1]))
    usual = _GROUP.findall(phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL))
    return groups[-2:] == usual[-2:]
