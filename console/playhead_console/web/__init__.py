"""The console: pages rendered on the server, with no script. A view reads the log and returns a response."""

import asyncio
from collections.abc import Callable

from aiohttp import web

from playhead.audit.read.queries import UnknownIdError
from playhead.database.store import LogError, Store
from playhead.errors import PlayheadError, RequestError
from playhead.server.drafts_api import DraftsApi
from playhead.server.pages import ID, Route, sign_out
from playhead.server.tokens import Role
from playhead.settings import Settings
from playhead_console.web import exchange, gate, golden, listings, overview, review, storage, suites
from playhead_console.web.rendering import ViewContext, problem_page, static_file

View = Callable[[ViewContext], web.Response]

_READERS: tuple[Role, ...] = ("auditor", "reviewer")
_LISTING = "/{kind:refusals|exchanges}"


def console_routes(store: Store, settings: Settings, drafts: DraftsApi) -> list[Route]:
    """The console's routes. Auditors and reviewers may read, and only reviewers may post."""

    def route(method: str, path: str, view: View) -> Route:
        writes = method == "POST"

        def respond(request: web.Request) -> web.Response:
            try:
                with store.open(write=writes) as db:
                    return view(ViewContext(request, db, settings, drafts))
            except PlayheadError as error:
                return problem_page(request, _status_of(error), str(error))

        async def handler(request: web.Request) -> web.Response:
            # A thread keeps a slow query from holding up proxied traffic.
            return await asyncio.to_thread(respond, request)

        return Route(method, path, ("reviewer",) if writes else _READERS, handler)

    return [
        Route("GET", r"/static/{name:console\.css|icon\.svg}", None, static_file),
        Route("GET", "/sign-out", _READERS, sign_out),
        route("GET", "/", overview.overview),
        route("GET", "/storage", storage.storage),
        route("GET", _LISTING, listings.listing),
        route("GET", _LISTING + ".{extension:csv|json}", listings.export),
        route("GET", f"/exchanges/{ID}", exchange.exchange),
        route("GET", f"/contracts/{ID}", exchange.contract),
        route("GET", "/golden", golden.chosen),
        route("POST", "/golden", golden.add),
        route("POST", f"/exchanges/{ID}/golden", golden.add),
        route("GET", "/gate", gate.history),
        route("GET", f"/gate/{ID}", gate.report),
        route("GET", "/suites", suites.index),
        route("GET", "/suites/{name}", suites.answers),
        route("GET", "/suites/{name}/sheet", suites.download),
        route("POST", "/suites/{name}/run", suites.start),
        route("POST", "/suites/{name}/verdict", suites.rule),
        route("GET", "/inbox", review.inbox_page),
        route("GET", f"/inbox/{ID}", review.draft_page),
        route("POST", "/inbox", review.open_next),
        route("POST", f"/inbox/{ID}", review.decide),
        route("POST", f"/inbox/{ID}/golden", golden.add),
        route("GET", "/{path:(?!api/).*}", _no_such_page),
    ]


def _no_such_page(context: ViewContext) -> web.Response:
    return problem_page(context.request, 404, "There is no such page. Choose one above.")


def _status_of(error: PlayheadError) -> int:
    if isinstance(error, RequestError):
        return error.status
    if isinstance(error, UnknownIdError):
        return 404
    return 503 if isinstance(error, LogError) else 400
