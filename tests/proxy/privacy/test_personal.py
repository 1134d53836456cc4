"""Finding personal data."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playhead.errors import PlayheadError
from playhead.privacy.masking import Mask
from playhead.privacy.personal import Finder
from playhead.settings.tables import PrivacyTable
from tests.support.project import REPOSITORY, said


def masked(text, **settings):
    return Mask(Finder(PrivacyTable(**settings))).text(text)


def test_the_docs_state_the_measured_precision_and_recall(project):
    measured = project.run(sys.executable, REPOSITORY / "scripts/measure-masking", code=0).stdout

    assert measured.count("precision") == 2
    assert measured in (REPOSITORY / "docs/privacy.md").read_text()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ZOE  EXEMPLE's and Zoe\u0308 Exemple", "<NAME_1>'s and <NAME_2>"),
        ("Testers and a Tester", "Testers and a <NAME_1>"),
        ("Zoë Exemple Junior", "<NAME_1>"),
        ("请联系张三谢谢", "请联系<NAME_1>谢谢"),
        ("calls greet('Hi\\nTester')", "calls greet('Hi\\n<NAME_1>')"),
    ],
)
def test_listed_names_are_found_as_whole_words_however_they_are_typed(text, expected):
    assert masked(text, names=["Zoë Exemple", "Exemple Junior", " Tester ", "张三", ""]) == expected


def test_a_number_is_found_after_an_escaped_line_break():
    assert masked("note('Hi\\n4111111111111111')") == "note('Hi\\n<CARD_1>')"


def test_a_pattern_may_be_about_backslashes():
    assert masked(r"CORP\runner", patterns={"login": r"CORP\\\w+"}) == "<LOGIN_1>"


def test_local_numbers_are_found_for_the_listed_regions():
    assert masked("612 34 56 78", phone_regions=("es",)) == "<PHONE_1>"
    assert masked("06 39 98 12 34, +33 6 39 98 12 34", phone_regions=()) == "06 39 98 12 34, <PHONE_1>"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"mask": ["emails"]}, "Did you mean `email`"),
        ({"mask": ["name"]}, "Set `names`, `names_file` or `names_model`"),
        ({"phone_regions": ("UK",)}, "`UK` is not a country"),
        ({"patterns": {"Staff ID": "x"}}, "cannot name a kind"),
        ({"patterns": {"staff": "("}}, r"patterns\.staff: .* not a regular expression"),
    ],
)
def test_settings_that_would_mask_nothing_are_refused(settings, message):
    with pytest.raises(PlayheadError, match=message):
        masked("", **settings)


def test_a_names_model_without_the_extra_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)

    with pytest.raises(PlayheadError, match=r"Install Playhead with `\[names\]`"):
        masked("", names_model="any")


def test_a_table_of_numbers_never_reaches_the_slow_phone_parser(monkeypatch):
    monkeypatch.setattr("phonenumbers.parse", None)
    table = "\n".join(" ".join(str(row * 7919 * column % 997) for column in range(1, 30)) for row in range(1, 50))
    stamps = ", ".join(str(1_773_480_615 + second) for second in range(500))

    assert masked(stamps) == stamps
    assert masked(table).count("<") == 0


PIECES = ["a@example.com", "+33", "06 39 98 12 34", "4111111111111111", "DE89370400440532013000", "call ", "<EMAIL_1>"]


@given(st.lists(st.sampled_from([*PIECES, *"<> .-(0٣é\n"]), max_size=12).map("".join))
def test_restoring_undoes_masking(text):
    mask = Mask(Finder(PrivacyTable()), source=text)

    assert mask.restore(mask.text(text)) == text


@pytest.mark.model
def test_a_local_model_finds_names(project, provider):
    project.settings('[privacy]\nmask = ["name"]\nnames_model = "dslim/bert-base-NER"')
    provider.reply = lambda seen: seen.last_message
    text = "The parcel left Paris on Monday. " * 15 + "John Doe 🙂 wrote to Microsoft about Jane Doe's order."

    assert said(project.serve("--mode", "live").chat(text)) == text
    assert provider.requests[0].last_message == text.replace("John Doe", "<NAME_1>").replace("Jane Doe", "<NAME_2>")
