"""What the words before a number say of it. Bare digits are an order number as often as a phone number.

Only the number's own sentence and line count. A label such as `order` speaks only for the number right after it. A
personal word such as `phone` reaches further, and the nearest one wins.
"""

import re
from typing import Literal, cast

Cue = Literal["phone", "card", "iban", "ssn", "nir", "impersonal"]

_REACH = 64
_ABBREVIATIONS = ("tel", "tél", "ph", "mob", "port", "no", "nr", "num", "ref", "réf", "inv", "sec", "soc")
_NOT_ABBREVIATED = "".join(rf"(?<!(?<![a-z]){word}\.)" for word in (*_ABBREVIATIONS, "[a-z]"))
_EARLIER_SENTENCES = re.compile(rf"(?s:.*)(?:[\n\r]|[!?]\s|\.{_NOT_ABBREVIATED}\s)")
_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])")

_PERSONAL = re.compile(
    r"(?<![a-zé])(?:"
    r"(?P<phone>(?:tele|télé|cell)?phone[a-z]*|t[eé]l|mobile|m[oó]vil|portable|fixe|landline|whatsapp|sms|msisdn"
    r"|fax|cell|caller(?: id)?|(?<!function )(?<!tool )(?<!api )call(?:back)?|text|reach"
    r"|ring|dial|contact(?:e[rz])?|r?appel[a-z]{0,3}|joindre|joignable|my number)"
    r"|(?P<nir>nir|s[eé]cu|s[eé]curit[eé] sociale|carte vitale|insee)"
    r"|(?P<card>(?:credit|debit)?card(?:number)?|carte|cb|visa|mastercard|amex)"
    r"|(?P<iban>iban|rib)"
    r"|(?P<ssn>ssn|social(?:.?security)?|tax.?id|tin)"
    r")(?![a-z])"
)
_NUMBER_WORD = r"(?:id|number|num|numéro|no|n°|code)"
_LABEL = (
    r"(?:order|invoice|ticket|booking|transaction|policy|claim|tracking|serial|sku|isbn|ean|barcode|r[eé]f"
    r"|r[eé]f[eé]rence(?: client)?|commande|facture|colis|dossier|version|build|id|imei|siret|siren|part|timestamp"
    rf"|confirmation(?= {_NUMBER_WORD}))s?"
)
# A label may go on, as in `order no.`, `orderId` or `numéro de commande est`.
_IMPERSONAL = re.compile(rf"(?<![a-z]){_LABEL}(?:\W{{0,4}}(?:{_NUMBER_WORD}|is|est|le)){{0,2}}\W{{0,5}}$|#\s?$")
# In `the card used for this order:` the label only says which card is meant.
_QUALIFIER = re.compile(
    r"(?: [^\W\d]+){0,3} (?:for|of|on|with|de|du|pour|sur|à|au)"
    r"(?: (?:the|this|that|my|your|la|le|ce|cette|ma|mon|votre))?"
    rf" {_LABEL}(?:\s?[:=]| is| was| est)(?: l[ae])?\W{{0,3}}"
)
_NOTHING_MORE = re.compile(r"\W*")
# `"ts": ` or `ts=`. A field's name says all that there is to say, unless it is as empty as `value`.
_FIELD = re.compile(r"""(?:["']([\w .-]+)\\*["']\s?:|(?<![\w.])([\w.]+)=)[\s\\"'\[]*$""")
_EMPTY_NAMES = {"value", "number", "num", "no", "to", "from", "home", "work", "primary"}


def cue_before(text: str, position: int) -> Cue | None:
    """What the number at `position` is said to be, if anything."""
    lead = _lead(text, position)
    words = list(_PERSONAL.finditer(lead))
    label = _IMPERSONAL.search(lead)
    if not words:
        return "impersonal" if label else None
    nearest = words[-1]
    rest = lead[nearest.end() :]
    if label and not (_NOTHING_MORE.fullmatch(rest) or _QUALIFIER.fullmatch(rest)):
        return "impersonal"
    return cast("Cue", nearest.lastgroup)


def _lead(text: str, position: int) -> str:
    """The words that can speak for what is at `position`, in lower case and with `phoneNumber` as two."""
    lead = text[max(0, position - _REACH) : position]
    field = _FIELD.search(lead)
    if field and (field[1] or field[2]).lower() not in _EMPTY_NAMES:
        lead = field[0]
    lead = _WORD_BREAK.sub(" ", lead).lower()
    earlier = _EARLIER_SENTENCES.match(lead)
    return lead[earlier.end() :] if earlier else lead
