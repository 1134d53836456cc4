import pytest

from playhead.errors import PlayheadError
from playhead_gate.golden import open_sheet
from playhead_gate.golden.sheet import Row
from playhead_gate.support.knowledge import Knowledge
from playhead_gate.support.questions import COLUMNS, read_question
from tests.support.desk import REFUND, Desk


@pytest.fixture
def knowledge(project):
    titles = {"a": "First", "b": "Second", "a-b": "Both", "fees": "Fees; taxes", "ship-and-pay": "Other"}
    for name, title in titles.items():
        project.write(f"kb/{name}.md", f"# {title}\n\nText.")
    return Knowledge(project.folder / "kb", "kb")


def expected_of(knowledge, written_type="standard", sources="a"):
    fields = {"question": "Why?", "type": written_type, "expected answer": "Because.", "expected source": sources}
    return read_question(Row("row 2", 2, fields, is_text=True), knowledge).expected


def test_longer_headings_are_read(project):
    header = "Question posée;Type de question;Réponse attendue en une phrase;Source(s) attendue(s)"
    file = project.write("q.csv", f"{header};Résultat du dernier passage;Date du dernier passage;Date de création\n")

    assert list(open_sheet(file, COLUMNS).headings) == [*COLUMNS.required, "last result", "date", "Date de création"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Question à fausse prémisse", "false premise"),
        ("Question sans réponse dans la base de connaissances", "unanswerable"),
        ("Question sur une information périmée", "outdated"),
        ("2. Cas limite (deux articles)", "edge"),
        ("Questions standards", "standard"),
    ],
)
def test_a_type_is_found_among_other_words(knowledge, written, meant):
    assert expected_of(knowledge, written)["type"] == meant


@pytest.mark.parametrize("written", ["Non standard", "standard or edge"])
def test_an_unclear_type_is_not_guessed(knowledge, written):
    with pytest.raises(PlayheadError, match="unknown type"):
        expected_of(knowledge, written)


@pytest.mark.parametrize(
    ("written", "names"),
    [
        *((f"a{separator}b", ["a", "b"]) for separator in (" ; ", ", ", "|", "\n")),
        ("a-b", ["a-b"]),
        ("Fees; taxes; a", ["a", "fees"]),
        ("Ship, and pay", ["ship-and-pay"]),
    ],
)
def test_a_separator_splits_sources_unless_a_title_has_it(knowledge, written, names):
    assert expected_of(knowledge, sources=written)["sources"] == names


def test_every_bad_row_is_reported_at_once(project, provider):
    desk = Desk(project, provider)
    desk.sheet(REFUND, "a,Why?,standrad,Because.,plan", "b,How?,standard,,plans", REFUND)

    errors = desk.playhead("gate", code=2).stderr

    for problem in ("3: unknown type", "3: the source `plan`", "4: a question of type", "5: this question is also"):
        assert f"row {problem}" in errors
