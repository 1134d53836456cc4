"""The takes in `combined-takes` hold the default entailment model's real scores."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from playhead_gate.judges.entailment import DEFAULT_MODEL
from tests.support.desk import Desk, reply

TAKES = Path(__file__).with_name("combined-takes")
# Each answer, with its verdict from the lexical judge alone and from both together.
VERDICTS = {
    "It takes five days.": ("right", "right"),
    "We can give your money back in five days.": ("doubt", "right"),
    "A refund takes more than 5 days.": ("right", "doubt"),
    "A refund takes 5 days. Returns and exchanges take longer.": ("right", "doubt"),
    "A refund takes 6 days.": ("wrong", "wrong"),
    "Eine Erstattung dauert 5 Tage und ist kostenlos.": ("doubt", "doubt"),
}


@pytest.fixture
def desk(project, provider, monkeypatch):
    for module in ("torch", "transformers"):
        monkeypatch.setitem(sys.modules, module, None)
    shutil.copytree(TAKES, project.folder / "cassettes/desk")
    return Desk(project, provider)


def verdict(desk, judge):
    desk.settings(f"judge = {judge}")
    case = desk.gate("--mode", "replay", code=2)["results"][0]
    assert not case["undecided"], case["detail"]
    return "wrong" if case["why"] else "doubt" if case["warnings"] else "right"


@pytest.mark.parametrize("answer", VERDICTS)
def test_the_model_raises_and_clears_doubts_and_its_scores_replay_without_torch(desk, answer):
    desk.says(reply(answer, "refunds"))

    assert (verdict(desk, '"lexical"'), verdict(desk, '"lexical+nli"')) == VERDICTS[answer]


def test_a_table_names_the_model(desk):
    desk.says(reply("A refund takes more than 5 days.", "refunds"))

    assert verdict(desk, f'{{ nli = "{DEFAULT_MODEL}", lexical = true }}') == "doubt"


def test_a_wrong_figure_fails_however_sure_the_model_is_of_the_answer(desk, monkeypatch):
    def always_entailed(self, body):
        return json.dumps([{"entailment": 1, "contradiction": 0} for _ in json.loads(body)["pairs"]]).encode()

    monkeypatch.setattr("playhead_gate.judges.entailment.EntailmentModel._infer", always_entailed)
    desk.settings('judge = "lexical+nli"')
    desk.says(reply("A refund takes 8 days.", "refunds"))

    assert desk.case()["why"] == ["wrong_answer"]


def test_without_the_extra_a_new_answer_is_undecided_and_not_left_to_the_lexical_judge(desk):
    desk.settings('judge = "lexical+nli"')
    desk.says(reply("Five days.", "refunds"))

    assert "[nli]" in desk.case(code=3)["detail"]


@pytest.mark.parametrize(
    ("judge", "message"),
    [
        ("{ lexical = true }", "`lexical` goes with `nli` alone"),
        ('{ lexical = true, nli = "one", model = "another" }', "`lexical` goes with `nli` alone"),
        ('"nli+lexical"', "Use one of: lexical, lexical+nli, nli."),
    ],
)
def test_a_wrong_setting_names_the_cure(desk, judge, message):
    desk.settings(f"judge = {judge}")

    assert message in desk.playhead("gate", code=2).stderr


@pytest.mark.parametrize("judge", ["lexical+nli", "lexical+nli:models/mine"])
def test_calibrate_takes_it_by_name(desk, judge):
    row = {"question": "How long?", "source": "It takes 5 days.", "answer": "It takes 5 days.", "supported": True}
    desk.project.write("rows.jsonl", "\n".join(json.dumps(row | {"supported": each}) for each in (True, False)))

    assert "[nli]" in desk.playhead("judge", "calibrate", "rows.jsonl", "--judge", judge, code=3).stderr
