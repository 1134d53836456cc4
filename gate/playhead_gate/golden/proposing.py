"""Proposing a case from a logged call, for someone to correct."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from playhead import jsonio
from playhead.audit.transcript import question_in
from playhead.jsonio import Object
from playhead.privacy.placeholders import placeholders_in
from playhead.wire.model import Message
from playhead_gate.golden.cases import Case
from playhead_gate.prompts import PLACEHOLDER, Version, is_conversation, load_registry
from playhead_gate.run.candidate import scorer_for
from playhead_gate.suite import Suite


@dataclass(frozen=True)
class LoggedCall:
    """What the log has of a call: the messages that the app sent, and the reply that it was meant to get."""

    messages: list[Message]
    reply: str | None = None
    calls: Sequence[Object] = ()
    sources: Sequence[str] = ()


@dataclass(frozen=True)
class ProposedCase:
    """A new case's fields, as text."""

    inputs: dict[str, str]
    expected: dict[str, str]
    # For some fields, the values to pick from.
    choices: dict[str, list[str]] = field(default_factory=dict)
    # What the person should know before saving it.
    notes: list[str] = field(default_factory=list)

    @property
    def fields(self) -> dict[str, str]:
        return self.inputs | self.expected


def propose_case(suite: Suite, call: LoggedCall) -> ProposedCase:
    scorer = scorer_for(suite)
    rows = scorer.open().rows
    cases = scorer.cases(rows) if rows else []
    versions = (
        list(load_registry(suite.settings.path(suite.table.prompts)).versions.values()) if suite.table.prompts else []
    )
    spoken = _without_examples([each for each in call.messages if each.role in ("user", "assistant")], versions)
    names = scorer.input_names(cases)
    inputs, notes = _inputs(suite, names, cases, spoken, versions)
    if placeholders_in(" ".join(inputs.values())):
        notes.append("The log has masked part of the input. Put made-up values in the place of the placeholders.")
    expected = scorer.propose_expected(call.reply, call.calls, call.sources)
    return ProposedCase(dict.fromkeys(names, "") | inputs, expected, scorer.choices(cases), notes)


def _inputs(
    suite: Suite, names: list[str], cases: list[Case], spoken: list[Message], versions: list[Version]
) -> tuple[dict[str, str], list[str]]:
    """The input fields that would make the target say this again, and notes on what they leave out."""
    said = [
        _fields_of(each.text, versions) or {"": question_in([each]).strip()} for each in spoken if each.role == "user"
    ]
    if not said:
        return {}, ["The log holds no question of this call."]
    last = {name: text for name, text in said[-1].items() if name in names}
    if turns := suite.table.turns:
        return last | {turns: jsonio.dumps_text([each.get(turns) or each.get("", "") for each in said])}, []
    holder = next((name for name in names if any(is_conversation(case.input.get(name)) for case in cases)), None)
    takes_messages = len(said) > 1 and len(names) == 1 and versions and all(each.user is None for each in versions)
    if holder or takes_messages:
        messages = [{"role": role, "content": text} for role, text in spoken]
        return {holder or names[0]: jsonio.dumps_text(messages)}, []
    if len(said) == 1 or last:
        notes = ["This suite asks one message, and the call had earlier ones."] if len(said) > 1 else []
        return last or {names[0]: said[0].get("", "")}, notes
    joined = "\n".join(each.get("", "") for each in said)
    return {names[0]: joined}, ["This suite asks one message, so the user's are joined. Reword them as one."]


def _fields_of(text: str, versions: list[Version]) -> dict[str, str] | None:
    """The values that a version's `user` template was filled with to give this text, if one was."""
    for version in versions:
        template = "\n".join(version.user) if isinstance(version.user, list) else version.user or ""
        pieces = PLACEHOLDER.split(template.strip())
        if values := _between(text.strip(), pieces[::2]):
            return dict(zip(pieces[1::2], values, strict=True))
    return None


def _between(text: str, literals: list[str]) -> list[str]:
    """What stands between the literals in the text. Empty unless the text has them all, from its start to its end."""
    if len(literals) < 2 or not (text.startswith(literals[0]) and text.endswith(literals[-1])):
        return []
    rest = text.removeprefix(literals[0]).removesuffix(literals[-1])
    values = []
    for literal in literals[1:-1]:
        if not literal or literal not in rest:
            return []
        value, _, rest = rest.partition(literal)
        values.append(value)
    return [*values, rest]


def _without_examples(spoken: list[Message], versions: list[Version]) -> list[Message]:
    """The messages after those that a version puts in front of every case."""
    for version in sorted(versions, key=lambda each: -len(each.examples)):
        asked = [each.text for each in spoken[: 2 * len(version.examples) : 2]]
        if asked == [example.user for example in version.examples] and len(spoken) > 2 * len(asked):
            return spoken[2 * len(asked) :]
    return spoken
