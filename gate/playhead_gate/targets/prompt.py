"""A version in a prompt registry, sent straight into the pipeline."""

from contextlib import AsyncExitStack

from playhead.errors import PlayheadError
from playhead.pipeline.messages import AppRequest
from playhead.pipeline.runs import Run
from playhead.proxy import Proxy
from playhead_gate.golden.cases import Case
from playhead_gate.prompts import Registry
from playhead_gate.run.client import RequestBuilder, RetryingClient
from playhead_gate.suite import Suite
from playhead_gate.targets import Output, Target


class PromptTarget(Target):
    def __init__(self, suite: Suite, registry: Registry, version: str, model: str | None) -> None:
        self._version = registry.version(version)
        self._location = f"{registry.file}: versions.{version}"
        self.version = version
        self.fingerprint = self._version.fingerprint
        self.model = model or self._version.model or suite.table.model
        self.flags = ("--version", version, "--model", model) if model else ("--version", version)
        if not self.model:
            raise PlayheadError(f"{suite.location}: no model is named. Add `model` here or to the version.")
        self._builder = RequestBuilder(suite.table.upstream, suite.table.api, self.model, suite.location)

    async def start(self, proxy: Proxy, stack: AsyncExitStack) -> None:
        self._client = RetryingClient(proxy)

    def request(self, case: Case) -> AppRequest:
        system, turns = self._version.render(case, self._location)
        return self._builder.build(system, turns, self._version.params)

    async def ask(self, case: Case, run: Run) -> Output:
        await self._client.send(self.request(case), run)
        return Output((run.exchanges[-1].answer or "") if run.exchanges else "")
