"""A suite's saved result: its format, and reading and writing its file."""

import difflib
import json
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any, Literal, get_args, get_type_hints

import msgspec
from msgspec import Meta, Struct

from playhead import files, jsonio
from playhead.errors import PlayheadError, suggest

FORMAT = 1
Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0)]
Amount = Annotated[float, Meta(ge=0)]
# What a case spends, and all that is compared with a baseline. Each is a key of a baseline's case.
Usage = Literal["tokens_in", "tokens_out", "cost", "latency_ms", "calls"]
Figure = Literal["passed", Usage]
USAGES: tuple[Usage, ...] = get_args(Usage)
# The total that holds each figure's mean.
_MEANS: dict[Figure, str] = {
    "passed": "accuracy",
    "tokens_in": "tokens_in_mean",
    "tokens_out": "tokens_out_mean",
    "latency_ms": "latency_ms_mean",
}
# Names that hand-written baselines give to the totals.
_ALIASES = {
    "exactitude": "accuracy",
    "json_valide": "valid_json",
    "tokens_entree_moyens": "tokens_in_mean",
    "tokens_in_moy": "tokens_in_mean",
}


class Totals(Struct, omit_defaults=True):
    cases: Count | None = None
    accuracy: Share | None = None
    valid_json: Share | None = None
    tokens_in_mean: Amount | None = None
    tokens_out_mean: Amount | None = None
    latency_ms_mean: Amount | None = None
    cost: Amount | None = None

    def mean(self, figure: Figure) -> float | None:
        """The figure's mean over the cases, if these totals tell it."""
        if figure == "cost" and self.cost and self.cases:
            return self.cost / self.cases
        return getattr(self, _MEANS[figure]) if figure in _MEANS else None


class BaselineCase(Struct, omit_defaults=True):
    """One case's result, as a baseline keeps it."""

    passed: bool
    critical: bool = False
    # Digests, which show when a case is rewritten under its old id.
    input: str | None = None
    expected: str | None = None
    tokens_in: Count | Amount | None = None
    tokens_out: Count | Amount | None = None
    cost: Count | Amount | None = None
    latency_ms: Count | Amount | None = None
    calls: Count | Amount | None = None
    # Its figures in the best saved result, where those differ.
    best: dict[str, Count | Amount] = {}
    why: list[str] = []
    got: Any = None
    # If `got` holds placeholders: a digest of the masked input and expectation whose numbering they continue.
    numbering: str | None = None
    # In a support suite: a digest of each answer that it got.
    answers: list[str] = []


class Baseline(Struct, omit_defaults=True, kw_only=True):
    """A baseline file. Its fields are the file's keys, and so are public."""

    format: int
    version: str | None = None
    fingerprint: str | None = None
    model: str | None = None
    scoring: dict[str, Any] | None = None
    totals: Totals
    # None in a baseline that holds only totals.
    cases: dict[str, BaselineCase] | None = None
    # The reason for which each case was taken out.
    retired: dict[str, str] = {}


def load_baseline(file: Path) -> Baseline | None:
    """The baseline in a file, or None if there is no such file."""
    if not file.exists():
        return None
    data = files.convert(files.read_json(file), dict[str, Any], file)
    baseline = _from_saved(data, file) if _is_saved(data) else _from_totals(data, file)
    totals = baseline.totals
    cases = baseline.cases
    if cases == {} or (cases is None and (totals.accuracy, totals.valid_json, totals.tokens_in_mean) == (None,) * 3):
        cure = "Restore it from git, or delete it and run with --save-baseline."
        raise PlayheadError(f"{file}: it holds no case and no `accuracy` to compare with. {cure}")
    if cases and totals.cases not in (None, len(cases)):
        problem = f"it lists {len(cases)} cases but its totals count {totals.cases}"
        raise PlayheadError(f"{file}: {problem}. Restore it from git; `playhead golden retire` takes a case out.")
    _check_spelling(data, file)
    return baseline


def save_baseline(file: Path, baseline: Baseline) -> None:
    """Write a baseline with a line per case, so that a diff shows which ones changed."""
    sections = []
    for name, value in msgspec.to_builtins(baseline).items():
        text = _compact(value)
        if name in ("cases", "retired") and value:
            text = "{\n" + ",\n".join(f"    {_compact(key)}: {_compact(item)}" for key, item in value.items()) + "\n  }"
        sections.append(f'  "{name}": {text}')
    files.save(file, ("{\n" + ",\n".join(sections) + "\n}\n").encode(errors="backslashreplace"))


def retire(file: Path, case_ids: tuple[str, ...], reason: str) -> None:
    """Take cases out of a baseline, and note the reason."""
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
        cure = "Add the new cases and run `playhead gate --save-baseline` before the last old one goes."
        raise PlayheadError(f"{file}: that would leave no case to compare with. {cure}")
    kept = baseline.cases.values()
    totals = baseline.totals
    totals.cases = len(kept)
    for figure, name in _MEANS.items():
        if figures := [value for case in kept if (value := getattr(case, figure)) is not None]:
            setattr(totals, name, round(fmean(figures), 6))
    if costs := [case.cost for case in kept if case.cost is not None]:
        totals.cost = round(sum(costs), 6)
    save_baseline(file, baseline)


def _is_saved(data: dict[str, Any]) -> bool:
    return "format" in data or "totals" in data


def _check_spelling(data: dict[str, Any], file: Path) -> None:
    """Raises for a misspelt key, which would switch a rule off. Keys that resemble none of ours are ignored."""
    if not _is_saved(data):
        _check_keys(data, [*Totals.__struct_fields__, *_ALIASES], f"{file}: ")
        return
    _check_keys(data, Baseline.__struct_fields__, f"{file}: ")
    _check_keys(data["totals"], Totals.__struct_fields__, f"{file}: totals.")
    for case_id, case in jsonio.as_object(data.get("cases")).items():
        _check_keys(jsonio.as_object(case), BaselineCase.__struct_fields__, f"{file}: cases.{case_id}.")


def _check_keys(data: dict[str, Any], known: Iterable[str], location: str) -> None:
    given = {_ALIASES.get(name, name) for name in data}
    for name in sorted(data.keys() - known):
        nearest = next(iter(difflib.get_close_matches(name.lower(), list(known), n=1, cutoff=0.8)), None)
        # Beside the real key, a similar one is somebody's own figure, such as `accuracy_sd`.
        if nearest and _ALIASES.get(nearest, nearest) not in given:
            raise PlayheadError(f"{location}{name}: no such key. Did you mean `{nearest}`? Correct it, or remove it.")


def _from_saved(data: dict[str, Any], file: Path) -> Baseline:
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise PlayheadError(f"{file}: it is in format {data['format']}, from a newer release. Upgrade Playhead.")
    # One by one first, so that a fault is reported with its case's id.
    for case_id, case in jsonio.as_object(data.get("cases")).items():
        files.convert(case, BaselineCase, file, f"cases.{case_id}")
    return files.convert({"format": FORMAT} | data, Baseline, file)


def _from_totals(data: dict[str, Any], file: Path) -> Baseline:
    """A baseline that someone wrote by hand, or that another tool did."""
    figures = {}
    for name, value in data.items():
        if name in _ALIASES:
            files.convert(value, get_type_hints(Totals, include_extras=True)[_ALIASES[name]], file, name)
        figures[_ALIASES.get(name, name)] = value
    version = jsonio.as_text(data.get("version")) or None
    return Baseline(format=FORMAT, version=version, totals=files.convert(figures, Totals, file))


def _compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
