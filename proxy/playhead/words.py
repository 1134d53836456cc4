"""Words, yes or no, and numbers, as people type them in English and French."""

import re
import unicodedata

# A spreadsheet writes its booleans in its own language.
BOOLEANS = {"true": True, "vrai": True, "false": False, "faux": False}
_YES_OR_NO = BOOLEANS | dict.fromkeys(("yes", "y", "oui", "x", "1"), True)
_YES_OR_NO |= dict.fromkeys(("no", "n", "non", "0"), False)

_ACCENT = re.compile(r"[\u0300-\u036f]")
_NUMBER_MARK = re.compile(r"[., ]")


def composed(text: str) -> str:
    """The text with each accented letter as one character. macOS often writes two, which look the same."""
    return unicodedata.normalize("NFC", text)


def without_accents(text: str) -> str:
    """The text with "é" as "e", and with a ligature or a special space as its plain form."""
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))


def folded(text: str) -> str:
    """The words alone, for comparing what people type: no letter case, accents or punctuation."""
    # The marks of other scripts, such as Arabic vowels, would cut a word in two.
    letters = (letter for letter in without_accents(text.casefold()) if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W_]+", "".join(letters)))


def yes_or_no(word: str) -> bool | None:
    """Whether a word says yes or no, in any letter case. None if it says neither."""
    return _YES_OR_NO.get(word.strip().lower())


def plain_number(written: str) -> str:
    """A number with no mark between thousands and a point before its decimals: "1 234,5" is "1234.5".

    A comma before the last three digits is taken to mark thousands, unless the rest of the number rules that out.
    """
    marks = _NUMBER_MARK.findall(written)
    groups = _NUMBER_MARK.split(written)
    has_only_thousands = set(marks) == {","} and len(groups[-1]) == 3 and not written.startswith("0")
    if not marks or marks[-1] == " " or has_only_thousands:
        return "".join(groups)
    return f"{''.join(groups[:-1])}.{groups[-1]}"
