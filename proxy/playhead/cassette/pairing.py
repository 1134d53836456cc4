"""Which take of an old recording each take of a new one stands for."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from typing import NamedTuple

from playhead import jsonio
from playhead.cassette.comparable import ComparableTake
from playhead.cassette.index import likeness, words_of

_LEAST_LIKENESS = 0.5
# Each take is set against this many of those nearest to it in order, so that the work is not quadratic.
_MOST_CANDIDATES = 100

_Signature = Callable[[ComparableTake], Hashable]


class Pair(NamedTuple):
    """An added take has no `old`, and a removed one no `new`."""

    old: ComparableTake | None
    new: ComparableTake | None
    # The old take is in the new recording too, as it is after recording without pruning.
    is_old_kept: bool = False


def pair_takes(old: list[ComparableTake], new: list[ComparableTake]) -> list[Pair]:
    """The pairs in the new recording's order, and then the removed takes."""
    partners: dict[ComparableTake, ComparableTake] = {}
    _pair_equal(old, new, _exact_request, partners)
    kept = sorted(partners.values(), key=lambda each: each.take.recorded_at or "", reverse=True)
    for signature in (_request, _questions_and_results, _questions_and_step):
        _pair_equal(_unpaired(old, partners), new, signature, partners)
    _pair_alike(_unpaired(old, partners), [each for each in new if each not in partners], partners)

    # Likeness is not enough here: a new test is like an old one, and replaces nothing.
    beside: dict[ComparableTake, ComparableTake] = {}
    added = [each for each in new if each not in partners]
    for signature in (_questions_and_results, _questions_and_step):
        _pair_equal(_unpaired(kept, beside), added, signature, beside)
    pairs = [Pair(partners.get(each) or beside.get(each), each, each in beside) for each in new]
    return pairs + [Pair(each, None) for each in _unpaired(old, partners)]


def _unpaired(old: list[ComparableTake], partners: dict[ComparableTake, ComparableTake]) -> list[ComparableTake]:
    paired = set(partners.values())
    return [each for each in old if each not in paired]


def _pair_equal(
    old: list[ComparableTake],
    new: list[ComparableTake],
    signature: _Signature,
    partners: dict[ComparableTake, ComparableTake],
) -> None:
    waiting: defaultdict[Hashable, deque[ComparableTake]] = defaultdict(deque)
    for each in old:
        waiting[signature(each)].append(each)
    for each in new:
        if each not in partners and (equal := waiting[signature(each)]):
            partners[each] = equal.popleft()


def _pair_alike(
    old: list[ComparableTake], new: list[ComparableTake], partners: dict[ComparableTake, ComparableTake]
) -> None:
    """The likest first. Takes share their instructions and their history, so the newest turn is weighed apart too."""
    words = {each: words_of(jsonio.dumps([each.fields, [turn.value for turn in each.turns]])) for each in old + new}
    newest = {each: words_of(jsonio.dumps([each.route, [turn.value for turn in each.turns[-1:]]])) for each in words}
    candidates = []
    for position, after in enumerate(new):
        all_words = set(words[after])
        newest_words = set(newest[after])
        start = max(0, min(position - _MOST_CANDIDATES // 2, len(old) - _MOST_CANDIDATES))
        for before in old[start : start + _MOST_CANDIDATES]:
            if (whole := likeness(all_words, words[before])) >= _LEAST_LIKENESS:
                score = whole + likeness(newest_words, newest[before])
                candidates.append(((-score, abs(before.number - after.number)), before, after))
    paired = set()
    for _, before, after in sorted(candidates, key=lambda candidate: candidate[0]):
        if before not in paired and after not in partners:
            partners[after] = before
            paired.add(before)


def _exact_request(each: ComparableTake) -> Hashable:
    return each.digest


def _request(each: ComparableTake) -> Hashable:
    return jsonio.dumps(each.fields), *(turn.parts for turn in each.turns)


def _questions_and_results(each: ComparableTake) -> Hashable:
    asked = [turn.parts for turn in each.turns if turn.speaker in ("user", "tool")]
    return (each.route, *asked) if asked else each


def _questions_and_step(each: ComparableTake) -> Hashable:
    asked = [turn.parts for turn in each.turns if turn.speaker == "user"]
    return (each.route, sum(turn.speaker == "tool" for turn in each.turns), *asked) if asked else each
