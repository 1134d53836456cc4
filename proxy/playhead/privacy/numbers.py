"""Personal numbers: accounts, cards, national numbers and phones, told apart from their look-alikes."""

import re
from collections.abc import Iterator
from functools import cache

from playhead.privacy import phones
from playhead.privacy.cues import Cue, cue_before
from playhead.privacy.outline import hints

_GAP = "[ \u00a0\u202f.-]"
# Only ASCII counts as part of the same word, since Chinese or Thai puts no space before a number.
_START = r"(?<![0-9A-Za-z_+])(?<![0-9]\.)(?<![0-9A-Za-z]-)"
_END = r"(?![0-9A-Za-z_]|-[0-9])"

HINTS = hints(r"0(?:[ .()a-z?-]{0,6}+0){7}")
# Word processors turn hyphens into dashes.
_TYPESET_GAP = re.compile(r"[\u2009-\u2015\u2212](?<=[0-9].)(?=[0-9])")
# Eight digits or more, close together. Nothing else is searched, and most text has none.
_STRETCH = re.compile(r"[0-9](?>[ \u00a0\u202f.()A-Za-z-]{0,6}+[0-9]){7,}+")
_IBAN = re.compile(r"(?:(?<![0-9A-Za-z])|(?<=IBAN))([A-Za-z]{2})[0-9]{2}")
_CARD = re.compile(
    # No card in use starts with 20 or 21, and every timestamp of this century does.
    rf"{_START}(?=[3-6]|2[2-7])(?:[0-9]{{14,19}}|4[0-9]{{12}}|[0-9]{{8}} [0-9]{{8}}"
    rf"|[0-9]{{4}}({_GAP})(?:[0-9]{{6}}\1[0-9]{{4,5}}|[0-9]{{4}}\1[0-9]{{4}}\1[0-9]{{4}})){_END}"
)
_EXPIRY_AND_CODE = re.compile(
    r"[ ,;|]{1,3}(?i:exp[a-z]*[.:]? )?[01][0-9]/(?:20)?[0-9]{2}[ ,;|]{1,3}"
    r"([0-9]{3,4})(?!\w|[.,/-][0-9]| ?[€$£])"
)
_NIR = re.compile(
    rf"{_START}[1-478](?:{_GAP}?[0-9]){{4}}{_GAP}?[0-9][0-9AB](?:{_GAP}?[0-9]){{6}}(?:(?:{_GAP}?[0-9]){{2}})?{_END}"
)
_SSN = re.compile(rf"{_START}[0-9]{{3}}([ -]?)[0-9]{{2}}\1[0-9]{{4}}{_END}")
_DIGIT_GROUPS = re.compile(
    rf"(?<![$€£])(?:{_START}[0-9]|(?<![0-9])(?:\(?\+|\()[0-9])(?:(?:{_GAP}|\){_GAP}?|{_GAP}?\()?[0-9]){{7,}}"
    r"(?![0-9A-WYZa-wyz_])"
)


def find(text: str, regions: tuple[str, ...]) -> Iterator[tuple[int, int, str]]:
    """Start, end and kind of each number, the kinds with a checksum first."""
    if not text.isascii():
        text = _TYPESET_GAP.sub("-", text)
    for stretch in _STRETCH.finditer(text):
        # The margins hold a country code or a `(+`, and what must not follow a number.
        within = (text, max(0, stretch.start() - 2), stretch.end() + 2)
        for match in _IBAN.finditer(*within):
            if end := _iban_end(match):
                yield match.start(), end, "iban"
        for match in filter(_is_nir, _NIR.finditer(*within)):
            yield *match.span(), "nir"
        for match in filter(_is_card, _CARD.finditer(*within)):
            yield *match.span(), "card"
            if code := _EXPIRY_AND_CODE.match(text, match.end()):
                yield *code.span(1), "card"
        for match in filter(_is_ssn, _SSN.finditer(*within)):
            yield *match.span(), "ssn"
        for run in _DIGIT_GROUPS.finditer(*within):
            yield from ((*span, "phone") for span in phones.find(run, regions))


def _cue(match: re.Match[str]) -> Cue | None:
    return cue_before(match.string, match.start())


def _is_nir(match: re.Match[str]) -> bool:
    from stdnum.fr import nir

    return nir.is_valid(_compact(match[0])) or _cue(match) == "nir"


def _is_card(match: re.Match[str]) -> bool:
    from stdnum import luhn

    digits = _compact(match[0])
    if luhn.is_valid(digits):
        return _cue(match) != "impersonal"
    # A mistyped number gives away nearly all of the right one.
    return len(digits) in (15, 16) and _cue(match) == "card"


def _is_ssn(match: re.Match[str]) -> bool:
    from stdnum.us import ssn

    cue = _cue(match)
    return cue == "ssn" or (match[1] == "-" and cue != "impersonal" and ssn.is_valid(_compact(match[0])))


def _iban_end(opening: re.Match[str]) -> int | None:
    from stdnum import iban

    shape = _iban_shape(opening[1].upper())
    match = shape.match(opening.string, opening.start()) if shape else None
    if match and (iban.is_valid(_compact(match[0]), check_country=False) or _cue(match) == "iban"):
        return match.end()
    return None


@cache
def _iban_shape(country: str) -> re.Pattern[str] | None:
    """Each country has one length, which the IBAN registry gives in pieces such as `4!a6!n8!n`."""
    from stdnum import numdb

    pieces = numdb.get("iban").info(country)[0][1].get("bban", "")
    length = sum(map(int, re.findall(r"[0-9]+", pieces)))
    return re.compile(rf"....(?:{_GAP}?[0-9A-Za-z]){{{length}}}(?![0-9A-Za-z])") if length else None


def _compact(number: str) -> str:
    return re.sub(r"\W", "", number)
