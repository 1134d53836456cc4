"""The JSON API through which an app learns of decisions, and a reviewer's own tool makes them."""

import asyncio
from collections.abc import Callable
from typing import get_args

import msgspec
from aiohttp import web

from playhead import clock, jsonio
from playhead.audit.redact import Redactor
from playhead.database.store import Connection, Row, Store
from playhead.errors import RequestError
from playhead.review import inbox
from playhead.review.drafts import Action, ReviewerDecision
from playhead.server.pages import BODY, ID, PRINCIPAL, QUERY, Route, json_response
from playhead.server.tokens import Role
from playhead.settings import Settings

_PENDING_FIELDS = ("id", "at", "app", "contract", "kind", "handoff", "reasons", "question", "answer", "sources")


class _Edits(msgspec.Struct):
    sources: tuple[str, ...] | None = None
    handoff: bool | None = None


def reviewer_name(request: web.Request) -> str:
    return request[PRINCIPAL].name if PRINCIPAL in request else "local"


class DraftsApi:
    """The routes under `/_/api`."""

    def __init__(self, store: Store, settings: Settings, redactor: Redactor) -> None:
        self._store = store
        self._redactor = redactor
        self._confined_apps = settings.apps.keys()
        self._keep_seconds = clock.seconds_in(settings.review.expire_after) or 0

    def routes(self) -> list[Route]:
        return [
            self._route("GET", "/api/decisions", "app", self._list_untaken),
            self._route("GET", f"/api/drafts/{ID}", "app", self._get_decision),
            self._route("POST", f"/api/drafts/{ID}/taken", "app", self._mark_taken),
            self._route("GET", "/api/drafts", "reviewer", _list_pending),
            self._route("POST", f"/api/drafts/{ID}/decision", "reviewer", self._post_decision),
        ]

    def decide(self, db: Connection, request: web.Request, fields: jsonio.Object, key: str | None = None) -> None:
        """Records the caller's decision on the draft that the request's path names."""
        actions = get_args(Action)
        if fields.get("action") not in actions:
            raise RequestError(400, "bad_action", f"`action` is one of: {', '.join(actions)}.")
        try:
            edits = msgspec.convert(fields, _Edits)
        except msgspec.ValidationError:
            raise RequestError(
                400, "bad_reply", "`sources` is a list of texts, and `handoff` is true or false."
            ) from None
        reply = jsonio.as_text(fields.get("reply"))
        decision = ReviewerDecision(reviewer_name(request), fields["action"], reply, edits.sources, edits.handoff, key)
        inbox.decide(db, request.match_info["id"], decision, self._keep_seconds, self._redactor.logged_draft)

    def _route(self, method: str, path: str, role: Role, view: Callable[[Connection, web.Request], object]) -> Route:
        """A route that answers with what `view` returns, as JSON. The view runs in a thread, with the log open."""

        def respond(request: web.Request) -> web.Response:
            with self._store.open(write=method == "POST") as db:
                return json_response(view(db, request))

        async def handler(request: web.Request) -> web.Response:
            return await asyncio.to_thread(respond, request)

        return Route(method, path, (role,), handler)

    def _post_decision(self, db: Connection, request: web.Request) -> object:
        try:
            body = jsonio.as_object(jsonio.loads(request[BODY]))
        except ValueError:
            raise RequestError(400, "not_json", "The body is not JSON. Send one object.") from None
        self.decide(db, request, body)
        return inbox.get_decision(db, request.match_info["id"])

    def _list_untaken(self, db: Connection, request: web.Request) -> object:
        asked = jsonio.printable(request[QUERY].get("app", ""))
        app = asked or self._confined_app(request)
        self._check_owner(request, app)
        return inbox.list_untaken(db, app)

    def _get_decision(self, db: Connection, request: web.Request) -> Row:
        decision = inbox.get_decision(db, request.match_info["id"])
        self._check_owner(request, decision["app"])
        return decision

    def _mark_taken(self, db: Connection, request: web.Request) -> object:
        decision = self._get_decision(db, request)
        if decision["status"] == "pending":
            raise RequestError(409, "not_decided", "This draft has no decision to take yet. Ask again later.")
        inbox.mark_taken(db, decision["id"])
        return inbox.get_decision(db, decision["id"])

    def _confined_app(self, request: web.Request) -> str | None:
        """The caller's name, if it has an `[apps.NAME]` table."""
        principal = request.get(PRINCIPAL)
        return principal.name if principal and principal.name in self._confined_apps else None

    def _check_owner(self, request: web.Request, owner: str | None) -> None:
        """Raises if the caller is confined, and the drafts that it asks for are not its own."""
        app = self._confined_app(request)
        if app is not None and owner != app:
            message = f"The app `{app}` may see only its own drafts. Use the token of the app that filed them."
            raise RequestError(403, "forbidden_draft", message)


def _list_pending(db: Connection, _: web.Request) -> object:
    rows = inbox.list_drafts(db, "pending", limit=100, unmasked=True)
    return [{name: row[name] for name in _PENDING_FIELDS} for row in rows]
