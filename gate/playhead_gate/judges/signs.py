"""How the judges that run locally weigh what they notice in an answer.

A *rule* looks for one thing, and yields a *sign* wherever it sees it. Each rule counts once, with its strongest sign.
The weights add up: `CLEAR` in all is a doubt, and `SURE` in all is a fault.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from playhead_gate.judges import NO_FAULT, JudgeVerdict

# Many good answers show a faint sign, and hardly any a sure one. A rule's weight goes by how much more often bad
# answers show it than good ones, in `tests/gate/judges/support_answers/tuned`.
FAINT = 1
WEAK = 2
CLEAR = 3
STRONG = 5
SURE = 10
# A wrong figure, or a yes for a no. Nothing that speaks for the answer outweighs it.
CERTAIN = 20


@dataclass(frozen=True)
class Sign:
    """Something that speaks against an answer or, with a negative weight, for it."""

    weight: int
    quote: str
    reason: str


def strongest_of_each(*rules: Iterable[Sign]) -> list[Sign]:
    """The strongest sign of each rule that found any."""
    return [_strongest(signs) for signs in map(list, rules) if signs]


def verdict_of(signs: Sequence[Sign]) -> JudgeVerdict:
    """The verdict that the signs add up to, with the quote and the reason of the strongest."""
    total = sum(sign.weight for sign in signs)
    if total < CLEAR:
        return NO_FAULT
    strongest = _strongest(signs)
    return JudgeVerdict(True, total >= SURE, strongest.quote, strongest.reason)


def _strongest(signs: Iterable[Sign]) -> Sign:
    return max(signs, key=attrgetter("weight"))
