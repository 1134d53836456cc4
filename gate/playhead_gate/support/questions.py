"""A support sheet's columns and types, in English and French."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from playhead.errors import suggest
from playhead.jsonio import Object
from playhead.words import folded
from playhead_gate.golden.cases import Case, make_case
from playhead_gate.golden.sheet import Columns, Row, Sheet, cell_text, raise_all
from playhead_gate.support.knowledge import Knowledge

QuestionType = Literal["standard", "edge", "unanswerable", "outdated", "false premise"]

ANSWER = "expected answer"
SOURCE = "expected source"
OUTDATED = "outdated answer"
RESULT = "last result"
DATE = "date"
_LAST_RUN = (
    r"(du |de la |de l |of |of the )?(dernier |derniere |last |latest )?(passage|test|essai|execution|run|check)"
)
# Longer headings, as `folded` gives them. They are narrow, since "Date de création" must never be written over.
_LONGER_HEADINGS = {
    "question": r"questions? (posees?|telle|(du |des )?clients?|de test|asked|as|from)\b.*|(test|customer s) question",
    "type": r"type ((de|of) (la |the )?(question|cas|test|case)|(cas )?standard)\b.*|test type",
    ANSWER: r"(reponses?( s)? attendues?|bonne reponse|(expected|correct|right) answers?)\b.*",
    SOURCE: r"((source|article)s?( s)? attendue?s?|expected (source|article)s?)\b.*",
    RESULT: rf"(resultat|result) {_LAST_RUN}\b.*|{_LAST_RUN} result|(dernier resultat|(last|latest) result)\b.*",
    DATE: rf"date {_LAST_RUN}|{_LAST_RUN} date|date (du dernier resultat|tested)|last (tested|checked)",
    OUTDATED: r"(reponse perimee|ancienne reponse|(outdated|old) answer) (si|le cas|facultati|if|optional).*",
}
_FRENCH_HEADINGS = {
    RESULT: "Résultat",
    DATE: "Date",
    OUTDATED: "Réponse périmée",
    "topic": "Thème",
    "id": "Identifiant",
    "critical": "Critique",
}


class SupportColumns(Columns):
    def names_of(self, headings: Iterable[str]) -> list[str]:
        """The column that each heading stands for. A longer heading counts if it is its column's only one."""
        names = super().names_of(headings)
        others = {index: folded(name) for index, name in enumerate(names) if name not in self.spellings}
        for name, pattern in _LONGER_HEADINGS.items():
            found = [index for index, heading in others.items() if re.fullmatch(pattern, heading)]
            if len(found) == 1 and name not in names:
                names[found[0]] = name
        return names

    def new_heading(self, name: str, headings: Mapping[str, str]) -> str:
        if not is_french(headings):
            return name
        heading = _FRENCH_HEADINGS.get(name, name)
        return heading.lower() if name in _FRENCH_HEADINGS and headings[ANSWER].islower() else heading

    def is_read(self, name: str) -> bool:
        return name in self.spellings and name not in (RESULT, DATE)

    def is_case(self, fields: Object) -> bool:
        """Whether a row has any part of a question. One with only a note, a total or an id has not."""
        return any(fields[name] for name in self.required)


COLUMNS = SupportColumns(
    {
        "question": ("questions", "question du client", "customer question"),
        "type": ("type de cas", "case type", "question type", "type de question"),
        ANSWER: (
            "réponse attendue",
            "answer",
            "réponse",
            "expected answer (one sentence)",
            "réponse attendue (une phrase)",
        ),
        SOURCE: ("source attendue", "sources attendues", "expected sources", "expected source(s)", "source", "sources"),
        RESULT: ("result", "résultat", "dernier résultat"),
        DATE: ("last run", "date du test"),
        OUTDATED: ("réponse périmée", "old answer", "ancienne réponse"),
        "topic": ("thème", "sujet", "thématique"),
        "id": ("identifiant",),
        "critical": ("critique",),
    },
    required=("question", "type", ANSWER, SOURCE),
    renames_json_keys=True,
)
# Each type's spellings. The second is the one that a French sheet gets.
TYPES: dict[QuestionType, tuple[str, ...]] = {
    "standard": ("standard", "cas standard", "standard case"),
    "edge": ("edge", "cas limite", "edge case", "limite"),
    "unanswerable": ("unanswerable", "sans réponse", "no answer", "question sans réponse"),
    "outdated": ("outdated", "information périmée", "outdated information", "info périmée", "périmée", "obsolète"),
    "false premise": ("false premise", "fausse prémisse", "prémisse fausse"),
}
ANSWERABLE = ("standard", "edge", "outdated")
_TYPE_OF = {folded(spelling): name for name, spellings in TYPES.items() for spelling in spellings}
# A type among other words, as in "Question à fausse prémisse".
_TYPE_IN_WORDS = re.compile(rf"\b({'|'.join(_TYPE_OF)})s?\b")
_BEFORE_TYPE = re.compile(r"((\d+|questions?|cas|case|informations?|info|a|an|avec|with|sur|on|une?|de) )*")
_NO_SOURCE = ("", "none", "n a", "na", "aucune", "aucun", "aucune source", "no source", "neant")


@dataclass(frozen=True)
class Question:
    """A support case's input and expectations, by name."""

    text: str
    type: QuestionType
    answer: str
    sources: list[str]
    outdated: str

    @classmethod
    def of(cls, case: Case) -> "Question":
        expected = case.expected
        return cls(
            case.input["question"],
            expected["type"],
            expected["answer"],
            expected["sources"],
            expected.get("outdated", ""),
        )


def read_question(row: Row, knowledge: Knowledge) -> Case:
    """The case that a support sheet's row stands for. The error for a wrong row lists all that is wrong with it."""
    text, written_type, answer, sources, outdated, topic = (
        cell_text(row.fields.get(name)).strip() for name in ("question", "type", ANSWER, SOURCE, OUTDATED, "topic")
    )
    question_type = _type_of(written_type)
    articles, unknown = knowledge.cited("" if folded(sources) in _NO_SOURCE else sources)

    def problems() -> Iterator[str]:
        if not text:
            yield "there is no question. Write one, or clear the row."
        if question_type is None:
            problem = f"unknown type `{written_type}`" if written_type else "there is no type"
            known = [spelling for spellings in TYPES.values() for spelling in spellings[:2]]
            yield f"{problem}. {suggest(written_type, known)}"
        yield from map(knowledge.why_unknown, unknown)
        for name, is_given in ((ANSWER, folded(answer)), (SOURCE, articles or unknown)):
            if question_type in ANSWERABLE and not is_given:
                yield f"a question of type {question_type} needs an {name}. Add it."
        if folded(outdated) and folded(outdated) == folded(answer):
            yield "the outdated answer is the same as the expected one. Correct one."

    raise_all([f"{row.location}: {problem}" for problem in problems()])
    expected = {"type": question_type, "answer": answer, "sources": sorted(article.name for article in articles)}
    if folded(outdated):
        expected["outdated"] = outdated
    article_topic = next((article.topic for article in articles if article.topic), None)
    return make_case(row, {"question": text}, expected, topic or article_topic)


def is_french(headings: Mapping[str, str]) -> bool:
    """Whether a sheet is in French. The other required headings may be the same in both languages."""
    return "reponse" in folded(headings.get(ANSWER, ""))


def type_as_written_in(question_type: str, sheet: Sheet) -> str:
    """A type as the sheet spells it: in its drop-down, in another row, or else in its language."""
    known = _type_of(question_type)
    if known is None:
        return question_type
    written = [*sheet.choices("type"), *(cell_text(row.fields.get("type")) for row in sheet.rows)]
    if same := next((each for each in written if _type_of(each) == known), None):
        return same.strip()
    french = {folded(spellings[1]) for spellings in TYPES.values()}
    has_french_types = not french.isdisjoint(map(folded, written))
    return TYPES[known][1 if has_french_types or is_french(sheet.headings) else 0]


def _type_of(written: str) -> QuestionType | None:
    """The one type that a cell names. "Non standard" and "standard or edge" name none."""
    words = folded(written)
    found = list(_TYPE_IN_WORDS.finditer(words))
    types = {_TYPE_OF[match[1]] for match in found}
    return types.pop() if len(types) == 1 and _BEFORE_TYPE.fullmatch(words[: found[0].start()]) else None
