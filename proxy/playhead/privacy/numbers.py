"""Personal numbers: accounts, cards, national numbers and phones, told apart from their look-alikes."""

import re
from collections.abc import Iterator
from functools import cache

from playhead import jsonio
from playhead.privacy import phones
from playhead.privacy.cues import cue_before

_GAP = "[ \u00a0\u202f.-]"
# Only ASCII counts as part of the same word, since Chinese or Thai puts no space before a number.
_START = r"(?<![0-9A-Za-z_+])(?<![0-9]\.)(?<![0-9A-Za-z]-)"
_END = r"(?![0-9A-Za-z_]|-[0-9])"

_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_ZEROS_CLOSE_TOGETHER = re.compile(rb"0(?:[^0]{0,18}+0){7}")
# Eight digits or more, close together. Nothing else is searched, and most text has none.
_STRETCH = re.compile(r"[0-9](?:[ \u00a0\u202f.()A-Za-z-]{0,6}+[0-9]){7,}+")
_IBAN = re.compile(r"(?<![0-9A-Za-z])([A-Za-z]{2})[0-9]{2}")
_CARD = re.compile(
    rf"{_START}(?=[2-6])(?:[0-9]{{14,19}}|4[0-9]{{12}}|[0-9]{{4}}({_GAP})(?:[0-9]{{6}}\1[0-9]{{4,5}}"
    rf"|[0-9]{{4}}\1[0-9]{{4}}\1[0-9]{{4}})){_END}"
)
_NIR = re.compile(rf"{_START}[1-478](?:{_GAP}?[0-9]){{4}}{_GAP}?[0-9][0-9AB](?:{_GAP}?[0-9]){{8}}{_END}")
_SSN = re.compile(rf"{_START}[0-9]{{3}}([ -]?)[0-9]{{2}}\1[0-9]{{4}}{_END}")
_DIGIT_GROUPS = re.compile(
    rf"(?<![$€£])(?:{_START}[0-9]|(?<![0-9])(?:\(?\+|\()[0-9])(?:(?:{_GAP}|\){_GAP}?|{_GAP}?\()?[0-9]){{7,}}"
    r"(?![0-9A-WYZa-wyz_])"
)


def may_be_in(text: str) -> bool:
    """Looser than `_STRETCH`, and ten times as quick, since `re` races to a pattern's first literal."""
    return _ZEROS_CLOSE_TOGETHER.search(jsonio.encode(text).translate(_DIGITS_AS_ZEROS)) is not None


def find(text: str, regions: tuple[str, ...]) -> Iterator[tuple[int, int, str]]:
    """Start, end and kind of each number, the kinds with a checksum first."""
    for stretch in _STRETCH.finditer(text):
        from stdnum import luhn
        from stdnum.fr import nir
        from stdnum.us import ssn

        # The margins hold a country code or a `(+`, and what must not follow a number.
        within = (text, max(0, stretch.start() - 2), stretch.end() + 2)
        for match in _IBAN.finditer(*within):
            if end := _iban_end(match):
                yield match.start(), end, "iban"
        for match in _NIR.finditer(*within):
            if nir.is_valid(_compact(match[0])):
                yield *match.span(), "nir"
        for match in _CARD.finditer(*within):
            if luhn.is_valid(_compact(match[0])) and cue_before(text, match.start()) != "impersonal":
                yield *match.span(), "card"
        for match in _SSN.finditer(*within):
            cue = cue_before(text, match.start())
            if (cue == "ssn" or (match[1] == "-" and cue != "impersonal")) and ssn.is_valid(_compact(match[0])):
                yield *match.span(), "ssn"
        for run in _DIGIT_GROUPS.finditer(*within):
            yield from ((*span, "phone") for span in phones.find(run, regions))


def _iban_end(opening: re.Match[str]) -> int | None:
    from stdnum import iban

    shape = _iban_shape(opening[1].upper())
    match = shape.match(opening.string, opening.start()) if shape else None
    return match.end() if match and iban.is_valid(_compact(match[0]), check_country=False) else None


@cache
def _iban_shape(country: str) -> re.Pattern[str] | None:
    """Each country has one length, which the IBAN registry gives in pieces such as `4!a6!n8!n`."""
    from stdnum import numdb

    pieces = numdb.get("iban").info(country)[0][1].get("bban", "")
    length = sum(map(int, re.findall(r"[0-9]+", pieces)))
    return re.compile(rf"....(?:{_GAP}?[0-9A-Za-z]){{{length}}}(?![0-9A-Za-z])") if length else None


def _compact(number: str) -> str:
    return re.sub(r"\W", "", number)
