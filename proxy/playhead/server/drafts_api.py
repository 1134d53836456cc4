"""The JSON API through which an app learns of decisions, and a reviewer's own tool makes them."""

import asyncio
from collections.abc import Callable
from typing import get_args

from playhead import clock, jsonio
from playhead.audit.redact import Redactor
from playhead.database.store import Connection, Store
from playhead.errors import RequestError
from playhead.pipeline.messages import AppResponse
from playhead.review import inbox
from playhead.server.pages import Page, PageRequest, json_response
from playhead.server.tokens import Role
from playhead.settings import Settings

_PENDING_FIELDS = ("id", "at", "app", "contract", "kind", "handoff", "reasons", "question", "answer", "sources")


class DraftsApi:
    def __init__(self, store: Store, settings: Settings, text: Redactor) -> None:
        self._store = store
        self._text = text
        self._keep_seconds = clock.seconds_in(settings.review.expire_after) or 0

    def pages(self) -> list[Page]:
        return [
            self._page("GET", "/api/decisions", "app", self._untaken),
            self._page("GET", r"/api/drafts/(\w+)", "app", lambda db, visit: inbox.decision(db, visit.arguments[0])),
            self._page("POST", r"/api/drafts/(\w+)/taken", "app", self._take),
            self._page("GET", "/api/drafts", "reviewer", self._pending),
            self._page("POST", r"/api/drafts/(\w+)/decision", "reviewer", self._decide_by_json),
        ]

    def decide(self, db: Connection, visit: PageRequest, action: str, text: str) -> None:
        known: inbox.Action | None = next((each for each in get_args(inbox.Action) if each == action), None)
        if known is None:
            raise RequestError(400, "bad_action", f"`action` is one of: {', '.join(get_args(inbox.Action))}.")
        draft_id, reviewer = visit.arguments[0], visit.holder.name if visit.holder else "local"
        inbox.decide(db, draft_id, known, text, reviewer, self._keep_seconds, self._text.lasting)

    def _page(self, method: str, pattern: str, role: Role, work: Callable[[Connection, PageRequest], object]) -> Page:
        def answer(visit: PageRequest) -> AppResponse:
            with self._store.open(write=method == "POST") as db:
                return json_response(work(db, visit))

        return Page(method, pattern, (role,), lambda visit: asyncio.to_thread(answer, visit))

    def _untaken(self, db: Connection, visit: PageRequest) -> object:
        return inbox.untaken(db, jsonio.printable(visit.query.get("app", "")))

    def _take(self, db: Connection, visit: PageRequest) -> object:
        if inbox.draft(db, visit.arguments[0])["status"] == "pending":
            raise RequestError(409, "not_decided", "This draft has no decision to take yet. Ask again later.")
        inbox.mark_taken(db, visit.arguments[0])
        return inbox.decision(db, visit.arguments[0])

    def _pending(self, db: Connection, _: PageRequest) -> object:
        return [{name: row[name] for name in _PENDING_FIELDS} for row in inbox.drafts(db, True, 100, unmasked=True)]

    def _decide_by_json(self, db: Connection, visit: PageRequest) -> object:
        self.decide(db, visit, jsonio.as_text(visit.json.get("action")), jsonio.as_text(visit.json.get("reply")))
        return inbox.decision(db, visit.arguments[0])
