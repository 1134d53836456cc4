"""Grading a table of labelled answers as a support suite does, without an agent."""

import asyncio
import json
from dataclasses import dataclass

import yaml

from playhead.settings import load_settings
from playhead_gate.golden.sheet import Row
from playhead_gate.run.results import Trial
from playhead_gate.scoring.check import Observed
from playhead_gate.scoring.trial import score_reply
from playhead_gate.suite import load_suite
from playhead_gate.support.grading import SupportScorer

_ABOUT = ("question", "type", "expected", "outdated", "article", "handoff")
_SUITE = '[suites.s]\nkind = "support"\ngolden = "unused.csv"\nknowledge = "kb"\ncommand = "unused"\n'


@dataclass
class Graded:
    answer: str
    label: str
    trial: Trial

    @property
    def is_right(self):
        return self.trial.why == [self.label] or (self.label, bool(self.trial.why)) in (("pass", False), ("fail", True))


def grade(file, folder):
    entries = yaml.safe_load(file.read_text())
    (folder / "kb").mkdir()
    for number, entry in enumerate(entries):
        (folder / f"kb/a{number}.txt").write_text(entry.get("article", ""))
    (folder / "playhead.toml").write_text(_SUITE)
    scorer = SupportScorer(load_suite(load_settings(folder / "playhead.toml"), "s"))
    return [graded for number, entry in enumerate(entries) for graded in _grade_entry(scorer, entry, f"a{number}")]


def _grade_entry(scorer, entry, article):
    sources = [article] if "article" in entry else []
    columns = {"expected answer": entry.get("expected"), "outdated answer": entry.get("outdated")}
    case = scorer.case(Row(article, 1, entry | columns | {"expected source": sources}))
    for handoff, labelled in ((False, entry), (True, entry.get("handoff", {}))):
        for label in (key for key in labelled if key not in _ABOUT):
            for answer in labelled[label]:
                reply, trial = {"answer": answer, "sources": [] if handoff else sources, "handoff": handoff}, Trial([])
                asyncio.run(score_reply(scorer, case, Observed(json.dumps(reply), [], None), trial))
                yield Graded(answer, label, trial)
