"""The gate's own calls to a model, straight into the pipeline: a registry's prompts and a judge's questions."""

import asyncio
import os
import random
from contextlib import suppress
from dataclasses import replace

from playhead import jsonio
from playhead.contract.contract import Contract
from playhead.errors import PlayheadError, suggest
from playhead.jsonio import Object
from playhead.pipeline.messages import AppRequest, AppResponse, MemoryWriter
from playhead.pipeline.pipeline import Pipeline
from playhead.pipeline.runs import Run
from playhead.settings.upstreams import PROVIDERS, Upstream
from playhead.wire import APIS, api_named
from playhead.wire.model import Message

MOST_TRIES = 5
LONGEST_WAIT = 60


class Model:
    """One model on one upstream, in the API that it speaks."""

    def __init__(self, upstream: str, api_name: str | None, name: str, place: str) -> None:
        provider = PROVIDERS.get(upstream)
        api_name = api_name or (provider.api if provider else "openai-chat")
        if (api := api_named(api_name)) is None:
            raise PlayheadError(
                f"{place}.api: unknown API `{api_name}`. {suggest(api_name, {api.name for api in APIS})}"
            )
        keys = (os.environ.get(variable, "").strip() for variable in (provider.key_variables if provider else ()))
        self._headers = {"content-type": "application/json"} | api.auth_headers(next(filter(None, keys), None))
        self._upstream, self._api, self._name = upstream, api, name

    def call(self, system: str | None, turns: list[Message], params: Object) -> AppRequest:
        path, body = self._api.new_request(self._name, system, params)
        return AppRequest(
            self._upstream, "POST", path, "", dict(self._headers), jsonio.dumps(self._api.with_turns(body, turns))
        )


class Sender:
    """Asks again, politely, after a failure that may pass."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self._down: set[str] = set()

    async def send(self, call: AppRequest, run: Run) -> AppResponse:
        call.run = run.id
        for tries in range(1, MOST_TRIES + 1):
            writer = MemoryWriter()
            await self.pipeline.handle(call, writer)
            if not _may_pass(writer.answer):
                self._down.discard(call.upstream)
                break
            # Once one case has run out of tries, the others ask once, and do not hammer a provider that is down.
            if call.upstream in self._down or tries == MOST_TRIES:
                self._down.add(call.upstream)
                break
            await asyncio.sleep(_wait(writer.answer, tries))
        return writer.answer


class Asker:
    """A judge's calls about one trial. Each is a run of its own, in the cassette and mode of the trial's."""

    def __init__(self, sender: Sender, like: Run) -> None:
        self._sender = sender
        self._like = like
        self.runs: list[Run] = []

    async def ask(
        self, call: AppRequest, contract: Contract | None = None, upstream: Upstream | None = None
    ) -> AppResponse:
        like, pipeline = self._like, self._sender.pipeline
        run = Run(
            f"{like.id}.judge",
            like.cassette,
            like.mode,
            "strict",
            is_scored=True,
            own_contract=contract,
            own_upstream=upstream,
        )
        run.record_command, run.recorded = like.record_command, like.recorded
        self.runs.append(pipeline.runs.begin(run))
        try:
            return await self._sender.send(replace(call, app="judge"), run)
        finally:
            pipeline.runs.end(run, succeeded=run.is_whole)


def _may_pass(answer: AppResponse) -> bool:
    # 507 is a take that cannot be written. Asking again would pay for another reply that cannot be kept.
    is_passing = answer.status in (408, 429) or (answer.status >= 500 and answer.status != 507)
    return is_passing and answer.headers.get("x-should-retry") != "false"


def _wait(answer: AppResponse, tries: int) -> float:
    """As long as the provider asks, or else a doubling pause that differs between cases."""
    for header, seconds in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0, min(LONGEST_WAIT, float(answer.headers[header]) * seconds))
    return 0.25 * (1 << tries - 1) * random.uniform(1, 1.5)
