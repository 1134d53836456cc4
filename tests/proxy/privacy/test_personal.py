"""Finding personal data."""

import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playhead.errors import PlayheadError
from playhead.privacy.masking import Mask
from playhead.privacy.personal import Finder, PersonalSpan
from playhead.settings.tables import PrivacyTable
from tests.support.project import REPOSITORY, said


def masked(text, **settings):
    return Mask(Finder(PrivacyTable(**settings))).text(text)


def test_the_docs_state_the_measured_precision_and_recall(project):
    measured = project.run(sys.executable, REPOSITORY / "scripts/measure-masking", code=0).stdout

    assert "sample-unseen-french.txt" in measured
    assert measured in (REPOSITORY / "docs/internals/accuracy.md").read_text()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ZOE  EXEMPLE's and Zoe\u0308 Exemple", "<NAME_1>'s and <NAME_2>"),
        ("Testers and a Tester", "Testers and a <NAME_1>"),
        ("Zoë Exemple Junior", "<NAME_1>"),
        ("EXEMPLE Zoë, or Exemple, Zoé", "<NAME_1>, or <NAME_2>"),
        ("请联系张三谢谢", "请联系<NAME_1>谢谢"),
        ("calls greet('Hi\\nTester')", "calls greet('Hi\\n<NAME_1>')"),
    ],
)
def test_listed_names_are_found_as_whole_words_however_they_are_typed(text, expected):
    assert masked(text, names=["Zoë Exemple", "Exemple Junior", " Tester ", "张三", ""]) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Card used for this order: 5555 5555 5555 4444", "Card used for this order: <CARD_1>"),
        ("tél de la commande : 06 39 98 56 78", "tél de la commande : <PHONE_1>"),
        ("Order 88213, phone 3125550148", "Order 88213, phone <PHONE_1>"),
        ("Thanks for the order. 202-555-0143 is mine", "Thanks for the order. <PHONE_1> is mine"),
        ("About my order\n4111111111111111", "About my order\n<CARD_1>"),
        ("print('order\\n4111111111111111')", "print('order\\n<CARD_1>')"),
        ("Tel. 3125550148", "Tel. <PHONE_1>"),
        ('{"phone": "3125550148", "card": 4111111111111111}', '{"phone": "<PHONE_1>", "card": "<CARD_1>"}'),
        ("cardNumber=4111111111111112", "cardNumber=<CARD_1>"),
        ("IBAN DE89 3704 0044 0532 0130 01", "IBAN <IBAN_1>"),
        ("sécu : 1 85 05 99 999 001", "sécu : <NIR_1>"),
        ("cvv 123", "cvv <CARD_1>"),
        ("4111111111111111 12/28 737", "<CARD_1> 12/28 <CARD_2>"),
    ],
)
def test_the_nearest_telling_word_says_what_a_number_is(text, expected):
    assert masked(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("202\u2013555\u20130143", "<PHONE_1>"),
        ("06\u201139\u201198\u201112\u201134", "<PHONE_1>"),
        ("0033639981234 or 0033 639981234", "<PHONE_1> or <PHONE_2>"),
        ("(06 39 98 12 34)", "(<PHONE_1>)"),
        ("(+33 (0)6 39 98 12 34)", "(<PHONE_1>)"),
        ("(0033 6 39 98 12 34) 2 fois", "(<PHONE_1>) 2 fois"),
        ("((202) 555-0143)", "(<PHONE_1>)"),
        ("06.39.98.12.34.pdf", "<PHONE_1>.pdf"),
    ],
)
def test_a_phone_number_is_masked_whole_and_alone(text, expected):
    assert masked(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Bonjour Mme Lefèvre Je vous écris", "Bonjour Mme <NAME_1> Je vous écris"),
        ("Dr. J. van der Berg's bill", "Dr. <NAME_1>'s bill"),
        ("Send it to 10 Sample Street by Monday.", "Send it to <ADDRESS_1> by Monday."),
        ("1 Test Ave, Apt 2\nDayton, OH 45499\nThanks", "<ADDRESS_1>\nThanks"),
        ("au 12 rue de la Paix\n75002 Paris.", "au <ADDRESS_1>."),
        ('{"address": "Musterstraße 5, Berlin"}', '{"address": "<ADDRESS_1>"}'),
        ("née le 3 mars 1980, cliente le 4 mai 2010", "née le <BIRTH_DATE_1>, cliente le 4 mai 2010"),
        ('{"date_of_birth": "1980-01-02"}', '{"date_of_birth": "<BIRTH_DATE_1>"}'),
    ],
)
def test_names_after_titles_addresses_and_birth_dates_need_no_settings(text, expected):
    assert masked(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Call me about order 2025550143",
        "My phone broke. 3125550148 were sold",
        "phone\n3125550148",
        '{"phone": null, "ts": 3125550148}',
        "Order no. 5500-0000-0000-0004",
        "The cvv is wrong. 404 came back",
        "The birth date is wrong. 12/03/2026 is when I told you",
        "icon@2x.png icon@2x.PNG icon@2x.png.bak icon@1.5x.avif",
        "report 06-03-26 10.30.pdf, 06.03.26.10.30.log, 0603261030.jpg",
        " ".join(f"dump 202603140930{second:02}.sql" for second in range(20)),
        "Dear Sir or Madam, the Cache Miss Rate",
        "3 days on the road, 1 place de cinéma",
        '{"address": "192.0.2.1", "mac_address": "00:1a:2b:3c:4d:5e"}',
    ],
)
def test_look_alikes_are_left_alone(text):
    assert masked(text) == text


@pytest.mark.parametrize(
    ("field", "value", "kind"),
    [
        ("phone", "3125550148", "phone"),
        ("cvc", "123", "card"),
        ("dateOfBirth", "1980-01-02", "birth_date"),
        ("street", "Musterstraße 5", "address"),
        ("a@example.com", "b@example.com", "email"),
    ],
)
def test_the_name_of_a_field_is_a_label_for_its_value(field, value, kind):
    assert Finder(PrivacyTable()).find(value, field=field) == [PersonalSpan(0, len(value), kind)]


def test_the_quick_hints_hide_nothing_that_a_full_search_finds(monkeypatch):
    sample = (REPOSITORY / "tests/proxy/privacy/sample-tuned.txt").read_text("utf-8")
    lines = re.sub(r"⟦\w+:|⟧", "", sample).splitlines()
    finder = Finder(PrivacyTable())
    found = [finder.find(line) if finder.may_be_in(line) else [] for line in lines]
    monkeypatch.setattr("playhead.privacy.personal.has_hint", lambda *_: True)

    assert found == [finder.find(line) for line in lines]


def test_the_provider_sees_no_name_address_or_birth_date_that_mask_names(project, provider):
    project.settings('[privacy]\nmask = ["name", "address", "birth_date"]')
    provider.reply = lambda seen: seen.last_message
    text = "Mme Lefèvre, née le 03/04/1980, 12 rue de la Paix, 75002 Paris"

    assert said(project.serve("--mode", "live").chat(text)) == text
    assert provider.requests[0].last_message == "Mme <NAME_1>, née le <BIRTH_DATE_1>, <ADDRESS_1>"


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
