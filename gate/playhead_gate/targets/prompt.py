"""A version in a prompt registry, sent straight into the pipeline."""

import asyncio
import os
import random
from contextlib import AsyncExitStack, suppress

from playhead import jsonio
from playhead.errors import PlayheadError, suggest
from playhead.pipeline.call import Answer, Call, MemoryOutlet
from playhead.pipeline.pipeline import Pipeline
from playhead.pipeline.runs import Run
from playhead.settings.upstreams import PROVIDERS
from playhead.wire import APIS, api_named
from playhead_gate.golden.cases import Case
from playhead_gate.registry import Registry
from playhead_gate.suite import Suite
from playhead_gate.targets import Output, Target

MOST_TRIES = 5
LONGEST_WAIT = 60


class PromptTarget(Target):
    def __init__(self, suite: Suite, registry: Registry, version: str, model: str | None) -> None:
        self._suite = suite
        self._version = registry.version(version)
        self._place = f"{registry.file}: versions.{version}"
        self.version, self.fingerprint = version, self._version.fingerprint
        self.model = model or self._version.model or suite.table.model
        self.flags = ("--version", version, *(("--model", model) if model else ()))
        if not self.model:
            raise PlayheadError(f"{suite.place}: no model is named. Add `model` here or to the version.")
        provider = PROVIDERS.get(suite.table.upstream)
        api_name = suite.table.api or (provider.api if provider else "openai-chat")
        if (api := api_named(api_name)) is None:
            raise PlayheadError(
                f"{suite.place}.api: unknown API `{api_name}`. {suggest(api_name, {api.name for api in APIS})}"
            )
        self._api = api
        keys = (os.environ.get(variable, "").strip() for variable in (provider.key_variables if provider else ()))
        self._headers = {"content-type": "application/json"} | api.auth_headers(next(filter(None, keys), None))
        self._is_upstream_down = False

    async def start(self, pipeline: Pipeline, stack: AsyncExitStack) -> None:
        self._pipeline = pipeline

    def call(self, case: Case) -> Call:
        system, turns = self._version.render(case, self._place)
        path, body = self._api.new_request(self.model or "", system, self._version.params)
        body = self._api.with_turns(body, turns)
        return Call(self._suite.table.upstream, "POST", path, "", dict(self._headers), jsonio.dumps(body))

    async def ask(self, case: Case, run: Run) -> Output:
        call = self.call(case)
        call.run = run.id
        for tries in range(1, MOST_TRIES + 1):
            outlet = MemoryOutlet()
            await self._pipeline.handle(call, outlet)
            if not _may_pass(outlet.answer):
                self._is_upstream_down = False
                break
            # Once one case has run out of tries, the others ask once, and do not hammer a provider that is down.
            if self._is_upstream_down or tries == MOST_TRIES:
                self._is_upstream_down = True
                break
            await asyncio.sleep(_wait(outlet.answer, tries))
        return Output((run.exchanges[-1].answer or "") if run.exchanges else "")


def _may_pass(answer: Answer) -> bool:
    # 507 is a take that cannot be written. Asking again would pay for another reply that cannot be kept.
    is_passing = answer.status in (408, 429) or (answer.status >= 500 and answer.status != 507)
    return is_passing and answer.headers.get("x-should-retry") != "false"


def _wait(answer: Answer, tries: int) -> float:
    """As long as the provider asks, or else a doubling pause that differs between cases."""
    for header, seconds in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0, min(LONGEST_WAIT, float(answer.headers[header]) * seconds))
    return 0.25 * (1 << tries - 1) * random.uniform(1, 1.5)
