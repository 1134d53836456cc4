"""The gate's own calls to a model, straight into the pipeline: a registry's prompts and a judge's questions."""

import asyncio
import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from playhead import jsonio
from playhead.audit.exchange import Exchange
from playhead.contract.contract import Contract
from playhead.errors import PlayheadError, suggest
from playhead.jsonio import Object
from playhead.pipeline.credentials import usual_auth_headers
from playhead.pipeline.messages import AppRequest, AppResponse
from playhead.pipeline.runs import Run
from playhead.proxy import Proxy
from playhead.settings.upstreams import PROVIDERS, Upstream
from playhead.wire import APIS, api_named
from playhead.wire.model import Message, Tool

MOST_TRIES = 5
LONGEST_WAIT = 60


class RequestBuilder:
    """Builds requests for one model on one upstream, in the API that it speaks."""

    def __init__(self, upstream: str, api_name: str | None, model: str, location: str) -> None:
        provider = PROVIDERS.get(upstream)
        api_name = api_name or (provider.api if provider else "openai-chat")
        if (api := api_named(api_name)) is None:
            raise PlayheadError(
                f"{location}.api: unknown API `{api_name}`. {suggest(api_name, {api.name for api in APIS})}"
            )
        self._headers = {"content-type": "application/json"} | usual_auth_headers(upstream, api)
        self._upstream = upstream
        self._api = api
        self._model = model

    def build(
        self, system: str | None, messages: list[Message], params: Object, tools: Sequence[Tool] = ()
    ) -> AppRequest:
        path, body = self._api.new_request(self._model, system, params)
        if tools:
            body = self._api.with_tools(body, list(tools))
        return AppRequest(
            self._upstream, "POST", path, "", dict(self._headers), jsonio.dumps(self._api.with_messages(body, messages))
        )


class RetryingClient:
    """Sends a request, and sends it again after a pause if the failure is transient."""

    def __init__(self, proxy: Proxy) -> None:
        self.proxy = proxy
        self._down: set[str] = set()

    async def send(self, request: AppRequest, run: Run) -> AppResponse:
        request.run = run.id
        for tries in range(1, MOST_TRIES + 1):
            response = await self.proxy.send(request)
            if not _is_transient(response):
                self._down.discard(request.upstream)
                break
            # Once one case has run out of tries, the others ask once, and do not hammer a provider that is down.
            if request.upstream in self._down or tries == MOST_TRIES:
                self._down.add(request.upstream)
                break
            await asyncio.sleep(_seconds_to_wait(response, tries))
        return response


class JudgeClient:
    """Sends a judge's calls about one trial. Each is a run of its own, in the trial's cassette and mode."""

    def __init__(self, client: RetryingClient, trial_run: Run) -> None:
        self._client = client
        self._trial_run = trial_run
        self.runs: list[Run] = []

    async def ask(
        self, request: AppRequest, contract: Contract | None = None, upstream: Upstream | None = None
    ) -> AppResponse:
        trial_run = self._trial_run
        run = Run(
            f"{trial_run.id}.judge",
            trial_run.cassette,
            trial_run.mode,
            "strict",
            is_scored=True,
            own_contract=contract,
            own_upstream=upstream,
        )
        run.record_command = trial_run.record_command
        run.group = trial_run.group
        run.secrets = trial_run.secrets
        run.used_files = trial_run.used_files
        run.case = trial_run.case
        self.runs.append(run)
        async with self._client.proxy.run(run):
            return await self._client.send(replace(request, app="judge"), run)


def why_unanswered(run: Run) -> tuple[str, str | None] | None:
    """The code and detail of what kept a model from answering, even if the target swallowed the error."""
    if run.misses:
        return "miss", run.misses[0].detail
    if failures := run.failures:
        last = failures[-1]
        was_held_back = last.source == "live" and not last.went_live
        return "not_sent" if was_held_back else "upstream_error", _failure_detail(last)
    return ("not_sent", run.unanswered[0]) if run.unanswered else None


def _failure_detail(exchange: Exchange) -> str:
    detail = exchange.detail or f"the provider answered {exchange.status}"
    if exchange.status in (401, 403) and (provider := PROVIDERS.get(exchange.upstream)):
        return f"{detail}\nCheck the key in {provider.key_variables[0]}."
    return detail


def _is_transient(response: AppResponse) -> bool:
    # 507 is a take that cannot be written. Asking again would pay for another reply that cannot be kept.
    may_recover = response.status in (408, 429) or (response.status >= 500 and response.status != 507)
    return may_recover and response.headers.get("x-should-retry") != "false"


def _seconds_to_wait(response: AppResponse, tries: int) -> float:
    """The pause that the provider asks for, or else a doubling one that differs between cases."""
    for header, seconds in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0, min(LONGEST_WAIT, float(response.headers[header]) * seconds))
    return 0.25 * (1 << tries - 1) * random.uniform(1, 1.5)
