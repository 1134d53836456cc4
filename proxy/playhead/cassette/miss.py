"""The message for a request that a cassette does not hold."""

import difflib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from playhead.cassette.cassette import Cassette
from playhead.cassette.difference import describe_changes, describe_fully
from playhead.cassette.index import file_name, readable_takes
from playhead.cassette.key import Key, Keyer, meaning_headers
from playhead.cassette.redaction import Redaction
from playhead.cassette.similar import SimilarTakes
from playhead.cassette.take import Slot, StoredRequest, Take
from playhead.cassette.vcrpy.matching import comparable
from playhead.cassette.volatile import KINDS
from playhead.files import display_path
from playhead.jsonio import Json, Object
from playhead.privacy.masking import Hide
from playhead.settings.tables import MatchTable


class Miss(NamedTuple):
    """The take that is nearest to a request, and the sentences that say why it was not played."""

    nearest: Path | None
    differences: tuple[str, ...]
    # The value of `[match] volatile` under which it would have been.
    volatile: tuple[str, ...] = ()
    # Each changed passage of the body, if `differences` leaves any out.
    every_change: tuple[str, ...] = ()

    @property
    def lines(self) -> tuple[str, ...]:
        return (f"Nearest take: {display_path(self.nearest)}", *self.differences) if self.nearest else self.differences


def explain_miss(
    cassette: Cassette,
    request: StoredRequest,
    key: Key,
    slot: Slot,
    hide: Hide,
    may_see: Callable[[str | None], bool],
    is_case_input: Callable[[str], bool],
) -> Miss:
    """Why the slot is empty. `may_see` tells, by a take's token name, whether the caller may be shown that take."""
    index = cassette.build_index()
    if own_file := next((error for error in index.damaged if error.file.name == file_name(slot)), None):
        return Miss(None, (str(own_file),))
    if slot.sample and (first := index.own.get(slot._replace(sample=0))):
        return Miss(first.file, (f"The same request, but sample {slot.sample + 1} was never recorded.",))
    entry = index.nearest(request, key, may_see)
    nearest = entry and (entry.foreign or next(readable_takes([entry.file], []), None))
    damage = [str(error) for error in index.damaged[:3]] if may_see(None) else []
    # The file may have been replaced since it was indexed.
    if nearest and not may_see(nearest.token_name):
        nearest = None
    if not nearest and (index.own or not may_see(None)):
        return Miss(
            None, (f"{display_path(cassette.location)} holds no take of this app's to compare it with.", *damage)
        )
    if not nearest:
        return Miss(None, (_why_empty(cassette.location), *damage))
    # A take of the first release may hold secrets that are found today.
    nearest = replace(nearest, request=Redaction().request(nearest.request, {}))
    recorded, asked = _side_by_side(nearest, request, cassette.keyer)
    recorded_body = recorded.pop("body")
    asked_body = asked.pop("body")
    first_few = describe_changes(recorded_body, asked_body, hide)
    lines = describe_changes(recorded, asked, hide)
    if nearest.is_foreign and request.body and not nearest.request.body:
        lines.append("Its recorder did not keep the request's body, so nothing shows which prompt it answers.")
    else:
        lines += first_few
    if recorded.get("url") != asked.get("url"):
        lines.append("This take belongs to the upstream whose `url` its own starts with; add one that does.")
    if not lines and nearest.response.cut:
        lines = ["The same request, but its reply was cut short by a `max_chars` that no longer applies."]
    changes = _volatile_changes(nearest, request, cassette.keyer.table, list(KINDS))
    if not changes or any(map(is_case_input, changes.values())):
        every_change = _every_change(recorded_body, asked_body, first_few, hide)
        return Miss(nearest.file, (*lines, *damage), every_change=every_change)
    if _volatile_changes(nearest, request, cassette.keyer.table, []):
        lines.append("Only volatile values differ, but another request of this run has played that take.")
        return Miss(nearest.file, (*lines, *damage))
    return Miss(nearest.file, (*lines, *damage), _fewest_kinds(nearest, request, cassette.keyer.table))


def _volatile_changes(take: Take, request: StoredRequest, table: MatchTable, kinds: list[str]) -> dict[str, str]:
    """What differs, if the take would match with these kinds added to `volatile`. Otherwise nothing."""
    similar = SimilarTakes(Keyer(structs.replace(table, volatile=list(dict.fromkeys(table.volatile + kinds)))))
    similar.add(take)
    return next((found.changes for found in similar.find(request, list, take.sample)), {})


def _fewest_kinds(take: Take, request: StoredRequest, table: MatchTable) -> tuple[str, ...]:
    kinds = [kind for kind in KINDS if kind not in table.volatile]
    for kind in list(kinds):
        others = [each for each in kinds if each != kind]
        if _volatile_changes(take, request, table, others):
            kinds = others
    return (*table.volatile, *kinds)


def _every_change(recorded: Json, asked: Json, first_few: list[str], hide: Hide) -> tuple[str, ...]:
    """Each change between two bodies, or nothing if `first_few` already has them all."""
    lines = describe_fully(recorded, asked, "", hide)
    has_more = len(lines) > len(first_few) or "".join(lines).count("{+") > "".join(first_few).count("{+")
    return tuple(lines) if has_more or (first_few and first_few[-1].endswith(" more")) else ()


def _side_by_side(take: Take, request: StoredRequest, keyer: Keyer) -> tuple[Object, Object]:
    if take.is_foreign:
        return comparable(take.request, request, keyer)
    return _whole(take.request, keyer), _whole(request, keyer)


def _whole(request: StoredRequest, keyer: Keyer) -> Object:
    route = {"upstream": request.upstream, "path": request.path, "headers": meaning_headers(request.headers)}
    return route | keyer.content(request)


def _why_empty(location: Path) -> str:
    if location.exists():
        return f"{display_path(location)} holds no takes."
    neighbours = [path.name for path in location.parent.glob("*")]
    similar = difflib.get_close_matches(location.name, neighbours, n=1, cutoff=0.5)
    return f"{display_path(location)} does not exist." + "".join(
        f" The nearest name there is `{name}`." for name in similar
    )
