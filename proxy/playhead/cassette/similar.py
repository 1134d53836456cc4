"""Takes that may answer a request although their key is not its key.

Such a take differs only in volatile values and placeholders, which must repeat in the same pattern. Or else it is
from the first release or another recorder, and matches the request as that release would have stored it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from playhead.cassette.key import Keyer
from playhead.cassette.take import StoredRequest, Take, TakeId
from playhead.cassette.vcrpy.matching import ForeignRequests
from playhead.cassette.volatile import repeats_of


class _Known(NamedTuple):
    order: tuple[int, str, int]
    take_id: TakeId
    sample: int
    values: tuple[str, ...]
    # It does not say when it was recorded, so it may hold `REDACTED`.
    is_old: bool
    case: str | None
    foreign: Take | None


class Similar(NamedTuple):
    """A take, and today's value for each of its own that differs."""

    take_id: TakeId
    changes: dict[str, str]
    # It matched only with the request's secrets left out.
    ignores_secrets: bool
    case: str | None
    foreign: Take | None


class SimilarTakes:
    """A cassette's takes by their loose keys."""

    def __init__(self, keyer: Keyer) -> None:
        self._keyer = keyer
        self._own: defaultdict[str, dict[TakeId, _Known]] = defaultdict(dict)
        self._foreign: ForeignRequests[_Known] = ForeignRequests(keyer)
        self._has_old_takes = False

    def add(self, take: Take) -> None:
        is_old = take.recorded_at is None
        if not (is_old or take.is_foreign or self._keyer.may_be_loose(take.request)):
            return
        loose = self._keyer.loose_key(take.request)
        order = (take.order, take.recorded_at or "", take.place)
        known = _Known(order, take.id, take.sample, loose.values, is_old, take.case, take if take.is_foreign else None)
        self._has_old_takes |= is_old
        if take.is_foreign:
            self._foreign.add(loose.template, known)
        elif loose.values or is_old:
            self._own[loose.digest][take.id] = known

    def find(self, request: StoredRequest, old_forms: Callable[[], list[StoredRequest]], sample: int) -> list[Similar]:
        """The takes that are like the request, those with the fewest changes first, and then as they were recorded."""
        if not (self._own or self._has_old_takes):
            return []
        found = list(self._like(request, sample, is_old_form=False))
        for form in old_forms() if self._has_old_takes else ():
            if (form.path, form.query, form.body) != (request.path, request.query, request.body):
                found += self._like(form, sample, is_old_form=True)
        return sorted(found, key=lambda similar: (similar.ignores_secrets, len(similar.changes)))

    def _like(self, request: StoredRequest, sample: int, *, is_old_form: bool) -> Iterator[Similar]:
        loose = self._keyer.loose_key(request)
        own = sorted(self._own.get(loose.digest, {}).values(), key=lambda known: known.order)
        candidates = own + self._foreign.matching(loose.template)
        repeats = repeats_of(loose.values) if candidates else []
        for known in candidates:
            if known.sample == sample and (known.is_old or not is_old_form) and repeats_of(known.values) == repeats:
                changes = {old: new for old, new in zip(known.values, loose.values, strict=True) if old != new}
                yield Similar(known.take_id, changes, is_old_form, known.case, known.foreign)
