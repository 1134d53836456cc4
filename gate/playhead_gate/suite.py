"""A suite's settings: the `[suites.NAME]` tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec

from playhead import files, jsonio
from playhead.cassette.cassette import locate
from playhead.errors import PlayheadError, RequestError, suggest
from playhead.settings import Settings
from playhead.settings.tables import ReplyTable, Table, about

DEFAULT_TIMEOUT = 120
TARGET_KEYS = ("prompts", "command", "function", "url", "answers")
_SUPPORT_SCORING = ("judge", "extra_sources", *ReplyTable.__struct_fields__)
_SUPPORT_REVIEW = ("review", "verdicts", "console", "console_calls")
_OWN_KEYS = {
    "fields": ("input", "turns", "expect", "optional"),
    "support": ("knowledge", "answers", *_SUPPORT_REVIEW, *_SUPPORT_SCORING),
}
_LIMITS = (
    "tolerance",
    "max_token_growth",
    "max_output_growth",
    "max_cost_growth",
    "max_latency_growth",
    "max_call_growth",
    "repeat",
    "confirm",
)
_Growth = Annotated[float, msgspec.Meta(ge=0, le=1000)]


class MatcherTable(Table, omit_defaults=True):
    margin: Annotated[float, about("How far a number may be from the expected one.", ge=0, le=1e300)] | None = None
    rubric: Annotated[str, about("Or else what the suite's judge requires of the field.", pattern=r"\S")] | None = None
    scorer: Annotated[str, about("Or else `module:function`, which says what is wrong.", pattern=r"\S")] | None = None


CallMatcherName = Literal["calls", "calls_in_order", "calls_exactly", "never_calls"]
MatcherName = Literal["exact", "one_of", "contains", "pattern", "excludes", "means", CallMatcherName]
Matcher = MatcherName | MatcherTable
CALL_MATCHERS = get_args(CallMatcherName)


def is_judged(matcher: Matcher) -> bool:
    return matcher.rubric is not None if isinstance(matcher, MatcherTable) else matcher == "means"


class JudgeTable(Table, omit_defaults=True):
    upstream: Annotated[str, about("Where a language model that judges is asked.")] = "openai"
    model: Annotated[str | None, about("That model.")] = None
    api: Annotated[str | None, about("Its API, when that is not the upstream's usual one.")] = None
    params: Annotated[dict[str, Any], about("More fields for its requests, such as `temperature`.")] = {}
    nli: Annotated[str | None, about("Or else a local entailment model; needs the `nli` extra.")] = None
    lexical: Annotated[bool, about("With `nli`: weigh that model's scores together with the lexical judge's.")] = False
    function: Annotated[str | None, about("Or else `module:function`, a judge of your own.")] = None


class SuiteTable(ReplyTable, kw_only=True):
    kind: Annotated[Literal["fields", "support"], about("What a case is: expected fields, or a support question.")] = (
        "fields"
    )
    golden: Annotated[str, about("The file of cases.")]
    input: Annotated[str | list[str] | None, about("The input fields; by default all that are not expected.")] = None
    turns: Annotated[str | None, about("A field that lists the user's messages, which are asked in turn.")] = None
    expect: Annotated[
        list[str] | dict[str, Matcher], about("The expected fields, or a matcher for each. Dots nest.")
    ] = []
    optional: Annotated[list[str], about("The expected fields that a case may leave out.")] = []
    baseline: Annotated[str | None, about("The baseline's file; by default `NAME.baseline.json`.")] = None
    contract: Annotated[str | None, about("A contract for the cases' model calls.")] = None
    prompts: Annotated[str | None, about("Target: a prompt registry.")] = None
    command: Annotated[str | None, about("Target: a shell command, started once per case.")] = None
    function: Annotated[str | None, about("Target: `module:function`, called in long-lived workers.")] = None
    url: Annotated[str | None, about("Target: a running app, which gets each case as a POST.")] = None
    answers: Annotated[str | None, about("Target, for support: the column where answers were pasted.")] = None
    upstream: Annotated[str, about("Where a registry's prompts go.")] = "openai"
    api: Annotated[str | None, about("The API that they use, when it is not the upstream's usual one.")] = None
    model: Annotated[str | None, about("Their model, unless the version names its own.")] = None
    json: Annotated[bool | None, about("Whether every reply must be a JSON object; so by default, but for prose.")] = (
        None
    )
    tolerance: Annotated[float, about("How far accuracy may fall below the baseline's.", ge=0, le=1)] = 0.05
    max_token_growth: Annotated[float, about("How much mean input tokens may grow.", ge=0, le=1000)] = 0.5
    max_output_growth: Annotated[_Growth | None, about("How much mean output tokens may grow.")] = None
    max_cost_growth: Annotated[_Growth | None, about("How much the mean cost may grow, at list prices.")] = None
    max_latency_growth: Annotated[_Growth | None, about("How much the mean recorded latency may grow.")] = None
    max_call_growth: Annotated[_Growth | None, about("How much the mean number of model calls may grow.")] = None
    repeat: Annotated[int, about("How often each case is asked. It must be right every time.", ge=1, le=100)] = 1
    confirm: Annotated[
        Annotated[int, msgspec.Meta(ge=0, le=100)] | Literal["auto"],
        about("How often a case that broke is asked again; `auto` asks until a sequential test decides."),
    ] = 0
    concurrency: Annotated[int, about("How many cases run at once.", ge=1, le=256)] = 4
    timeout: Annotated[float, about("Seconds that an app gets for one case.", gt=0, le=86400)] = DEFAULT_TIMEOUT
    knowledge: Annotated[str | None, about("Support: the folder of articles.")] = None
    judge: Annotated[
        Literal["lexical", "lexical+nli", "nli"] | JudgeTable,
        about("Who judges a support answer, `means` and a `rubric`."),
    ] = "lexical"
    extra_sources: Annotated[bool, about("Support: allow citing articles besides the expected ones.")] = False
    review: Annotated[
        Literal["doubts", "changed"] | None,
        about("Support: wait for a person's verdict on the judge's doubts, or also on every answer that is new."),
    ] = None
    verdicts: Annotated[str | None, about("Support: the file of those verdicts; by default `NAME.verdicts.jsonl`.")] = (
        None
    )
    console: Annotated[bool, about("Support: reviewers may run this suite from the console.")] = False
    console_calls: Annotated[int, about("Support: the most live calls that such a run may make.", ge=0)] = 500


@dataclass(frozen=True)
class Suite:
    """A suite's name and table, with the project's settings."""

    name: str
    table: SuiteTable
    settings: Settings

    @property
    def location(self) -> str:
        return f"{self.settings.file}: suites.{self.name}"

    @property
    def golden_file(self) -> Path:
        return self.settings.path(self.table.golden)

    @property
    def baseline_file(self) -> Path:
        return self.settings.path(self.table.baseline or _default_baseline(self.name))

    @property
    def verdicts_file(self) -> Path:
        return self.settings.path(self.table.verdicts or f"{self.name}.verdicts.jsonl")

    @property
    def matchers(self) -> dict[str, Matcher]:
        expect = self.table.expect
        return expect if isinstance(expect, dict) else dict.fromkeys(expect, "exact")

    @property
    def call_fields(self) -> list[str]:
        """The expected fields that list tool calls."""
        return [name for name, matcher in self.matchers.items() if matcher in CALL_MATCHERS]

    @property
    def has_judged_fields(self) -> bool:
        return any(map(is_judged, self.matchers.values()))

    @property
    def is_support(self) -> bool:
        return self.table.kind == "support"

    @property
    def wants_json(self) -> bool:
        is_prose = self.table.citation or self.table.handoff_phrase or self.table.answers
        expects_only_calls = bool(self.matchers) and len(self.call_fields) == len(self.matchers)
        return not (is_prose or expects_only_calls) if self.table.json is None else self.table.json

    def scoring(self) -> dict[str, Any]:
        """Everything that decides a score. A baseline keeps it, so that nobody loosens it unnoticed."""
        own: dict[str, Any] = {"expect": dict(sorted(self.matchers.items()))}
        if self.table.optional:
            own["optional"] = sorted(set(self.table.optional))
        if self.has_judged_fields:
            own["judge"] = self.table.judge
        if self.is_support:
            own = {name: getattr(self.table, name) for name in _SUPPORT_SCORING}
        if self.table.answers:
            own["pasted"] = True
        if self.table.review:
            own["review"] = self.table.review
        limits = {name: value for name in _LIMITS if (value := getattr(self.table, name)) is not None}
        contract = {"contract": self.table.contract} if self.table.contract else {}
        scoring: dict[str, Any] = msgspec.to_builtins(own | {"json": self.wants_json} | contract | limits)
        return scoring


def baseline_file(settings: Settings, name: str) -> Path:
    """A suite's baseline file, even if its table cannot be loaded."""
    return settings.path(jsonio.as_text(jsonio.dig(settings.suites[name], "baseline")) or _default_baseline(name))


def _default_baseline(name: str) -> str:
    return f"{name}.baseline.json"


def support_suite_names(settings: Settings) -> list[str]:
    return [name for name, table in settings.suites.items() if jsonio.dig(table, "kind") == "support"]


def load_suites(settings: Settings, names: tuple[str, ...] = ()) -> list[Suite]:
    """The named suites, or all of them."""
    for name in names:
        if name not in settings.suites:
            raise PlayheadError(f"{settings.file}: no suite is named `{name}`. {suggest(name, settings.suites)}")
    if not settings.suites:
        raise PlayheadError(
            f"{settings.file}: there is no suite. Add a [suites.NAME] table; `playhead init` writes one."
        )
    return [load_suite(settings, name) for name in dict.fromkeys(names or settings.suites)]


def load_suite(settings: Settings, name: str) -> Suite:
    data = settings.suites[name]
    key = f"suites.{name}"
    if isinstance(expect := jsonio.dig(data, "expect"), dict):
        data = data | {"expect": dict(_matchers(expect, settings.file, f"{key}.expect"))}
    table = files.convert(data, SuiteTable, settings.file, key)
    if table.turns and table.input:
        inputs = [table.input] if isinstance(table.input, str) else table.input
        table = msgspec.structs.replace(table, input=list(dict.fromkeys([*inputs, table.turns])))
    suite = Suite(name, table, settings)
    if sum(getattr(table, key) is not None for key in TARGET_KEYS) != 1:
        raise PlayheadError(f"{suite.location}: a suite tests one thing. Set exactly one of: {', '.join(TARGET_KEYS)}.")
    other = "fields" if suite.is_support else "support"
    shared = ["judge"] if suite.has_judged_fields else []
    if misplaced := next((name for name in _OWN_KEYS[other] if name in data and name not in shared), None):
        raise PlayheadError(f'{suite.location}: `{misplaced}` is for kind = "{other}". Remove it, or set that kind.')
    if not table.expect and not suite.is_support:
        raise PlayheadError(f'{suite.location}: nothing is expected, so nothing could fail. Add expect = ["a_field"].')
    for field in table.optional:
        if field not in suite.matchers:
            raise PlayheadError(
                f"{suite.location}.optional: `{field}` is not expected. {suggest(field, suite.matchers)}"
            )
    for field, value, known in (
        ("contract", table.contract, settings.contracts),
        ("upstream", table.upstream, settings.upstream_by_name),
    ):
        if value is not None and value not in known:
            raise PlayheadError(f"{suite.location}.{field}: no {field} is named `{value}`. {suggest(value, known)}")
    _check_files(suite)
    return suite


def _matchers(table: dict[str, Any], file: Path, key: str, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each field's path and matcher. TOML reads `a.b = "exact"` as a table in a table, which here is a path."""
    for name, rule in table.items():
        if _is_path(rule):
            yield from _matchers(rule, file, key, f"{prefix}{name}.")
            continue
        shape: Any = MatcherTable if isinstance(rule, dict) else MatcherName
        files.convert(rule, shape, file, f"{key}.{prefix}{name}")
        if isinstance(rule, dict) and len(rule) != 1:
            cure = f"Set exactly one of: {', '.join(MatcherTable.__struct_fields__)}."
            raise PlayheadError(f"{file}: {key}.{prefix}{name}: a field has one matcher. {cure}")
        yield prefix + name, rule


def _is_path(rule: Any) -> bool:
    """Whether a table holds the matchers of nested fields, one of which may itself be named `rubric` or `scorer`."""
    if not (rule and isinstance(rule, dict) and all(isinstance(inner, str | dict) for inner in rule.values())):
        return False
    texts = [rule[name] for name in ("rubric", "scorer") if isinstance(rule.get(name), str)]
    return all(text in get_args(MatcherName) for text in texts)


def _check_files(suite: Suite) -> None:
    settings = suite.settings
    try:
        locate(settings.fixed_path(settings.cassettes), suite.name)
    except RequestError as error:
        raise PlayheadError(
            f"{suite.location}: a suite records into the cassette of its own name, and {error}"
        ) from None
    for other in settings.suites:
        if other != suite.name and baseline_file(settings, other).resolve() == suite.baseline_file.resolve():
            raise PlayheadError(f"{suite.location}.baseline: `{other}` has the same file. Give each suite its own.")
