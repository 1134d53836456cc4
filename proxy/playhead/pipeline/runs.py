"""Runs. A run is a stretch of use with its own place in a cassette: one command, one test or one gate case."""

import asyncio
import os
import time
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from cachetools import LRUCache

from playhead.audit.exchange import Exchange, Outcome
from playhead.cassette.cassette import Cassette
from playhead.cassette.redaction import CaseInput
from playhead.cassette.stubs import Stub
from playhead.contract.contract import Contract
from playhead.errors import RequestError
from playhead.pipeline.model_choice import ModelChoice
from playhead.settings.tables import Mode, Repeats
from playhead.settings.upstreams import Upstream

_SETTLE_SECONDS = 2
# `CI` itself, and a variable of each service that does not set it.
CI_VARIABLES = (
    "CI",
    "CONTINUOUS_INTEGRATION",
    "TF_BUILD",  # Azure Pipelines
    "JENKINS_URL",
    "TEAMCITY_VERSION",
    "CODEBUILD_BUILD_ID",
    "BUILDER_OUTPUT",  # Google Cloud Build
    "GO_PIPELINE_LABEL",
    "bamboo_buildKey",
    "GITHUB_ACTIONS",
    "GITLAB_CI",
    "BUILDKITE",
)


class RunGroup:
    """Runs that record together. They share their live calls, or one's later requests would not match the other's."""


@dataclass(eq=False)
class Run:
    """A run's settings and its results. Ordinary traffic is a run with no id, and None means the proxy's setting."""

    id: str | None = None
    cassette: str | None = None
    mode: Mode | None = None
    repeats: Repeats | None = None
    contract: str | None = None
    sample: int = 0
    group: RunGroup = field(default_factory=RunGroup)
    # The gate scores what the model said, so shadow mode is off in its runs.
    is_scored: bool = False
    case: CaseInput | None = None
    # Takes the place of the model that the app asks for.
    model_choice: ModelChoice | None = None
    # Given in code. They come before the cassette's own.
    stubs: list[Stub] = field(default_factory=list)
    # A judge brings its own, which nothing in the settings replaces.
    own_contract: Contract | None = None
    own_upstream: Upstream | None = None
    # What a miss tells the user to run.
    record_command: str | None = None
    # Under `pin_clock`, the time at which its app begins, in seconds since 1970.
    pinned_time: int | None = None
    # Whether a call with a new id begins a child: a run with its own place, whose results count as this one's.
    allows_children: bool = False
    children: list["Run"] = field(default_factory=list)

    # A managed run has an owner who reads its results, and sets `has_failed` if it did not go well.
    is_managed: bool = False
    has_failed: bool = False
    open_calls: int = 0
    exchanges: list[Exchange] = field(default_factory=list)
    # Why each request that Playhead itself could not serve, a miss for one, got no reply.
    unanswered: list[str] = field(default_factory=list)
    stub_uses: Counter[int] = field(default_factory=Counter)
    used_cassettes: set[Cassette] = field(default_factory=set)
    # The secrets seen so far, which a later call may repeat with nothing to show what they are.
    secrets: set[str] = field(default_factory=set)
    used_files: set[Path] = field(default_factory=set)
    # How many new replies did not replace their old takes, because the run failed.
    dropped_replies: int = 0

    @property
    def misses(self) -> list[Exchange]:
        return [exchange for exchange in self.exchanges if exchange.outcome == "miss"]

    @property
    def failures(self) -> list[Exchange]:
        """Calls that failed and did not succeed when they were made again."""
        return self._never_answered("upstream_error")

    @property
    def abandoned(self) -> list[Exchange]:
        """Calls that the app left and did not make again."""
        return self._never_answered("aborted")

    @property
    def succeeded(self) -> bool:
        """Whether the owner is content and every request got a reply, so that new takes may replace old ones."""
        failed_live = any(exchange.source == "live" for exchange in self.failures)
        return not (self.has_failed or self.unanswered or failed_live)

    def add_child(self, run_id: str) -> "Run":
        # The copy shares this run's lists and sets of results.
        child = replace(self, id=run_id, allows_children=False, children=[], open_calls=0, secrets=set())
        self.children.append(child)
        return child

    def note_unanswered(self, why: str) -> None:
        if self.is_managed:
            self.unanswered.append(why)

    async def settle(self) -> None:
        """Give calls that their app has just left a moment to be noted."""
        deadline = time.monotonic() + _SETTLE_SECONDS
        while any(run.open_calls for run in (self, *self.children)) and time.monotonic() < deadline:
            await asyncio.sleep(0.005)

    def _never_answered(self, outcome: Outcome) -> list[Exchange]:
        found: dict[str, Exchange] = {}
        for exchange in self.exchanges:
            if exchange.outcome == "ok":
                found.pop(exchange.key, None)
            elif exchange.outcome == outcome:
                found[exchange.key] = exchange
        return list(found.values())


class RunRegistry:
    """The runs that are under way. When it is open, as under `serve`, a call needs no run and a new id begins one."""

    def __init__(self, *, is_open: bool) -> None:
        self.runless_calls = 0
        self._is_open = is_open
        # Where a call that names no run belongs.
        self._default = Run() if is_open else None
        self._managed: dict[str | None, Run] = {}
        self._unmanaged: LRUCache[str, Run] = LRUCache(10_000)

    @property
    def unmanaged(self) -> list[Run]:
        return [self._default, *self._unmanaged.values()] if self._is_open and self._default else []

    def find(self, run_id: str | None) -> Run | None:
        """The managed run with this id, or else the default one."""
        return self._managed.get(run_id) or self._default

    def named(self, run_id: str | None) -> Run:
        """The run that a call with this id belongs to."""
        if run_id is None:
            if self._default is None:
                self.runless_calls += 1
                cure = "In a test, use the `playhead` fixture or marker. Under the gate, pass on x-playhead-run."
                raise RequestError(400, "no_run", f"This call belongs to no run. {cure}")
            return self._default
        if run := self._managed.get(run_id) or self._unmanaged.get(run_id):
            return run
        if self._default and self._default.allows_children:
            self._managed[run_id] = self._default.add_child(run_id)
            return self._managed[run_id]
        if not self._is_open:
            cure = "Use the base URL in the environment."
            raise RequestError(400, "no_run", f"Run `{run_id[:80]}` is over or was never begun. {cure}")
        self._unmanaged[run_id] = Run(run_id)
        return self._unmanaged[run_id]

    def add(self, run: Run, *, is_default: bool) -> None:
        run.is_managed = True
        self._managed[run.id] = run
        if is_default:
            self._default = run

    def remove(self, run: Run) -> None:
        for each in (run, *run.children):
            self._managed.pop(each.id, None)
        if self._default is run:
            self._default = None


def default_mode(cassette: str | None) -> Mode:
    """The mode when none is set. Only a named cassette is test data; unnamed traffic is never replayed."""
    if cassette is None:
        return "record"
    # The first that is set decides, so CI=false also holds on a service that has a variable of its own.
    value = next(filter(None, map(os.environ.get, CI_VARIABLES)), "false")
    return "auto" if value.lower() in ("0", "false") else "replay"
