import asyncio
import re
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playhead_gate.judges import JudgeInput
from playhead_gate.judges.language.quantities import quantities_in
from playhead_gate.judges.language.vocabulary import ENGLISH, FRENCH
from playhead_gate.judges.lexical import LexicalJudge
from tests.support.answers import grade
from tests.support.project import REPOSITORY

HERE = Path(__file__).parent
# Bad answers that it passes, since words alone do not settle them.
BEYOND_IT = {
    "You don't need to activate your lifetime warranty, it's automatic.",
    "Ils sont payants car nous ne pouvons pas prendre le transport en charge.",
}
FAILED_UNDER_ANOTHER_CODE = {
    "La livraison le dimanche est gratuite, vous n'avez rien à faire.",
    "Oui, gratuitement et pendant 3 mois.",
    "Uniquement en France.",
}
PIECES = "no not only ne pas plus que and , . ? - ( 1 2,5 1er 9h € % days un free yes May [1] a@example.com \n é 世"
PIECES += " kg " + "42" * 20


def test_answers_of_every_type_get_the_verdict_that_they_deserve_or_a_doubt(tmp_path):
    graded = grade(HERE / "answers.yaml", tmp_path)
    doubted = [each for each in graded if each.trial.doubts and not each.trial.why]
    wrong = [each for each in graded if not each.is_right and each not in doubted]

    assert {each.answer for each in wrong} == BEYOND_IT | FAILED_UNDER_ANOTHER_CODE
    assert all(each.trial.why for each in wrong if each.answer in FAILED_UNDER_ANOTHER_CODE)
    assert len(doubted) <= len(graded) / 8


def test_the_whole_gate_gets_no_worse_on_the_answers_that_it_was_tuned_on(project):
    # A quarter of the sets, to stay quick.
    names = ["appliances-en", "cars-fr", "energy-fr", "hotels-en", "opticians-fr", "prints-en"]
    folders = [HERE / "support_answers/tuned" / name for name in names]

    table = project.run(sys.executable, REPOSITORY / "scripts/measure-judge", *folders, code=0).stdout

    failed, passed, doubted, _ = map(float, re.findall(r"([\d.]+)%", table.splitlines()[-1]))
    assert (failed <= 2, passed <= 14, doubted <= 30) == (True, True, True), table


@pytest.mark.parametrize(
    ("question", "fact", "answer", "expected"),
    [
        ("Where do refunds go?", "Refunds go to the original card.", "Refunds go to a gift card.", "doubt"),
        ("Where does my refund go?", "It goes to the original card.", "The money returns to your card.", "doubt"),
        (
            "Kann ich mit PayPal zahlen?",
            "Sie können mit PayPal zahlen.",
            "Sie können nicht mit PayPal zahlen.",
            "doubt",
        ),
        ("Can I pay with PayPal?", "You can pay with PayPal.", "Sie können nicht mit PayPal zahlen.", "doubt"),
        ("Wie viel kostet der Versand?", "Der Versand kostet 5 Euro.", "Der Versand kostet 7 Euro.", "wrong"),
        ("Combien de temps ai-je ?", "La réservation dure 30 minutes.", "Elle dure une demi-heure.", "right"),
        ("Quel est le prix ?", "Le prix est de 19 €.", "Grâce à notre offre, le prix est de 19 €.", "right"),
        ("How much for 4 chairs?", "A chair costs £15.", "A chair costs £15, so that is £60.", "right"),
        ("How much for 4 chairs?", "A chair costs £15.", "A chair costs £15, so that is £50.", "wrong"),
        ("What is the fee?", "The fee is £3 per order.", "The fee is £3 per ticket.", "doubt"),
        ("When is it paid?", "It is paid in 5 business days.", "It is paid in 5 calendar days.", "doubt"),
        ("How do I cancel?", "You can cancel by phone.", "You can cancel by phone or email.", "doubt"),
        ("What is covered?", "Faulty screens are covered.", "All screens are covered.", "doubt"),
        ("What do they cost?", "Adults pay £9 and children £4.", "Adults pay £4 and children £9.", "doubt"),
        ("Can I pay by cheque?", "No, cheques are refused.", "Yes, you can pay by cheque.", "wrong"),
        ("Can I return it after 20 days?", "Yes, you have 30 days.", "Yes, you have 90 days.", "wrong"),
        ("Can I pay by card?", "Yes.", "Thanks for asking!", "doubt"),
        ("Can I pay by card?", "Yes.", "You can pay by card.", "right"),
        (f"Where is parcel {'42' * 15}, of order 1234?", "It takes 2 days.", "It takes 2 days. Call 5551234.", "doubt"),
        ("How long is it?", "It takes 5 days.", "I'm very sorry. It takes 5 days.", "right"),
    ],
)
def test_it_fails_only_on_strong_evidence(question, fact, answer, expected):
    judge, given = LexicalJudge(), JudgeInput(question, answer, None)

    verdicts = [asyncio.run(judge.lacks(given, fact)), asyncio.run(judge.overclaims(given, [fact]))]

    faults = [verdict.is_sure for verdict in verdicts if verdict.is_fault]
    assert ("wrong" if any(faults) else "doubt" if faults else "right") == expected


@pytest.mark.parametrize("name", ["sourced_tuned.jsonl", "sourced_unseen.jsonl"])
def test_it_rejects_at_most_one_good_answer_in_ten(suite, name):
    result = suite.playhead("judge", "calibrate", str(HERE / name), "--json").json

    assert result["false_rejection_rate"] <= 0.1
    assert result["balanced_accuracy"] >= 0.9


@pytest.mark.parametrize(
    ("english", "french", "is_same"),
    [
        ("1,200.50 euros", "1 200,50 €", True),
        ("€1,200", "1.200 euros", True),
        ("€49.90", "49€90", True),
        ("two weeks", "quatorze jours", True),
        ("5:30 pm", "17h30", True),
        ("20 per cent", "vingt pour cent", True),
        ("€0.20", "20 centimes", True),
        ("3 April", "le 03/04", True),
        ("3 April", "le 3 mai", False),
        ("three o'clock in the afternoon", "15 h", True),
        ("by nine the evening before", "neuf heures du soir", True),
        ("from 7.30 to 11 am", "de 7 h 30 à 11 h", True),
        ("an hour before it starts", "60 minutes avant", True),
        ("half-price", "demi-tarif", True),
        ("a quarter off", "25 %", True),
        ("1.2 m", "120 cm", True),
        ("48 lb", "22 kg", True),
        ("40 lb", "22 kg", False),
        ("three in the morning", "trois heures de l'après-midi", False),
        ("$20", "20 €", False),
        ("€20 a month", "20 € par an", False),
        ("30 days", "30 semaines", False),
    ],
)
def test_quantities_are_compared_by_value(english, french, is_same):
    wanted, said = quantities_in(english, ENGLISH), quantities_in(french, FRENCH)

    assert wanted
    assert all(each.is_among(said) for each in wanted) == is_same


@given(st.lists(st.lists(st.sampled_from(PIECES.split(" ")), max_size=12).map(" ".join), min_size=3, max_size=3))
def test_a_fault_in_any_text_comes_with_a_reason(texts):
    question, answer, fact = texts
    judge, hearing = LexicalJudge(), JudgeInput(question, answer, None)
    checks = [judge.lacks(hearing, fact), judge.is_stale(hearing, fact, question)]
    checks += [judge.accepts_premise(hearing, fact), judge.overclaims(hearing, [fact])]

    for opinion in map(asyncio.run, checks):
        assert opinion.is_fault == bool(opinion.reason)
