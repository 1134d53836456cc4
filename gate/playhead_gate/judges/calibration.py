"""Measuring a judge on answers whose truth is known."""

import asyncio
import os
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from playhead.errors import PlayheadError
from playhead.pipeline.runs import Run, default_mode
from playhead.proxy import Proxy
from playhead.server.environment import adopt_base_urls
from playhead.settings import Settings
from playhead.words import yes_or_no
from playhead_gate.golden import open_sheet
from playhead_gate.golden.sheet import Columns, Row, cell_text
from playhead_gate.judges import Judge, JudgeFailedError, JudgeInput, JudgeVerdict, load_judge
from playhead_gate.run.client import JudgeClient, RetryingClient, why_unanswered
from playhead_gate.suite import JudgeTable

_FIELDS = ("question", "source", "answer", "supported")
_AT_ONCE = 4


@dataclass(frozen=True)
class Calibration:
    """How well a judge did. As JSON, this is what `judge calibrate --json` prints."""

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
    if name == "function":
        return JudgeTable(function=model)
    return JudgeTable(nli=model) if name == "nli" else JudgeTable(upstream=name, model=model)


async def calibrate(file: Path, choice: str | JudgeTable, settings: Settings) -> Calibration:
    rows = open_sheet(file, Columns(dict.fromkeys(_FIELDS, ()), _FIELDS[1:])).rows
    labels = list(map(_label, rows))
    if len(set(labels)) < 2:
        raise PlayheadError(f"{file}: balanced accuracy needs supported and unsupported answers. Add some of each.")
    adopt_base_urls(settings, os.environ)
    judge = load_judge(choice, settings, "--judge")
    verdicts = await _judge_rows(judge, rows, settings, "calibration/" + re.sub(r"[^\w-]", "-", file.stem))
    judged = [(row, label, verdict) for row, label, verdict in zip(rows, labels, verdicts, strict=True) if verdict]
    totals = Counter(label for _, label, _ in judged)
    if len(totals) < 2:
        raise JudgeFailedError(f"{file}: the judge {judge.name} gave no verdict on too many rows. Try another model.")
    wrong = [(row, label) for row, label, verdict in judged if (verdict.is_fault and verdict.is_sure) == label]
    rejected, accepted = (sum(label is truth for _, label in wrong) / totals[truth] for truth in (True, False))
    return Calibration(
        judge=judge.name,
        rows=len(rows),
        balanced_accuracy=round(1 - (rejected + accepted) / 2, 4),
        false_rejection_rate=round(rejected, 4),
        false_acceptance_rate=round(accepted, 4),
        warned=sum(verdict.is_fault and not verdict.is_sure for _, _, verdict in judged),
        mistakes=[row.location for row, _ in wrong],
        undecided=[row.location for row, verdict in zip(rows, verdicts, strict=True) if verdict is None],
    )


async def _judge_rows(judge: Judge, rows: list[Row], settings: Settings, cassette: str) -> list[JudgeVerdict | None]:
    limit = asyncio.Semaphore(_AT_ONCE)

    async def judge_row(row: Row) -> JudgeVerdict | None:
        judge_client = JudgeClient(
            client, Run(f"calibration-{row.number}", cassette, settings.mode or default_mode(cassette))
        )
        question, source, answer = (cell_text(row.fields.get(name)) for name in _FIELDS[:3])
        async with limit:
            try:
                return await judge.overclaims(JudgeInput(question, answer, judge_client), [source])
            except JudgeFailedError as error:
                if judge_client.runs and (cause := why_unanswered(judge_client.runs[-1])):
                    raise JudgeFailedError(f"{row.location}: {error} {cause[1] or ''}".strip()) from None
                return None

    async with Proxy(settings, logged=False) as proxy:
        client = RetryingClient(proxy)
        tasks = [asyncio.create_task(judge_row(row)) for row in rows]
        try:
            return await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


def _label(row: Row) -> bool:
    for name in ("source", "answer"):
        if not cell_text(row.fields.get(name)).strip():
            raise PlayheadError(f"{row.location}: `{name}` is missing. Add it.")
    if (label := yes_or_no(cell_text(row.fields.get("supported")))) is None:
        raise PlayheadError(f"{row.location}: `supported` is neither true nor false. Correct it.")
    return label
