"""Live calls: their cap, and the HTTP client, which is loaded only when one is made."""

from typing import TYPE_CHECKING

from playhead.errors import RequestError
from playhead.pipeline.network import Network
from playhead.pipeline.prepare import PreparedRequest
from playhead.pipeline.sources import Source

if TYPE_CHECKING:
    from playhead.pipeline.http_client import HttpClient


class Upstreams:
    """Sends requests to providers, at most `max_calls` of them to models."""

    def __init__(self, max_calls: int | None, network: Network) -> None:
        self._network = network
        self._max_calls = max_calls
        self._calls = 0
        self._client: HttpClient | None = None

    def count_call(self) -> None:
        """Raises when the cap is reached."""
        if self._max_calls is not None and self._calls >= self._max_calls:
            message = f"The cap of {self._max_calls} live calls is reached. Raise --max-calls."
            raise RequestError(400, "call_cap", message)
        self._calls += 1

    async def send(self, request: PreparedRequest) -> Source:
        if self._client is None:
            # aiohttp takes longer to import than an offline gate takes to run.
            from playhead.pipeline.http_client import HttpClient

            self._client = HttpClient(self._network)
        return await self._client.send(request)

    async def close(self) -> None:
        if self._client:
            await self._client.close()
