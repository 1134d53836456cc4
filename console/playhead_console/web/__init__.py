"""The console: pages rendered on the server, with no script. A view reads the log and returns an answer."""

import asyncio
from collections.abc import Callable

from playhead.audit.read.queries import UnknownIdError
from playhead.database.store import LogError, Store
from playhead.errors import PlayheadError, RequestError
from playhead.pipeline.messages import AppResponse
from playhead.server.drafts_api import DraftsApi
from playhead.server.pages import Page, PageRequest
from playhead.server.tokens import Role
from playhead.settings import Settings
from playhead_console.web import gate, golden, listings, overview, review
from playhead_console.web.rendering import Scene, problem_page, static_file

View = Callable[[Scene], AppResponse]

_READERS: tuple[Role, ...] = ("auditor", "reviewer")
_PAGES: dict[str, View] = {
    "/": overview.overview,
    r"/(refusals|exchanges)": listings.listing,
    r"/(refusals|exchanges)\.(csv|json)": listings.export,
    r"/exchanges/(\w+)": listings.exchange,
    "/gate": gate.history,
    r"/gate/(\w+)": gate.report,
    "/inbox": review.inbox_page,
    r"/inbox/(\w+)": review.draft_page,
    "/(?!api/).*": lambda scene: problem_page(scene.visit, 404, "There is no such page. Choose one above."),
}
_ACTIONS: dict[str, View] = {r"/inbox/(\w+)": review.decide, r"/(exchanges|inbox)/(\w+)/golden": golden.add}


def console_pages(store: Store, settings: Settings, drafts: DraftsApi) -> list[Page]:
    def answer(view: View, write: bool, visit: PageRequest) -> AppResponse:
        try:
            with store.open(write=write) as db:
                return view(Scene(visit, db, settings, drafts))
        except PlayheadError as error:
            return problem_page(visit, _status(error), str(error))

    # A thread keeps a slow question from holding up proxied traffic.
    def page(method: str, pattern: str, roles: tuple[Role, ...], view: View) -> Page:
        return Page(method, pattern, roles, lambda visit: asyncio.to_thread(answer, view, method == "POST", visit))

    return [
        Page("GET", r"/static/(console\.css|icon\.svg)", None, static_file),
        *(page("GET", pattern, _READERS, view) for pattern, view in _PAGES.items()),
        *(page("POST", pattern, ("reviewer",), view) for pattern, view in _ACTIONS.items()),
    ]


def _status(error: PlayheadError) -> int:
    if isinstance(error, RequestError):
        return error.status
    return 404 if isinstance(error, UnknownIdError) else 503 if isinstance(error, LogError) else 400
