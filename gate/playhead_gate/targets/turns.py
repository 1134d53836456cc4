"""Asking a target a case that is a conversation, one turn after another."""

from contextlib import suppress
from dataclasses import replace

from playhead import jsonio
from playhead.audit.exchange import Exchange
from playhead.errors import PlayheadError
from playhead.jsonio import Object
from playhead.pipeline.runs import Run
from playhead_gate.golden.cases import Case
from playhead_gate.targets import Output, Target


async def converse(target: Target, case: Case, run: Run, field: str | None) -> Output:
    """The target's last output. `field` lists the user's messages; without one, the case is asked as it is."""
    if field is None:
        return await target.ask(case, run)
    turns = user_turns(case, field)
    history: list[Object] = []
    for number, text in enumerate(turns, start=1):
        history.append({"role": "user", "content": text})
        earlier_calls = len(run.exchanges)
        output = await target.ask(with_history(case, field, history), run)
        if output.failure:
            return replace(output, detail=f"turn {number} of {len(turns)}: {output.detail}")
        # The case is undecided by now, and further turns would be paid for in vain.
        if run.misses or run.failures or run.unanswered:
            break
        reply = output.text.strip() or _calls_as_text(run.exchanges[earlier_calls:])
        history.append({"role": "assistant", "content": reply})
    return output


def user_turns(case: Case, field: str) -> list[str]:
    """What the user says in each turn. A cell holds a JSON list, or texts with `|` between them."""
    if field != "messages" and "messages" in case.input:
        raise PlayheadError(f"{case.location}: the target gets the conversation as `messages`. Rename that field.")
    turns = case.input.get(field)
    if isinstance(turns, str) and turns.startswith("["):
        with suppress(ValueError):
            turns = jsonio.strict_loads(turns)
    elif isinstance(turns, str):
        turns = [turn.strip() for turn in turns.split("|")] if case.row.is_text else [turns]
    if not (isinstance(turns, list) and turns and all(jsonio.as_text(turn).strip() for turn in turns)):
        problem = f"`{field}` does not list the user's messages"
        raise PlayheadError(f'{case.location}: {problem}. Write them as texts: ["Hello", "To Oslo, please"].')
    return turns


def with_history(case: Case, field: str, history: list[Object]) -> Case:
    """The case as a target gets it in one turn."""
    others = {name: value for name, value in case.input.items() if name != field}
    return replace(case, input=others | {"messages": list(history)})


def _calls_as_text(exchanges: list[Exchange]) -> str:
    """What stands in the history for a reply that only calls tools, since providers refuse an empty message."""
    calls = exchanges[-1].calls if exchanges else []
    return "\n".join(f"[calls {call['name']} {jsonio.to_text(call['arguments'])}]" for call in calls)
