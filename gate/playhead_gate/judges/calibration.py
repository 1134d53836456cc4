"""Measuring a judge on answers whose truth is known: labelled rows, or the verdicts that people gave in a suite."""

import asyncio
import os
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import msgspec

from playhead import jsonio
from playhead.errors import PlayheadError
from playhead.pipeline.runs import Run, default_mode
from playhead.proxy import Proxy
from playhead.server.environment import adopt_base_urls
from playhead.settings import Settings
from playhead.words import yes_or_no
from playhead_gate.golden import open_sheet
from playhead_gate.golden.cases import Case
from playhead_gate.golden.sheet import Columns, Row, cell_text
from playhead_gate.judges import Judge, JudgeFailedError, JudgeInput, JudgeVerdict, load_judge
from playhead_gate.run.client import JudgeClient, RetryingClient, why_unanswered
from playhead_gate.run.results import Trial
from playhead_gate.scoring.check import Observed, run_checks
from playhead_gate.suite import JudgeTable, Suite
from playhead_gate.support.grading import SupportScorer
from playhead_gate.support.verdicts import load_verdicts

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


@dataclass(frozen=True)
class SuiteCalibration(Calibration):
    """How well all of a suite's checks agree with people's verdicts."""

    # Verdicts whose question, expectation or articles have changed since. They are left out.
    lapsed: int


@dataclass(frozen=True)
class _Example:
    """An answer whose truth is known. `judge` raises `JudgeFailedError` if it gets no verdict."""

    location: str
    is_good: bool
    judge: Callable[[JudgeClient], Awaitable[JudgeVerdict]]


def parse_judge(text: str) -> str | JudgeTable:
    name, _, model = text.partition(":")
    if not (model or text in ("lexical", "lexical+nli", "nli")):
        cure = "Write lexical, lexical+nli[:MODEL], nli[:MODEL], UPSTREAM:MODEL or function:MODULE:NAME."
        raise PlayheadError(f"--judge: `{text}` is not a judge. {cure}")
    if not model:
        return text
    if name == "function":
        return JudgeTable(function=model)
    if name in ("lexical+nli", "nli"):
        return JudgeTable(nli=model, lexical=name == "lexical+nli")
    return JudgeTable(upstream=name, model=model)


async def calibrate(file: Path, choice: str | JudgeTable, settings: Settings) -> Calibration:
    """Measures the `overclaim` check on a file of labelled rows."""
    rows = open_sheet(file, Columns(dict.fromkeys(_FIELDS, ()), _FIELDS[1:])).rows
    labels = list(map(_label, rows))
    if len(set(labels)) < 2:
        raise PlayheadError(f"{file}: balanced accuracy needs supported and unsupported answers. Add some of each.")
    adopt_base_urls(settings, os.environ)
    judge = load_judge(choice, settings, "--judge")
    examples = [
        _Example(row.location, label, partial(_judge_row, judge, row)) for row, label in zip(rows, labels, strict=True)
    ]
    return await _measure(judge.name, examples, file, settings)


async def calibrate_suite(suite: Suite, choice: str | JudgeTable | None) -> SuiteCalibration:
    """Measures all the checks of a support suite, with its own judge or another, on the verdicts that still hold."""
    adopt_base_urls(suite.settings, os.environ)
    judge = load_judge(choice, suite.settings, "--judge", suite.table.timeout) if choice else None
    # A verdict keeps an answer in parts, whatever form the agent gave it in.
    parts = {"answer": "answer", "sources": "sources", "handoff": "handoff"}
    scorer = SupportScorer(replace(suite, table=msgspec.structs.replace(suite.table, **parts)), judge)
    cases = {case.fingerprint: case for case in scorer.cases(scorer.open().rows)}
    file = suite.verdicts_file
    verdicts = load_verdicts(file)
    examples = []
    for key, verdict in verdicts.items():
        case = cases.get(key.case)
        answer = jsonio.as_object(verdict.answer)
        if case and answer and scorer.is_current(key, case, answer.get("sources", [])):
            examples.append(_Example(case.location, verdict.verdict == "right", partial(_grade, scorer, case, answer)))
    if len({example.is_good for example in examples}) < 2:
        cure = "Rule on more with `playhead golden approve` and `reject`, or in the console."
        raise PlayheadError(f"{file}: balanced accuracy needs approved and rejected answers. {cure}")
    result = await _measure(scorer.judge.name, examples, file, suite.settings)
    return SuiteCalibration(**vars(result), lapsed=len(verdicts) - len(examples))


async def _judge_row(judge: Judge, row: Row, client: JudgeClient) -> JudgeVerdict:
    question, source, answer = (cell_text(row.fields.get(name)) for name in _FIELDS[:3])
    return await judge.overclaims(JudgeInput(question, answer, client), [source])


async def _grade(scorer: SupportScorer, case: Case, answer: jsonio.Object, client: JudgeClient) -> JudgeVerdict:
    trial = Trial([])
    # Pasted prose has no sources to check, which an empty list would hide.
    is_prose = scorer.suite.table.answers and not answer.get("sources") and not answer.get("handoff")
    reply = jsonio.as_text(answer.get("answer")) if is_prose else jsonio.dumps_text(answer)
    await run_checks(scorer.automatic_checks(), case, Observed(reply, [], client), trial)
    if trial.is_undecided:
        raise JudgeFailedError(trial.detail or "")
    return JudgeVerdict(bool(trial.why or trial.doubts), is_sure=bool(trial.why))


async def _measure(name: str, examples: list[_Example], file: Path, settings: Settings) -> Calibration:
    verdicts = await _judge_all(examples, settings, "calibration/" + re.sub(r"[^\w-]", "-", file.stem))
    judged = [(example, verdict) for example, verdict in zip(examples, verdicts, strict=True) if verdict]
    good = sum(example.is_good for example, _ in judged)
    if good in (0, len(judged)):
        raise JudgeFailedError(f"{file}: the judge {name} gave no verdict on too many rows. Try another model.")
    wrong = [example for example, verdict in judged if (verdict.is_fault and verdict.is_sure) == example.is_good]
    rejected = sum(example.is_good for example in wrong) / good
    accepted = sum(not example.is_good for example in wrong) / (len(judged) - good)
    return Calibration(
        judge=name,
        rows=len(examples),
        balanced_accuracy=round(1 - (rejected + accepted) / 2, 4),
        false_rejection_rate=round(rejected, 4),
        false_acceptance_rate=round(accepted, 4),
        warned=sum(verdict.is_fault and not verdict.is_sure for _, verdict in judged),
        mistakes=[example.location for example in wrong],
        undecided=[example.location for example, verdict in zip(examples, verdicts, strict=True) if verdict is None],
    )


async def _judge_all(examples: list[_Example], settings: Settings, cassette: str) -> list[JudgeVerdict | None]:
    limit = asyncio.Semaphore(_AT_ONCE)
    mode = settings.mode or default_mode(cassette)

    async def judge_one(number: int, example: _Example) -> JudgeVerdict | None:
        judge_client = JudgeClient(client, Run(f"calibration-{number}", cassette, mode))
        async with limit:
            try:
                return await example.judge(judge_client)
            except JudgeFailedError as error:
                if judge_client.runs and (cause := why_unanswered(judge_client.runs[-1])):
                    raise JudgeFailedError(f"{example.location}: {error} {cause[1] or ''}".strip()) from None
                return None

    async with Proxy(settings, logged=False) as proxy:
        client = RetryingClient(proxy)
        tasks = [asyncio.create_task(judge_one(number, example)) for number, example in enumerate(examples)]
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
