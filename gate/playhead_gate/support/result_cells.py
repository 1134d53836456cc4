"""A case's result in the words of its sheet."""

from typing import Literal

from playhead.words import folded
from playhead_gate.golden.sheet import Sheet
from playhead_gate.reports.summary import CaseSummary
from playhead_gate.support.questions import RESULT, is_french

Outcome = Literal["pass", "fail", "doubt", "to review", "not checked"]

# Each outcome's spellings in a drop-down. The first is the one that a French sheet gets.
_OUTCOMES: dict[Outcome, tuple[str, ...]] = {
    "pass": ("réussi", "pass", "passed", "ok", "succès", "réussite", "correct", "conforme", "oui", "yes"),
    "fail": ("échec", "fail", "failed", "ko", "échoué", "incorrect", "non conforme", "non", "no"),
    "doubt": ("doute", "doubt", "douteux", "unsure", "à vérifier", "à revoir", "to review"),
    "to review": ("à revoir", "to review", "à relire", "à vérifier", "à valider", "doute", "doubt"),
    "not checked": ("non vérifié", "not checked", "non testé", "not tested"),
}
_FRENCH_REASONS = {
    "missing_source": "source manquante",
    "wrong_source": "mauvaise source",
    "needless_handoff": "transfert inutile",
    "missing_handoff": "transfert manquant",
    "wrong_answer": "mauvaise réponse",
    "stale_answer": "réponse périmée",
    "premise_confirmed": "fausse prémisse confirmée",
    "overclaim": "affirmation sans source",
    "stale_expectation": "réponse attendue absente de la source",
    "not_json": "réponse illisible",
    "missing_field": "réponse incomplète",
    "crashed": "agent en panne",
    "timeout": "délai dépassé",
    "rejected": "rejetée à la relecture",
    "flaky": "résultat instable",
}
# Every other code is one of a contract's.
_FRENCH_REFUSAL = "réponse refusée"


class ResultWording:
    """Words results in a sheet's language, or as its result column's drop-down does."""

    def __init__(self, sheet: Sheet) -> None:
        self._is_french = is_french(sheet.headings)
        self._choices = {folded(choice): choice.strip() for choice in sheet.choices(RESULT)}

    def cell(self, result: CaseSummary) -> str:
        outcome, codes = outcome_of(result)
        for spelling in map(folded, _OUTCOMES[outcome]):
            if spelling in self._choices:
                return self._choices[spelling]
        if not self._is_french:
            return f"{outcome}: {' '.join(codes)}" if codes else outcome
        word = _OUTCOMES[outcome][0]
        reasons = dict.fromkeys(_FRENCH_REASONS.get(code, _FRENCH_REFUSAL) for code in codes)
        return f"{word} : {', '.join(reasons)}" if reasons else word


def outcome_of(result: CaseSummary) -> tuple[Outcome, list[str]]:
    """What a result comes to, with the codes of its faults or doubts. A doubt is a pass with a warning."""
    if result.undecided:
        return ("to review" if "needs_review" in result.why else "not checked"), []
    if not result.passed:
        return "fail", result.why
    codes = dict.fromkeys(doubt.code for doubt in result.doubts)
    return ("doubt" if result.warnings else "pass"), list(codes)
