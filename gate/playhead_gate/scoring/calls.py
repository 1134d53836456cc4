"""Matchers on the tool calls that an app received."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from playhead.audit.exchange import CalledTool
from playhead.errors import PlayheadError, suggest
from playhead.jsonio import Json, Object
from playhead_gate.golden.cases import Case
from playhead_gate.run.results import SuiteResult
from playhead_gate.scoring.check import RIGHT, CheckResult, Observed, wrong
from playhead_gate.scoring.matchers import as_list, is_subset

_FORM = """Write a list of tools' names, or of a name with its arguments: ["search", {"book": {"city": "Oslo"}}]."""


class ExpectedCall(NamedTuple):
    """A tool's name, and those of its arguments that matter."""

    name: str
    arguments: Object

    def matches(self, call: CalledTool) -> bool:
        return call["name"] == self.name and (not self.arguments or is_subset(self.arguments, call["arguments"]))


def expected_calls(value: Json, location: str) -> list[ExpectedCall]:
    """The calls that a case's field lists. Raises `PlayheadError` if it is no such list."""
    calls = []
    for number, item in enumerate(as_list(value), 1):
        named = {item: {}} if isinstance(item, str) else item
        if not (isinstance(named, dict) and len(named) == 1):
            raise PlayheadError(f"{location}: item {number} is not a call. {_FORM}")
        ((name, arguments),) = named.items()
        # A bracket in a name is JSON with a slip in it.
        if not name.strip() or set(name) & set("[]{}") or not isinstance(arguments, dict):
            raise PlayheadError(f"{location}: item {number} is not a call. {_FORM}")
        calls.append(ExpectedCall(name, arguments))
    return calls


async def check_calls(field: str, matcher: str, case: Case, observed: Observed) -> CheckResult:
    """Whether the calls are as the case's field says."""
    expected = expected_calls(case.expected[field], case.location)
    calls = observed.calls
    is_about_absence = matcher == "never_calls" or not expected
    if is_about_absence and not any(exchange.api and exchange.reached_app for exchange in observed.exchanges):
        problem = f"No model call came through the proxy, so `{field}` cannot be checked."
        return CheckResult("undecided", "no_model_call", f"{problem} Have the app use the base URL that it is given.")
    if matcher == "never_calls":
        made = [each.name for each in expected if any(map(each.matches, calls))]
        return wrong("forbidden_call", f"{_names(made)} must not be called.") if made else RIGHT
    paired = _pair(expected, calls)
    if len(paired) < len(expected):
        return _lacking(expected, calls, paired)
    if matcher == "calls_exactly" and len(calls) > len(expected):
        extra = [call["name"] for index, call in enumerate(calls) if index not in paired]
        return wrong("extra_call", f"Called besides what is expected: {_names(extra)}.")
    if matcher != "calls" and not _is_in_order(expected, calls):
        return wrong("wrong_order", "The expected calls were made in another order.")
    return RIGHT


def report_unoffered_tools(result: SuiteResult) -> None:
    """Keep a suite from passing if a case names a tool that none of the suite's requests offers.

    It takes the whole suite to tell, because an app may offer each case only some of its tools.
    """
    exchanges = [exchange for exchange in result.exchanges if exchange.api]
    if not exchanges or any(exchange.offered_tools is None for exchange in exchanges):
        return
    offered = {name for exchange in exchanges for name in exchange.offered_tools or ()}
    problems: dict[str, str] = {}
    for each in result.cases:
        case = each.case
        if each.is_undecided:
            continue
        fields = [field for field in result.suite.call_fields if field in case.expected]
        names = [call.name for field in fields for call in expected_calls(case.expected[field], case.location)]
        for name in (name for name in names if name not in offered):
            problem = f"no request offers a tool named `{name}`. {suggest(name, offered)}"
            problems.setdefault(name, f"{case.location}: {problem}")
            for trial in each.trials:
                if not trial.why:
                    trial.mark_undecided("tool_not_offered", problem)
    result.undecided += problems.values()


def _pair(expected: Sequence[ExpectedCall], calls: Sequence[CalledTool]) -> dict[int, int]:
    """A largest pairing of calls with expected calls, as the index of the expected one for each call's index.

    Taking the first call that fits would not do: a bare `book` could take the only call that `book` with a city fits.
    """
    fitting = [[index for index, call in enumerate(calls) if each.matches(call)] for each in expected]
    paired: dict[int, int] = {}
    for start in range(len(expected)):
        # Search for a free call. Each entry has the re-pairings that would leave its expected call without one.
        queue: deque[tuple[int, dict[int, int]]] = deque([(start, {})])
        seen: set[int] = set()
        while queue:
            seeker, moves = queue.popleft()
            free = next((index for index in fitting[seeker] if index not in paired), None)
            if free is not None:
                paired |= moves | {free: seeker}
                break
            queue.extend((paired[index], moves | {index: seeker}) for index in fitting[seeker] if index not in seen)
            seen.update(fitting[seeker])
    return paired


def _lacking(expected: Sequence[ExpectedCall], calls: Sequence[CalledTool], paired: dict[int, int]) -> CheckResult:
    """What is wrong with the first expected call that no call was paired with."""
    name, arguments = next(each for index, each in enumerate(expected) if index not in paired.values())
    spare = [call for index, call in enumerate(calls) if call["name"] == name and index not in paired]
    if not spare:
        was_called = any(call["name"] == name for call in calls)
        return wrong("missing_call", f"`{name}` was {'called too few times' if was_called else 'not called'}.")
    differing = (
        [key for key, value in arguments.items() if not is_subset({key: value}, call["arguments"])] for call in spare
    )
    return wrong("wrong_arguments", f"`{name}` was called without the expected {_names(min(differing, key=len))}.")


def _is_in_order(expected: Sequence[ExpectedCall], calls: Sequence[CalledTool]) -> bool:
    remaining = iter(calls)
    return all(any(map(each.matches, remaining)) for each in expected)


def _names(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in dict.fromkeys(names))
