"""A version in a prompt registry, sent straight into the pipeline."""

from contextlib import AsyncExitStack

from playhead.errors import PlayheadError, suggest
from playhead.pipeline.messages import AppRequest
from playhead.pipeline.model_choice import ModelChoice
from playhead.pipeline.runs import Run
from playhead.proxy import Proxy
from playhead.wire.model import Tool
from playhead_gate.golden.cases import Case
from playhead_gate.prompts import Registry
from playhead_gate.run.client import RequestBuilder, RetryingClient
from playhead_gate.suite import Suite
from playhead_gate.targets import Output, Target


class PromptTarget(Target):
    def __init__(self, suite: Suite, registry: Registry, version: str, choice: ModelChoice | None) -> None:
        self._version = registry.version(version)
        self._location = f"{registry.file}: versions.{version}"
        self._turns_field = suite.table.turns
        self.version = version
        self.fingerprint = self._version.fingerprint
        self.flags = ("--version", version, "--model", str(choice)) if choice else ("--version", version)
        model = choice.model if choice else self._version.model or suite.table.model
        if not model:
            raise PlayheadError(f"{suite.location}: no model is named. Add `model` here or to the version.")
        own_upstream = self._version.upstream or suite.table.upstream
        if own_upstream not in (known := suite.settings.upstream_by_name):
            problem = f"no upstream is named `{own_upstream}`"
            raise PlayheadError(f"{self._location}.upstream: {problem}. {suggest(own_upstream, known)}")
        upstream = (choice and choice.upstream) or own_upstream
        self.model = model if upstream == own_upstream else str(choice)
        # An API holds only for the upstream that it is written beside.
        if upstream == own_upstream and self._version.api:
            self._builder = RequestBuilder(upstream, self._version.api, model, self._location)
        else:
            api = suite.table.api if upstream == suite.table.upstream else None
            self._builder = RequestBuilder(upstream, api, model, suite.location)

    async def start(self, proxy: Proxy, stack: AsyncExitStack) -> None:
        self._client = RetryingClient(proxy)

    def request(self, case: Case) -> AppRequest:
        system, turns = self._version.render(case, self._location, self._turns_field)
        tools = [Tool(tool.name, tool.description, tool.parameters) for tool in self._version.tools or ()]
        return self._builder.build(system, turns, self._version.params, tools)

    async def ask(self, case: Case, run: Run) -> Output:
        await self._client.send(self.request(case), run)
        return Output((run.exchanges[-1].answer or "") if run.exchanges else "")
