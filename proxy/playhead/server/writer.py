"""Answers over HTTP."""

from urllib.parse import urlsplit

from aiohttp import web

from playhead.pipeline.messages import AppResponse

_UPLOAD_URL = "x-goog-upload-url"


class HttpWriter:
    def __init__(self, request: web.BaseRequest, prefix: str) -> None:
        self._request = request
        self._prefix = prefix
        self.extra_headers: dict[str, str] = {}
        self.response: web.StreamResponse = _UNANSWERED

    async def send(self, answer: AppResponse) -> None:
        self.response = web.Response(status=answer.status, headers=self._headers(answer.headers), body=answer.body)
        await self.response.prepare(self._request)
        await self.response.write_eof()

    async def open(self, status: int, headers: dict[str, str]) -> None:
        self.response = web.StreamResponse(status=status, headers=self._headers(headers))
        await self.response.prepare(self._request)

    async def write(self, data: bytes, /) -> None:
        await self.response.write(data)

    async def close(self, last: bytes, /) -> None:
        await self.response.write_eof(last)

    async def break_off(self, last: bytes, /) -> None:
        await self.response.write(last)
        # Closing without the final chunk is the one failure that every client notices.
        if transport := self._request.transport:
            transport.close()

    def _headers(self, headers: dict[str, str]) -> dict[str, str]:
        if _UPLOAD_URL in headers:
            # Gemini's SDK sends a file's bytes to this path on our host, so it needs our prefix.
            upload = urlsplit(headers[_UPLOAD_URL])
            ours = f"{self._request.scheme}://{self._request.host}{self._prefix}{upload.path}?{upload.query}"
            headers = headers | {_UPLOAD_URL: ours}
        return headers | self.extra_headers


_UNANSWERED = web.StreamResponse(status=500)
