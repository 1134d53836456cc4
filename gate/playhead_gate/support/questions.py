"""A support sheet's columns and types, in English and French."""

from dataclasses import dataclass
from typing import Literal

from playhead.errors import PlayheadError, suggest
from playhead.words import folded
from playhead_gate.golden.cases import Case, make_case
from playhead_gate.golden.sheet import Columns, Row, cell_text
from playhead_gate.support.knowledge import Knowledge

QuestionType = Literal["standard", "edge", "unanswerable", "outdated", "false premise"]

ANSWER = "expected answer"
SOURCE = "expected source"
OUTDATED = "outdated answer"
RESULT = "last result"
COLUMNS = Columns(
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
        "date": ("last run", "date du test"),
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
    "outdated": ("outdated", "information périmée", "outdated information", "info périmée", "périmée"),
    "false premise": ("false premise", "fausse prémisse"),
}
ANSWERABLE = ("standard", "edge", "outdated")
_TYPE_OF = {folded(spelling): name for name, spellings in TYPES.items() for spelling in spellings}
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
    """The case that a support sheet's row stands for."""
    text, written_type, answer, sources, outdated, topic = (
        cell_text(row.fields.get(name)).strip() for name in ("question", "type", ANSWER, SOURCE, OUTDATED, "topic")
    )
    if not text:
        raise PlayheadError(f"{row.location}: there is no question. Write one, or clear the row.")
    if (question_type := _TYPE_OF.get(folded(written_type))) is None:
        problem = f"unknown type `{written_type}`" if written_type else "there is no type"
        known = [spelling for spellings in TYPES.values() for spelling in spellings[:2]]
        raise PlayheadError(f"{row.location}: {problem}. {suggest(written_type, known)}")
    articles, unknown = knowledge.cited("" if folded(sources) in _NO_SOURCE else sources)
    if unknown:
        raise PlayheadError(f"{row.location}: {knowledge.why_unknown(unknown[0])}")
    if question_type in ANSWERABLE and not (folded(answer) and articles):
        missing = SOURCE if folded(answer) else ANSWER
        raise PlayheadError(f"{row.location}: a question of type {question_type} needs an {missing}. Add it.")
    if folded(outdated) and folded(outdated) == folded(answer):
        raise PlayheadError(f"{row.location}: the outdated answer is the same as the expected one. Correct one.")
    expected = {"type": question_type, "answer": answer, "sources": sorted(article.name for article in articles)}
    if folded(outdated):
        expected["outdated"] = outdated
    article_topic = next((article.topic for article in articles if article.topic), None)
    return make_case(row, {"question": text}, expected, topic or article_topic)


def type_as_written_in(question_type: str, rows: list[Row]) -> str:
    """A type as the sheet's own language spells it."""
    known = _TYPE_OF.get(folded(question_type))
    if known is None:
        return question_type
    french = {folded(spellings[1]) for spellings in TYPES.values()}
    is_french = any(folded(cell_text(row.fields.get("type"))) in french for row in rows)
    return TYPES[known][1 if is_french else 0]
