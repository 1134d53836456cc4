"""A named contract, built from its settings."""

import hashlib
import re
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from msgspec import UNSET, to_builtins
from msgspec.structs import astuple

from playhead import jsonio
from playhead.contract.answers import AgentAnswer, AnswerReader
from playhead.contract.parsing import parse
from playhead.contract.rules import Rule, RuleLoader
from playhead.contract.shape import Shape, shape_of
from playhead.contract.verdict import Checked, Reason, describe, refused
from playhead.errors import PlayheadError, RequestError, suggest
from playhead.patterns import Pattern
from playhead.settings import Settings
from playhead.settings.tables import ContractTable
from playhead.wire.model import Prompt

_NEED_THE_WHOLE_TEXT = ("allow", "schema", "model", "check", "one_of", "pattern", "min_chars", "shadow")
_LONGEST_KEY = 200
_PYDANTIC_AI_OUTPUT = re.compile(r"final_result(?:_\w+)?")
_STRING_RULE = re.compile(r'"(?:pattern|format|maxLength|minLength|not)":')


class Contract:
    def __init__(self, name: str, table: ContractTable, location: str, folder: Path = Path()) -> None:
        self.name = name
        self.table = table
        loader = RuleLoader(folder, table.check_timeout)
        self.shape = shape_of(table, location, loader, extract=table.extract)
        is_text_rule = table.check is not None and self.shape is None
        self._text_rule = loader.check(table.check or "", f"{location}.check") if is_text_rule else None
        self._pattern = None if table.pattern is None else Pattern(table.pattern, f"{location}.pattern")
        # None allows any tool; a tool that maps to None takes any arguments.
        self.tools: dict[str, Shape | None] | None = None if table.tools is None else dict.fromkeys(table.tools)
        if isinstance(table.tools, dict):
            self.tools = {
                tool: shape_of(shape, f"{location}.tools.{tool}", loader) for tool, shape in table.tools.items()
            }
        self.on_refusal = table.on_refusal or ("error" if table.fallback is UNSET else "fallback")
        self._answers = AnswerReader(table, location)
        self._check_consistency(location)
        self._check_flow(location)
        self.fallback = self._checked_fallback(location)

    @property
    def acts(self) -> bool:
        """Whether the contract may change or withhold a reply. A `log` contract only watches."""
        return self.on_refusal != "log"

    @cached_property
    def definition(self) -> str:
        """The contract as JSON, with only the keys that are set. `code` has the source of its own rules."""
        usual = to_builtins(ContractTable())
        keys = {name: value for name, value in to_builtins(self.table).items() if value != usual.get(name)}
        code = {rule.name: rule.source for rule in self._rules}
        return jsonio.dumps_text(keys | {"code": code} if code else keys)

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(jsonio.encode(f"{self.name}\n{self.definition}")).hexdigest()[:12]

    @property
    def flows(self) -> bool:
        return self.table.stream == "flow"

    @property
    def has_rules(self) -> bool:
        """Whether a check may run the user's own code, and so may block."""
        return bool(self._rules)

    @cached_property
    def _rules(self) -> list[Rule]:
        shapes = filter(None, [self.shape, *(self.tools or {}).values()])
        rules = [rule for shape in shapes for rule in shape.rules]
        return [*rules, self._text_rule] if self._text_rule else rules

    def answer_tools(self, prompt: Prompt) -> list[str]:
        """The request's tools whose arguments are the reply itself: structured output in the form of a call."""
        fallback = self.table.fallback
        if not (self.shape or self._text_rule or isinstance(fallback, dict)):
            return []
        fields = self.shape.field_names() if self.shape else set(jsonio.as_object(fallback))
        offered = prompt.tools or {}
        return [name for name in offered if self._is_answer_tool(name, prompt, fields)]

    def _is_answer_tool(self, name: str, prompt: Prompt, fields: set[str]) -> bool:
        if self.tools and self.tools.get(name):
            return False
        if _PYDANTIC_AI_OUTPUT.fullmatch(name):
            return True
        is_allowed = self.tools is None or name in self.tools
        if name not in prompt.forced_tools or not is_allowed:
            return False
        # An agent may be forced to call an ordinary tool too. Its parameters tell the two apart.
        parameters = set(jsonio.as_object(jsonio.dig(prompt.tools, name, "properties")))
        if prompt.wants_json:
            # Instructor asks the Responses API for one schema in both ways at once.
            return bool(parameters) and parameters == set(jsonio.as_object(jsonio.dig(prompt.schema, "properties")))
        if len(prompt.tools or {}) > 1:
            return bool(fields) and parameters == fields
        return not (fields and parameters and fields.isdisjoint(parameters))

    def check(self, text: str) -> Checked:
        """Check one reply's text. A check that crashes is `check_failed`, never a pass."""
        try:
            return self._check(text)
        except Exception:
            return refused("check_failed")

    def agent_answer(self, written: str) -> AgentAnswer:
        """A reply's answer, sources and hand-off, whether or not it passes."""
        parsed = self.shape.parse(written) if self.shape else parse(written)
        return self._answers.read(written, parsed.value)

    def is_too_long(self, length: int) -> bool:
        return self.table.max_chars is not None and length > self.table.max_chars

    def is_for(self, app: str) -> bool:
        """Whether the contract's `match` table names this app."""
        return self.table.match is not None and self.table.match.app == app

    def may_depend_on_secret(self, reasons: tuple[Reason, ...], text: str | None) -> bool:
        """Whether the verdict on a text might differ if a secret stood in place of its placeholder."""
        codes = {reason.code for reason in reasons}
        if self.has_rules and codes <= {"rule", "check_failed"}:
            return True
        if codes:
            return bool(codes & {"not_allowed", "schema", "too_long", "tool_arguments", "rule"})
        rules = jsonio.dumps_text(to_builtins([self.table.schema, self.table.tools]))
        reads_characters = self._pattern is not None or _STRING_RULE.search(rules) is not None
        return reads_characters or self.is_too_long(len(text or "") + _LONGEST_KEY)

    def matches(self, prompt: Prompt, app: str | None) -> bool:
        """Whether the contract's `match` table selects a request."""
        match = self.table.match
        schema_names = [prompt.schema_name, jsonio.dig(prompt.schema, "title")]
        if len(prompt.tools or {}) == 1:
            schema_names += prompt.forced_tools
        return match is not None and all(
            (
                match.system is None or _in_one_line(match.system) in _in_one_line(prompt.system),
                match.model is None or fnmatchcase(prompt.model or "", match.model),
                match.app is None or match.app == app,
                match.schema is None or match.schema in schema_names,
            )
        )

    def _check(self, text: str) -> Checked:
        if self.is_too_long(len(text)):
            return refused("too_long")
        if not (bare := text.strip()):
            return refused("empty")
        if len(bare) < self.table.min_chars:
            return refused("not_allowed", "min_chars")
        if self.shape:
            return self.shape.check(text)
        if self.table.one_of is not None and bare not in self.table.one_of:
            return refused("not_allowed", "one_of")
        if self._pattern and not self._pattern.matches_all_of(bare):
            return refused("not_allowed", "pattern")
        # The app gets exactly the text that was compared.
        exact = bare if self.table.one_of or self._pattern else text
        checked = Checked((), exact, exact)
        return self._text_rule.apply(checked) if self._text_rule else checked

    def _checked_fallback(self, location: str) -> str:
        fallback = self.table.fallback
        if fallback is UNSET:
            if self.table.shadow:
                raise PlayheadError(f"{location}: in shadow mode the app always gets the fallback. Add `fallback`.")
            if self.on_refusal == "fallback":
                raise PlayheadError(f'{location}: on_refusal is "fallback" but there is none. Add `fallback`.')
            return ""
        text = jsonio.to_text(fallback)
        checked = self.check(text)
        if checked.reasons or checked.text != text:
            why = describe(checked.reasons) or "it holds more than the contract declares"
            why += f" ({checked.complaint})" if checked.complaint else ""
            raise PlayheadError(f"{location}.fallback: the fallback breaks its own contract: {why}. Correct it.")
        return text

    def _check_flow(self, location: str) -> None:
        needs_text = [name for name in _NEED_THE_WHOLE_TEXT if getattr(self.table, name) not in (None, 0)]
        if self.flows and needs_text:
            problem = f"`{needs_text[0]}` needs the whole text before any of it goes out"
            raise PlayheadError(f'{location}: {problem}. Remove it, or stream = "flow".')

    def _check_consistency(self, location: str) -> None:
        table = self.table
        if self.shape and (table.one_of is not None or table.pattern is not None):
            raise PlayheadError(
                f"{location}: `one_of` and `pattern` are for plain text. Remove them, or `allow` and `schema`."
            )
        if table.one_of is not None and not (table.one_of and all(each == each.strip() != "" for each in table.one_of)):
            cure = "List some, none blank or with spaces around it."
            raise PlayheadError(f"{location}.one_of: it must hold replies that could pass. {cure}")
        if self.is_too_long(table.min_chars):
            raise PlayheadError(f"{location}: `min_chars` is above `max_chars`, so nothing could pass. Correct one.")
        if table.extract and not self.shape:
            raise PlayheadError(f"{location}: `extract` needs to know what JSON to expect. Add `allow` or `schema`.")
        if table.shadow and not self.acts:
            raise PlayheadError(f'{location}: on_refusal = "log" would let answers out of the shadow. Remove it.')
        if table.retries and not self.acts:
            raise PlayheadError(f'{location}: a contract with on_refusal = "log" never asks again. Remove `retries`.')
        if table.match and not any(value and value.strip() for value in astuple(table.match)):
            raise PlayheadError(f'{location}.match: it is empty. To match every request, write {{ model = "*" }}.')


class Contracts:
    """Every contract in the settings. Building it refuses any that could not work."""

    def __init__(self, settings: Settings) -> None:
        self._by_name = {
            name: Contract(name, table, f"{settings.file}: contracts.{name}", settings.folder)
            for name, table in settings.contracts.items()
        }
        self._by_token = {name: self._by_name[app.contract] for name, app in settings.apps.items() if app.contract}

    def named(self, name: str) -> Contract:
        if name not in self._by_name:
            raise RequestError(
                400, "unknown_contract", f"No contract is named `{name}`. {suggest(name, self._by_name)}"
            )
        return self._by_name[name]

    def pick(self, prompt: Prompt, app: str | None, name: str | None, token_name: str | None = None) -> Contract | None:
        """The contract for a request. One that matches beats the one that the caller names, so none escapes it.

        The contract in a token's `[apps]` table beats all others, and a label lifts none that is matched to the token.
        """
        if token_name in self._by_token:
            return self._by_token[token_name]
        if token_name and any(
            each.is_for(token_name) and each.matches(prompt, token_name) for each in self._by_name.values()
        ):
            app = token_name
        named = self.named(name) if name else None
        matching = [contract for contract in self._by_name.values() if contract.matches(prompt, app)]
        candidates = [*matching, named] if named else matching
        return next((contract for contract in candidates if contract.acts), candidates[0] if candidates else None)


def _in_one_line(text: str) -> str:
    """The text in lower case with single spaces. Punctuation stays, as a prompt may be known by it."""
    return " ".join(text.casefold().split())
