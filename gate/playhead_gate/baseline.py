"""A suite's frozen result."""

import json
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from playhead import files, jsonio
from playhead.errors import PlayheadError, suggest

FORMAT = 1
Share = Annotated[float, Meta(ge=0, le=1)]
Amount = Annotated[float, Meta(ge=0)]
# Names that hand-written baselines give to the totals.
_ALIASES = {"exactitude": "accuracy", "json_valide": "valid_json", "tokens_entree_moyens": "tokens_in_mean"}


class Totals(Struct, omit_defaults=True):
    cases: Annotated[int, Meta(ge=0)] | None = None
    accuracy: Share | None = None
    valid_json: Share | None = None
    tokens_in_mean: Amount | None = None
    tokens_out_mean: Amount | None = None
    latency_ms_mean: Amount | None = None
    cost: Amount | None = None


class FrozenCase(Struct, omit_defaults=True):
    passed: bool
    expected: str | None = None  # a digest, which shows when the expectation changes
    tokens_in: Annotated[int, Meta(ge=0)] | Amount | None = None
    why: list[str] = []
    got: Any = None


class Baseline(Struct, omit_defaults=True, kw_only=True):
    format: int
    version: str | None = None
    fingerprint: str | None = None
    model: str | None = None
    scoring: dict[str, Any] | None = None
    totals: Totals
    # None in a baseline that holds only totals.
    cases: dict[str, FrozenCase] | None = None
    # The reason for which each case was taken out.
    retired: dict[str, str] = {}


def load_baseline(file: Path) -> Baseline | None:
    if not file.exists():
        return None
    data = files.convert(files.read_json(file), dict[str, Any], file)
    if "format" not in data and "totals" not in data:
        return _from_totals(data, file)
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise PlayheadError(f"{file}: it is in format {data['format']}, from a newer release. Upgrade Playhead.")
    for case_id, case in jsonio.as_object(data.get("cases")).items():
        files.convert(case, FrozenCase, file, f"cases.{case_id}")
    baseline = files.convert({"format": FORMAT} | data, Baseline, file)
    if not baseline.cases and baseline.totals == Totals():
        raise PlayheadError(
            f"{file}: it holds neither cases nor totals. Restore it from git, or delete it and save again."
        )
    if baseline.cases is not None and baseline.totals.cases not in (None, len(baseline.cases)):
        problem = f"it lists {len(baseline.cases)} cases but its totals count {baseline.totals.cases}"
        raise PlayheadError(f"{file}: {problem}. Restore it from git; `playhead golden retire` takes a case out.")
    return baseline


def save_baseline(file: Path, baseline: Baseline) -> None:
    """A line per case, so that a diff shows which ones changed."""
    sections = []
    for name, value in msgspec.to_builtins(baseline).items():
        text = _compact(value)
        if name in ("cases", "retired") and value:
            text = "{\n" + ",\n".join(f"    {_compact(key)}: {_compact(item)}" for key, item in value.items()) + "\n  }"
        sections.append(f'  "{name}": {text}')
    files.save(file, ("{\n" + ",\n".join(sections) + "\n}\n").encode(errors="backslashreplace"))


def retire(file: Path, case_ids: tuple[str, ...], reason: str) -> None:
    baseline = load_baseline(file)
    if baseline is None or baseline.cases is None:
        raise PlayheadError(
            f"{file}: there is no baseline that lists cases. Run `playhead gate --save-baseline` first."
        )
    if not reason.strip():
        raise PlayheadError("A case is only retired for a reason. Give one with --reason.")
    for case_id in dict.fromkeys(case_ids):
        if baseline.cases.pop(case_id, None) is None:
            raise PlayheadError(f"{file}: there is no case `{case_id}`. {suggest(case_id, list(baseline.cases)[:50])}")
        baseline.retired = baseline.retired | {case_id: reason}
    if not baseline.cases:
        raise PlayheadError(
            f"{file}: that would leave no case to compare with. Add the new cases and keep one old one."
        )
    baseline.totals.cases = len(baseline.cases)
    baseline.totals.accuracy = round(sum(case.passed for case in baseline.cases.values()) / len(baseline.cases), 6)
    save_baseline(file, baseline)


def _from_totals(data: dict[str, Any], file: Path) -> Baseline:
    totals = files.convert({_ALIASES.get(name, name): value for name, value in data.items()}, Totals, file)
    if (totals.accuracy, totals.valid_json, totals.tokens_in_mean) == (None, None, None):
        raise PlayheadError(f"{file}: it holds no figure. Give `accuracy`, or delete it and run with --save-baseline.")
    return Baseline(format=FORMAT, version=jsonio.as_text(data.get("version")) or None, totals=totals)


def _compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
