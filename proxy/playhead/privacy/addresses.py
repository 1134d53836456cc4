"""Street addresses as they are written in English and French, from the flat or house number to the postcode or town."""

import re
from collections.abc import Iterator
from functools import cache

from playhead.privacy.names import CAPITALISED
from playhead.privacy.outline import hints
from playhead.words import without_accents

_STREETS = "street|road|avenue|boulevard|lane|crescent|terrace|parkway|highway|blvd|pkwy|hwy|ave|rd|st"
# These are also everyday words, so they count only with a capital.
_OTHER_STREETS = (
    "drive|dr|court|ct|place|pl|way|close|square|sq|circle|cir|gardens|grove|mews|trail|plaza|hill|row|walk|parade|ln"
)
_RUES = "rue|avenue|av|boulevard|bd|bld|impasse|all[ée]e|quai|faubourg|ruelle"
# These are also things that one counts, so they need a name with a capital, or a postcode.
_OTHER_RUES = "place|chemin|route|cours|square|passage|sentier|esplanade|promenade|voie|cité|rond-point"

_STREET_WORDS = without_accents(f"{_STREETS}|{_OTHER_STREETS}|{_RUES}|{_OTHER_RUES}")
_POSTCODE_OUTLINE = r"[a-z]{1,2}0[a-z0]? ?0[a-z]{2}|[a-z]{2},? (?:00000|[a-z]0[a-z])"
HINTS = hints(
    rf"0[a-z]{{0,3}}+,?+ (?=[a-z0?])(?:[a-z0.'?-]++,?\s++){{0,8}}?(?:(?:{_STREET_WORDS})\b|{_POSTCODE_OUTLINE})",
    r"""dres(?:se?)?(?:0?\\*["'] ?:|(?: is| est| ?:) 0)""",
    r"""street0?\\*["']""",
    r"v(?:e[sd]?|ing) at 0",
    r"b(?:ox|ite|ite au) 0",
)

_START = r"(?<![\w$€£#/.-])(?<![0-9]:)"
_NUMBER = r"[0-9]{1,5}(?:-[0-9]{1,4})?[A-Za-z]?"
_COMMA = r"(?:,? ?\r?\n *|, ?| - | )"
_TOWN = rf"(?:St\.? )?{CAPITALISED}(?: (?:upon |on )?{CAPITALISED}){{0,2}}"
# A town with no postcode is known by what surrounds it.
_LAST_TOWN = rf""", (?!(?:Mrs?|Ms|Mme)\b){_TOWN}(?=[.,;)"'\\\r\n]|$| [a-z])"""

_UNIT = r"(?:(?i:apt|apartment|flat|suite|ste|unit|floor|room)\.? #?|# ?)(?:[0-9]{1,5}[A-Za-z]?|[A-Z][0-9]{0,3})\b"
_UK_POSTCODE = r"[A-Z]{1,2}[0-9][A-Z0-9]? ?[0-9][A-Z]{2}"
_STATE_AND_POSTCODE = r"[A-Z]{2},? (?:[0-9]{5}(?:-[0-9]{4})?|[A-Z][0-9][A-Z] ?[0-9][A-Z][0-9])"
_TO_POSTCODE = rf"(?:{_COMMA}{_TOWN}){{0,3}}?{_COMMA}(?:{_UK_POSTCODE}|{_STATE_AND_POSTCODE})\b"
_ENGLISH_END = rf"(?:\.?{_COMMA}{_UNIT})?(?:\.?{_TO_POSTCODE}|\.?{_LAST_TOWN}(?: [0-9]{{5}}\b)?)?"
_MEASURE = r"(?i:(?:second|minute|min|hour|day|week|month|year|mile|km|[kmgt]b|lane|way)s?\b)"
_STREET_NAME = (
    rf"(?!{_MEASURE})(?:(?:[NSEW]{{1,2}}\.?|St\.|[0-9]{{1,3}}(?:st|nd|rd|th)|{CAPITALISED}(?:['\u2019]s)?) ){{1,4}}"
)
_GRAMMAR = r"(?:the|a|an|of|on|in|to|for|and|or|at|by|per|is|my|your|this|that)\b"
_ENGLISH = (
    rf"{_START}(?:{_UNIT},? )?(?:"
    rf"{_NUMBER},? {_STREET_NAME}(?:(?i:{_STREETS})|(?=[A-Z])(?i:{_OTHER_STREETS}))\b"
    r"(?: (?:[NS][EW]|North|South|East|West)\b)?"
    rf"|{_NUMBER} (?:(?!{_GRAMMAR}|{_MEASURE})[a-z]{{3,20}} ){{1,2}}(?:street|road|avenue|lane|crescent|terrace)\b"
    rf"|{_NUMBER},? {CAPITALISED}(?: {CAPITALISED}){{0,3}}(?={_TO_POSTCODE})"
    rf"|(?i:p\.?o\.? box) [0-9]{{1,6}}\b"
    rf"){_ENGLISH_END}"
)

_PARTICLE = r"(?:(?:de|du|des|la|le|les|aux?) |[dl]['\u2019])"
_COMMUNE = rf"{CAPITALISED}(?: (?i:cedex)(?: [0-9]{{1,2}}\b)?| (?:(?:sur|sous|en|les?|la|de) )?{CAPITALISED}){{0,3}}"
_LOGEMENT = (
    r"(?i:appartement|appt|apt|b[âa]timent|b[âa]t|escalier|esc|[ée]tage|bp|cs)\.? "
    r"(?:[0-9]{1,5}[A-Z]?|[A-Z][0-9]{0,3})\b"
)
_TO_CODE_POSTAL = (
    rf"(?:{_COMMA}{_LOGEMENT}){{0,3}}(?:{_COMMA}| à )[0-9]{{5}} (?:{_COMMUNE}|(?!euros?\b)[a-zé][\w-]{{2,30}})"
)
_NOM = rf"(?:{_PARTICLE}{{0,2}}(?:[0-9]{{1,2}} [a-zéû]{{3,9}} 1[89][0-9]{{2}}|{CAPITALISED}))"
_FRENCH_END = rf"(?:{_COMMA}{_LOGEMENT}){{0,3}}(?: à {_COMMUNE}|{_LAST_TOWN})?"
_FRENCH = (
    rf"{_START}(?:{_LOGEMENT},? ){{0,2}}{_NUMBER}(?: ?(?i:bis|ter))?,? (?:"
    rf"(?i:{_RUES}|{_OTHER_RUES})\.?(?: [\w'\u2019-]{{1,30}}+){{1,6}}?{_TO_CODE_POSTAL}"
    rf"|(?i:{_RUES}|{_OTHER_RUES})\.?(?: {_NOM}){{1,4}}{_FRENCH_END}"
    rf"|(?i:{_RUES})\.? {_PARTICLE}{{0,2}}[^\W\d][\w-]{{2,30}}{_FRENCH_END}"
    r")"
)

# After words that announce an address, a street needs no word such as `Road`.
_ANNOUNCED = (
    r"\b(?i:address(?: is|:)|adresse(?: est| ?:)|li(?:ve[sd]?|ving) at|habite(?: au)?) "
    rf"({_NUMBER},? {CAPITALISED}(?: {CAPITALISED}){{0,3}}{_ENGLISH_END})"
)
# A field's value is taken whole, in any language, if it has a word and a number.
_FIELD = (
    r"""(?i:add?resse?|street)[12]?\\*["'] ?: ?\\*(["'])"""
    r"""(?=[^"\n]{0,80}?(?:[^\W\d]{3}\.?,? [0-9]|[0-9],? [^\W\d]{3}))([^"\\\n]{5,120}?)\\*\1(?!\w)"""
)


def find(text: str) -> Iterator[tuple[int, int]]:
    for pattern in _patterns():
        yield from (match.span(pattern.groups) for match in pattern.finditer(text))


@cache
def _patterns() -> list[re.Pattern[str]]:
    """The patterns, compiled at first use because that would slow every start."""
    return [re.compile(source) for source in (_ENGLISH, _FRENCH, _ANNOUNCED, _FIELD)]
