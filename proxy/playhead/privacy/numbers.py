"""Personal numbers: accounts, cards, national numbers and phones, told apart from their look-alikes."""

import re
from collections.abc import Iterator

_GAP = "[ \u00a0\u202f.-]"
_MANY_DIGITS = re.compile(r"[0-9](?:[ \u00a0\u202f.()/A-Za-z-]{0,6}[0-9]){7}")
_IBAN = re.compile(r"(?<!\w)[A-Za-z]{2}[0-9]{2}(?:[ \u00a0-]?[A-Za-z0-9]){11,30}")
_CARD = re.compile(
    rf"(?<![\w.+-])[2-6][0-9]{{3}}(?:[0-9]{{9,15}}|({_GAP})(?:[0-9]{{6}}\1[0-9]{{4,5}}|[0-9]{{4}}\1[0-9]{{4}}\1[0-9]{{4}}))(?!\w|-[0-9])"
)
_NIR = re.compile(rf"(?<![\w.+-])[1-478](?:{_GAP}?[0-9]){{4}}{_GAP}?[0-9][0-9AB](?:{_GAP}?[0-9]){{8}}(?!\w)")
_SSN = re.compile(r"(?<![\w.+-])[0-9]{3}([ -]?)[0-9]{2}\1[0-9]{4}(?!\w|-[0-9])")
_PHONE = re.compile(rf"(?<![\w.+#$€£-])(?:\(?\+|\()?[0-9](?:(?:{_GAP}|\){_GAP}?|{_GAP}?\()?[0-9]){{7,40}}(?!\w)")
_DATE_OR_ADDRESS = re.compile(r"\d{4}[-.]\d\d[-.]\d\d\b|\d\d[-.]\d\d[-.]\d{4}\b|\d{1,3}(?:\.\d{1,3}){3}$|\d+\.\d+$")

_NOT_PERSONAL_CUE = re.compile(
    r"(?i)(?:\b(?:order|invoice|ticket|tracking|serial|sku|isbn|ref|reference|référence|réf|commande|facture|colis|"
    r"dossier|version|build|id|imei|siret|siren|part)\b\W{0,3}(?:number|numéro|no|n°|is|est)?\W{0,3}(?:is|est)?\W{0,3}|#\s?)$"
)
_PHONE_CUE = re.compile(
    r"(?i)\b(?:phone|t[eé]l\w*|call|text|mobile|cell|fax|reach|appel\w*|rappel\w*|portable|joindre)\b"
)
_SSN_CUE = re.compile(r"(?i)\b(?:ssn|social security)\b")


def find(text: str, regions: tuple[str, ...]) -> Iterator[tuple[int, int, str]]:
    """Start, end and kind of each number, the kinds with a checksum first."""
    if not _MANY_DIGITS.search(text):
        return
    yield from _ibans(text)
    for match in _NIR.finditer(text):
        from stdnum.fr import nir

        if nir.is_valid(_compact(match[0])):
            yield *match.span(), "nir"
    for match in _CARD.finditer(text):
        from stdnum import luhn

        if luhn.is_valid(_compact(match[0])) and not _NOT_PERSONAL_CUE.search(_lead(match)):
            yield *match.span(), "card"
    for match in _SSN.finditer(text):
        from stdnum.us import ssn

        announced = _SSN_CUE.search(_lead(match)) or (match[1] == "-" and not _NOT_PERSONAL_CUE.search(_lead(match)))
        if announced and ssn.is_valid(_compact(match[0])):
            yield *match.span(), "ssn"
    for match in _PHONE.finditer(text):
        yield from _phones(match, regions)


def _ibans(text: str) -> Iterator[tuple[int, int, str]]:
    position = 0
    while match := _IBAN.search(text, position):
        from stdnum import iban

        position = match.start() + 4
        # The candidate may have run on into the next words, so try each place where a word ends.
        for word in reversed(list(re.finditer(r"\w+", match[0]))):
            if word.end() >= 15 and iban.is_valid(_compact(match[0][: word.end()]), check_country=False):
                position = match.start() + word.end()
                yield match.start(), position, "iban"
                break


def _phones(match: re.Match[str], regions: tuple[str, ...]) -> Iterator[tuple[int, int, str]]:
    """The phone numbers in a run of digit groups, which may hold two, or one and a quantity."""
    run, lead = match[0], _lead(match)
    if _DATE_OR_ADDRESS.match(run) or ("+" not in run and _NOT_PERSONAL_CUE.search(lead)):
        return
    cued = _PHONE_CUE.search(lead) is not None
    words = list(re.finditer(r"\S+", run))
    first = 0
    while first < len(words):
        start = words[first].start()
        ends = range(min(len(words), first + 7), first, -1)
        last = next((end for end in ends if _is_phone(run[start : words[end - 1].end()], regions, cued)), None)
        if last:
            yield match.start() + start, match.start() + words[last - 1].end(), "phone"
        first = last or first + 1


def _is_phone(candidate: str, regions: tuple[str, ...], cued: bool) -> bool:
    digits = re.sub(r"\D", "", candidate)
    if not 8 <= len(digits) <= 17:
        return False
    import phonenumbers

    international = "+" in candidate or candidate.startswith("00")
    for region in regions or (None,):
        try:
            number = phonenumbers.parse(candidate, region)
        except phonenumbers.NumberParseException:
            continue
        if "+" in candidate:
            return phonenumbers.is_possible_number(number)
        if not phonenumbers.is_valid_number(number):
            continue
        national = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
        as_dialled = digits.endswith(re.sub(r"\D", "", national))
        # Bare digits are an order number as often as a phone number, unless a trunk zero or a cue says so.
        grouped = _groups(candidate)[-2:] == _groups(national)[-2:]
        if international or (as_dialled and (cued or grouped or digits.startswith("0"))):
            return True
    return False


def _groups(number: str) -> list[str]:
    return re.findall(r"\d+", number)


def _lead(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - 32) : match.start()]


def _compact(number: str) -> str:
    return re.sub(r"\W", "", number)
