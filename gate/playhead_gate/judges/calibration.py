"""Measuring a judge on answers whose truth is known."""

import asyncio
import os
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from playhead.errors import PlayheadError
from playhead.pipeline.pipeline import Pipeline
from playhead.pipeline.runs import Run
from playhead.pipeline.shelf import default_mode
from playhead.server.environment import adopt_base_urls
from playhead.settings import Settings
from playhead_gate.golden import open_sheet
from playhead_gate.golden.sheet import Columns, Row, cell_text
from playhead_gate.judges import Judge, JudgeFailedError, JudgeInput, JudgeVerdict, load_judge
from playhead_gate.run.client import Asker, Sender
from playhead_gate.scoring.trial import obstacle_in
from playhead_gate.suite import JudgeTable

_FIELDS = ("question", "source", "answer", "supported")
_AT_ONCE = 4


@dataclass(frozen=True)
class Calibration:
    judge: str
    rows: int
    balanced_accuracy: float
    # Good answers that it failed, and bad ones that it passed, each as a share of its kind.
    false_rejection_rate: float
    false_acceptance_rate: float
    warned: int
    # Where the rows are that it got wrong.
    mistakes: list[str]
    # And those for which its reply was no verdict. They are left out of the figures.
    undecided: list[str]


def parse_judge(text: str) -> str | JudgeTable:
    name, _, model = text.partition(":")
    if not (model or text in ("lexical", "nli")):
        raise PlayheadError(f"--judge: `{text}` is not a judge. Write lexical, nli, nli:MODEL or UPSTREAM:MODEL.")
    if not model:
        return text
    return JudgeTable(nli=model) if name == "nli" else JudgeTable(upstream=name, model=model)


async def calibrate(file: Path, choice: str | JudgeTable, settings: Settings) -> Calibration:
    rows = open_sheet(file, Columns(dict.fromkeys(_FIELDS, ()), _FIELDS[1:])).rows
    labels = list(map(_label, rows))
    if len(set(labels)) < 2:
        raise PlayheadError(f"{file}: balanced accuracy needs supported and unsupported answers. Add some of each.")
    adopt_base_urls(settings, os.environ)
    judge = load_judge(choice, settings, "--judge")
    opinions = await _hear_all(judge, rows, settings, "calibration/" + re.sub(r"[^\w-]", "-", file.stem))
    heard = [(row, label, opinion) for row, label, opinion in zip(rows, labels, opinions, strict=True) if opinion]
    totals = Counter(label for _, label, _ in heard)
    if len(totals) < 2:
        raise JudgeFailedError(f"{file}: the judge {judge.name} gave no verdict on too many rows. Try another model.")
    wrong = [(row, label) for row, label, opinion in heard if (opinion.is_fault and opinion.is_sure) == label]
    rejected, accepted = (sum(label is kind for _, label in wrong) / totals[kind] for kind in (True, False))
    return Calibration(
        judge=judge.name,
        rows=len(rows),
        balanced_accuracy=round(1 - (rejected + accepted) / 2, 4),
        false_rejection_rate=round(rejected, 4),
        false_acceptance_rate=round(accepted, 4),
        warned=sum(opinion.is_fault and not opinion.is_sure for _, _, opinion in heard),
        mistakes=[row.place for row, _ in wrong],
        undecided=[row.place for row, opinion in zip(rows, opinions, strict=True) if opinion is None],
    )


async def _hear_all(judge: Judge, rows: list[Row], settings: Settings, cassette: str) -> list[JudgeVerdict | None]:
    turns = asyncio.Semaphore(_AT_ONCE)

    async def hear(row: Row) -> JudgeVerdict | None:
        asker = Asker(sender, Run(f"calibration-{row.number}", cassette, settings.mode or default_mode(cassette)))
        question, source, answer = (cell_text(row.fields.get(name)) for name in _FIELDS[:3])
        async with turns:
            try:
                return await judge.overclaims(JudgeInput(question, answer, asker), [source])
            except JudgeFailedError as error:
                if obstacle := obstacle_in(asker.runs[-1]):
                    raise JudgeFailedError(f"{row.place}: {error} {obstacle[1] or ''}".strip()) from None
                return None

    async with Pipeline(settings, logged=False) as pipeline:
        sender = Sender(pipeline)
        tasks = [asyncio.create_task(hear(row)) for row in rows]
        try:
            return await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


def _label(row: Row) -> bool:
    for name in ("source", "answer"):
        if not cell_text(row.fields.get(name)).strip():
            raise PlayheadError(f"{row.place}: `{name}` is missing. Add it.")
    if (label := cell_text(row.fields.get("supported")).lower()) not in ("true", "false", "1", "0"):
        raise PlayheadError(f"{row.place}: `supported` is neither true nor false. Correct it.")
    return label in ("true", "1")
