import pytest

from playhead.words import folded, plain_number, without_accents, yes_or_no


@pytest.mark.parametrize(
    ("text", "words"),
    [("Réponse  attendue ?", "reponse attendue"), ("Re\u0301ponse", "reponse"), ("STRAßE_2", "strasse 2"), ("?!", "")],
)
def test_folding_leaves_only_the_words(text, words):
    assert folded(text) == words


def test_japanese_voicing_is_not_an_accent():
    assert without_accents("ゴトウ") != without_accents("コトウ")


@pytest.mark.parametrize(
    ("word", "meaning"),
    [(" Oui ", True), ("x", True), ("FAUX", False), ("0", False), ("", None), ("-1", None), ("maybe", None)],
)
def test_a_word_says_yes_or_no_or_neither(word, meaning):
    assert yes_or_no(word) is meaning


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("12", "12"),
        ("12,5", "12.5"),
        ("1,234", "1234"),
        ("0,500", "0.500"),
        ("1 234", "1234"),
        ("1,234.5", "1234.5"),
        ("-1.234,5", "-1234.5"),
        ("1 234,567", "1234.567"),
    ],
)
def test_a_number_is_read_in_english_and_in_french(written, plain):
    assert plain_number(written) == plain
