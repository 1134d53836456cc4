"""Numbers, amounts, durations and dates, however they are spelled."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import product
from math import ceil, floor

from text_to_num import alpha2digit

from playhead.words import plain_number, without_accents
from playhead_gate.judges.language.vocabulary import (
    CONVERSIONS,
    FRENCH,
    KINDS_OF_UNIT,
    MONTHS,
    MORE_UNITS,
    UNITS,
    WORDED_FIGURES,
    Language,
)

_UNIT_OF = {word: unit for unit, words in (*UNITS.items(), *MORE_UNITS.items()) for word in words.split()}
_MONTH_OF = {name: number for number, names in enumerate(MONTHS, start=1) for name in names.split()}
_DIGITS = r"[1-9]\d{0,2}(?:[, ]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)?"
_NUMBER = re.compile(rf"(?:(?P<sign>[$€£]) ?)?(?<![a-z\d])(?P<digits>{_DIGITS})")
# After a number. In "3 to 5 business days" it is the unit of both.
_UNIT = re.compile(
    rf"(?:(?: ?- ?| (?:to|and|or|a|et|ou) )(?:{_DIGITS}))?[ -]?"
    r"(?:(?:th|ème|business|working|calendar|consecutive|full|more|extra)[ -])?"
    rf"({'|'.join(map(re.escape, _UNIT_OF))})(?![a-z]|(?<=[$€£])\d)"
)
_PER = re.compile(r" ?(?:/ ?|(?:an?|per|each|every|par|chaque) )(day|jour|week|semaine|month|mois|year|an)\b")
_CLOCK = re.compile(
    r"\b(\d\d?)(?:(?::|h ?|\.(?=\d\d ?[ap]))(\d\d))? ?([ap])\.?m\b|\b(\d\d?)(?::| ?h ?)(\d\d)\b|\b(\d\d?) ?h\b"
)
_HOUR_IN_WORDS = re.compile(
    r"\b(\w+)(?: o'clock| heures?)? (?:in the|(?<=[a-z] )the|du|de l') ?"
    r"(morning|afternoon|evening|matin|soir|apres-midi)\b"
)
# The first time in "7.30 to 11 am".
_TIME_WITH_DOT = re.compile(r"(?<![$€£])\b(\d\d?)\.(\d\d)(?= ?(?:-|to|and|until) ?[\d.:]+ ?[ap]\.?m\b)")
_ONE_OF_A_UNIT = re.compile(
    r"\b(?:within|for|after|in|takes?|of|to|have|has|last|get|give|dans|sous|pendant|apres|d') ?(?:an?|une?) "
    r"(?=(?:hour|day|week|month|year|heure|jour|semaine|mois|an|annee)\b)"
    r"|(?<!\d )\ban? (?=full (?:hour|day|week|month|year)\b|(?:hour|day|week|month|year) (?:before|ahead)\b)"
)
_LARGEST_CASUAL = 3
_HALF_A_CENT = Decimal("0.005")
_MONTH = "month of the year"


@dataclass(frozen=True)
class Quantity:
    value: Decimal
    unit: str | None = None
    text: str = field(default="", compare=False)
    # The `month` of "20 euros a month".
    per: str | None = field(default=None, compare=False)
    # A small count in words, as in "two options", which no source needs to give.
    is_casual: bool = field(default=False, compare=False)

    @property
    def is_money(self) -> bool:
        return self.is_of_same_kind(Quantity(self.value, "euro"))

    @property
    def is_month(self) -> bool:
        return self.unit == _MONTH

    def is_among(self, others: Iterable["Quantity"]) -> bool:
        return any(map(self._is_same_as, others))

    def follows_from(self, mentioned: Sequence["Quantity"], known: Sequence["Quantity"]) -> bool:
        """Whether one step of arithmetic gives it, from a figure that was mentioned and another that is known."""
        for one, other in product(mentioned, [*mentioned, *known]):
            if one is other or self in (one, other) or not (one.value and other.value):
                continue
            results = []
            if one.unit == other.unit and self.unit in (one.unit, None):
                results += [one.value + other.value, abs(one.value - other.value)]
            for amount, factor in ((one, other), (other, one)):
                if amount.unit == self.unit and factor.unit == "percent":
                    part = amount.value * factor.value / 100
                    results += [part, amount.value + part, amount.value - part]
                elif amount.unit == self.unit != factor.unit:
                    results += [amount.value * factor.value, amount.value / factor.value]
            if any(abs(self.value - each) <= _HALF_A_CENT for each in results):
                return True
        return False

    def is_of_same_kind(self, other: "Quantity") -> bool:
        """Whether both measure the same, as days and weeks do."""
        return self.unit == other.unit or any({self.unit, other.unit} <= kind for kind in KINDS_OF_UNIT)

    def _is_same_as(self, other: "Quantity") -> bool:
        """Whether both are the same amount. A number with no unit agrees with the same number in any."""
        if self.per and other.per and self.per != other.per:
            return False
        units_agree = self.unit == other.unit or (None in (self.unit, other.unit) and not other.is_casual)
        is_converted = other in self._conversions() or self in other._conversions()
        return (self.value == other.value and units_agree) or is_converted

    def _conversions(self) -> list["Quantity"]:
        """The same amount in each smaller unit, also rounded down and up: 22 kg is 48 lb or 49."""
        exact = [(self.value * factor, smaller) for unit, smaller, factor in CONVERSIONS if unit == self.unit]
        return [Quantity(Decimal(each), unit) for value, unit in exact for each in (value, floor(value), ceil(value))]


def quantities_in(sentence: str, language: Language) -> list[Quantity]:
    text = without_accents(sentence).lower().replace("\u2019", "'").replace("\u2013", "-")
    text = re.sub(r"(\d)€(\d\d)\b", r"\1,\2 €", text)
    for words, figure in WORDED_FIGURES.items():
        text = re.sub(rf"\b(?:{words})\b", figure, text)
    text = re.sub(" +", " ", text)
    if language is FRENCH:
        text = re.sub(r"(?<=\d)\.(?=\d{3}\b)", " ", text)
    text = _HOUR_IN_WORDS.sub(lambda match: _as_clock_time(match, language), text)
    text = _TIME_WITH_DOT.sub(r"\1:\2", text)
    times = list(_times(text))
    text = _CLOCK.sub(" ", text)
    written = set(re.findall(r"\d+(?!\d|st|nd|rd|er)", text))
    text = _ONE_OF_A_UNIT.sub(" 1 ", text)
    text = re.sub(r"\bneuf\b(?! \w)", "", text)  # at the end of a phrase it means "new"
    text = re.sub(r"ieme\b", "ième", text)  # the library knows French ordinals only with their accent
    text = alpha2digit(re.sub(rf"(?<=[a-z])-(?=(?:{'|'.join(UNITS)})\b)", " ", text), language.code, 0)
    numbers = [
        replace(each, is_casual=not each.unit and each.value <= _LARGEST_CASUAL and str(int(each.value)) not in written)
        for each in _numbers(text)
    ]
    return [*times, *numbers, *_months(text)]


def _numbers(text: str) -> Iterator[Quantity]:
    for match in _NUMBER.finditer(text):
        after = None if match["sign"] else _UNIT.match(text, match.end())
        unit = _UNIT_OF.get(after[1] if after else match["sign"])
        per = _PER.match(text, (after or match).end())
        spelling = text[match.start() : (per or after or match).end()]
        yield Quantity(Decimal(plain_number(match["digits"])), unit, spelling, _UNIT_OF[per[1]] if per else None)


def _as_clock_time(match: re.Match[str], language: Language) -> str:
    """An hour such as "six in the evening" in the form "6 pm"."""
    hour = alpha2digit(match[1], language.code, 0)
    half_of_day = "am" if match[2] in ("morning", "matin") else "pm"
    return f"{hour} {half_of_day}" if hour.isdigit() else match[0]


def _times(text: str) -> Iterator[Quantity]:
    for match in _CLOCK.finditer(text):
        hour = int(match[1] or match[4] or match[6])
        minutes = int(match[2] or match[5] or 0)
        hour = hour % 12 + 12 * (match[3] == "p") if match[3] else hour
        # "48h" is a duration and "9h" a time of day, so neither gets a unit that would rule the other out.
        yield Quantity(hour + Decimal(minutes) / 60, "hour" if hour >= 24 else None, match[0])


def _months(text: str) -> Iterator[Quantity]:
    for match in re.finditer(r"[a-z]+", text):
        is_beside_number = re.search(r"\d\w* (?:of )?$", text[: match.start()][-12:]) or re.match(
            r" \d", text[match.end() :][:2]
        )
        if match[0] in _MONTH_OF and (is_beside_number or match[0] not in ("may", "march", "mars")):
            yield Quantity(Decimal(_MONTH_OF[match[0]]), _MONTH, match[0])
