"""The placeholders of conversations whose history the provider keeps, as with `previous_response_id`.

A later call must go on with the same numbering, or `<EMAIL_1>` would be two people. The values are held in memory
only, so after a restart such a conversation is unknown.
"""

from collections.abc import Iterable
from operator import ne
from typing import NamedTuple

from cachetools import LRUCache

from playhead.privacy.placeholders import Entry

_MOST_ENTRIES = 500_000
_ENTRIES_PER_ID = 5


class Scope(NamedTuple):
    """Whose conversations an id may name. No app gets another's values back."""

    upstream: str
    token_name: str | None
    run_id: str | None


class Inherited(NamedTuple):
    """The values that earlier calls numbered: masked from the provider, secret, and masked only in the take."""

    masked: tuple[Entry, ...] = ()
    secrets: tuple[Entry, ...] = ()
    personal: tuple[Entry, ...] = ()

    def extends(self, other: "Inherited") -> bool:
        return all(own[: len(earlier)] == earlier for own, earlier in zip(self, other, strict=True))


class ProviderState:
    """What was numbered under each id that a provider has given out. None stands for an id that is ambiguous."""

    def __init__(self) -> None:
        self._by_id: LRUCache[tuple[Scope, str], Inherited | None] = LRUCache(_MOST_ENTRIES, getsizeof=_size)

    def inherited(self, scope: Scope, ids: Iterable[str]) -> Inherited | None:
        """What a call that cites these ids goes on from. None if that is not known."""
        latest = Inherited()
        for state_id in ids:
            known = self._by_id.get(self._key(scope, state_id))
            if known is None or not (known.extends(latest) or latest.extends(known)):
                return None
            latest = known if known.extends(latest) else latest
        return latest

    def extend(self, scope: Scope, ids: Iterable[str], numbered: Inherited) -> None:
        """Note what a call adds to the conversations that it cites. Another may cite them before it is answered."""
        for state_id in ids:
            self._by_id[self._key(scope, state_id)] = numbered

    def remember(self, scope: Scope, ids: Iterable[str], numbered: Inherited, *, is_replay: bool) -> None:
        """A take gives the same ids to everyone whom it answers, so a replayed id counts only in its own run."""
        for state_id in ids:
            key = (scope, state_id)
            earlier = self._by_id.get(key, Inherited())
            is_ambiguous = is_replay and (earlier is None or any(map(ne, earlier.masked, numbered.masked)))
            self._by_id[key] = None if is_ambiguous else numbered
            if not is_replay:
                self._by_id[scope._replace(run_id=None), state_id] = numbered

    def _key(self, scope: Scope, state_id: str) -> tuple[Scope, str]:
        own = (scope, state_id)
        return own if own in self._by_id else (scope._replace(run_id=None), state_id)


def _size(numbered: Inherited | None) -> int:
    return min(_MOST_ENTRIES, _ENTRIES_PER_ID + sum(map(len, numbered or ())))
