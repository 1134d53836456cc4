"""What the words just before a number say of it. Bare digits are an order number as often as a phone number."""

import re
from typing import Literal

Cue = Literal["phone", "ssn", "impersonal"]

_LEAD = 32
# A label may go on, as in `order no.`, `orderId` or `numéro de commande est`.
_FILLER = r"(?:[\W_]{0,4}(?:id|number|num|numéro|no|n°|is|est|le))"
_IMPERSONAL = re.compile(
    r"(?<![a-z])(?:(?:order|invoice|ticket|tracking|serial|sku|isbn|ean|barcode|r[eé]f|r[eé]f[eé]rence|commande|facture"
    rf"|colis|dossier|version|build|id|imei|siret|siren|part){_FILLER}{{0,2}}[\W_]{{0,5}})$|#\s?$"
)
_PERSONAL = re.compile(
    r"(?<![a-z])(?:(?P<phone>(?:tele|cell)?phone|t[eé]l[eé]phone|t[eé]l(?![a-z])|mobile|whatsapp|portable"
    r"|(?:call|text|cell|fax|reach|ring|dial|r?appel[a-z]{0,3}|joindre|joignable)(?![a-z]))"
    r"|(?P<ssn>ssn|social.?security|tax.?id))"
)
_NAMES_A_PERSONS = re.compile(r"(?:tax.?id|(?:card|carte|phone|tel|cell|mobile|ssn|security)\W{0,2}#)\W{0,5}$")


def cue_before(text: str, position: int) -> Cue | None:
    lead = text[max(0, position - _LEAD) : position].lower()
    if _IMPERSONAL.search(lead) and not _NAMES_A_PERSONS.search(lead):
        return "impersonal"
    if cues := list(_PERSONAL.finditer(lead)):
        return "phone" if cues[-1]["phone"] else "ssn"
    return None
