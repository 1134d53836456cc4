"""Values that only their label tells from any other date or number: a date of birth, and a card's security code."""

import re
from collections.abc import Iterator

from playhead.privacy.outline import hints

# A label may be part of a name in code, such as `userDob` or `card_cvv`.
_WORD_START = r"(?:(?<![a-zé])|(?-i:(?<=[a-z])(?=[A-Z])))"
_PUNCTUATION = r"""[ \t\u00a0\u202f:=>#*"'`\\()\[\]\u2013\u2014-]"""

BIRTH_DATE_HINTS = hints(
    r"b(?:irth|orn|(?<=dob)|(?<=d\.o\.b))", "naissance", "ddn", r"ne(?<![a-z]ne)(?:e|\(e\))? (?:le|a) "
)
_BIRTH_LABEL = (
    r"birth[ _-]?(?:date|day)|date[ _-]?of[ _-]?birth|born|dob|d\.o\.b\.?|(?:date[ _-]?(?:de)?[ _-]?)?naissance|ddn"
    r"|\bn[ée](?:e|\(e\))?(?= (?:le|à) )"
)
_MONTH = (
    r"(?:jan(?:uary|v|vier)?|feb(?:ruary)?|f[ée]v(?:r|rier)?|mar(?:ch|s)?|apr(?:il)?|avr(?:il)?|ma[iy]|june?|juin|july?"
    r"|juil(?:l|let)?|aug(?:ust)?|ao[uû]t|sep(?:t|tember|tembre)?|oct(?:ober|obre)?|nov(?:ember|embre)?"
    r"|d[ée]c(?:ember|embre)?)\.?"
)
_DAY = r"[0-3]?[0-9](?:st|nd|rd|th|er)?"
_YEAR = r"(?:19|20)[0-9]{2}"
_DATE = (
    rf"{_YEAR}[/.-][01]?[0-9][/.-][0-3]?[0-9]|{_YEAR}[01][0-9][0-3][0-9]|[0-3][0-9][0-3][0-9]{_YEAR}"
    rf"|[0-3]?[0-9][/. -][0-3]?[0-9][/. -](?:{_YEAR}|[0-9]{{2}})"
    rf"|{_DAY}(?: of)?[\s-]?{_MONTH}(?:,?[\s-]?{_YEAR}|-[0-9]{{2}})?(?![a-z])|{_MONTH} {_DAY}(?:,? {_YEAR})?"
)
# A few words may come between, as in `born in Leeds on` or `date of birth (DD/MM/YYYY) is`.
_BIRTH_DATE = re.compile(
    rf"{_WORD_START}(?:{_BIRTH_LABEL})(?![a-z])"
    rf"(?:{_PUNCTUATION}{{1,8}}+(?!and |but |et |mais )(?>[^\W\d]|/){{1,20}}+){{0,4}}?"
    rf"{_PUNCTUATION}{{0,12}}+({_DATE})(?![0-9])",
    re.IGNORECASE,
)

SECURITY_CODE_HINTS = hints(r"c(?:v[vc0]|sc|rypto|urity.?code|urite|ard.verif|hiffres|k(?<=the back))")
_CODE_LABEL = (
    r"cv[vc]2?|cv2|csc|security[ _-]?code|card[ _-]verification[ _-](?:code|value)|cryptogramme(?: visuel)?|crypto"
    r"|code de s[ée]curit[ée]|(?:digits|numbers|code) on the back|chiffres au dos"
)
_CODE_FILLER = r"is|was|are|code|number|no|of|on|the|my|card|back|est|sont|c'est|le|de|la|ma|carte|au|dos|cv[vc]"
_SECURITY_CODE = re.compile(
    rf"{_WORD_START}(?:{_CODE_LABEL})(?:(?>{_PUNCTUATION}|[_/]){{1,8}}+(?:{_CODE_FILLER})(?![a-z])){{0,5}}"
    rf"{_PUNCTUATION}{{0,12}}+([0-9]{{3,4}})(?!\w|[.,/-][0-9])",
    re.IGNORECASE,
)


def birth_dates(text: str) -> Iterator[tuple[int, int]]:
    return (match.span(1) for match in _BIRTH_DATE.finditer(text))


def security_codes(text: str) -> Iterator[tuple[int, int]]:
    return (match.span(1) for match in _SECURITY_CODE.finditer(text))
