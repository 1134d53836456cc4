"""The aiohttp application under `/_/`, and the checks that a request passes before it reaches a handler there."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from urllib.parse import parse_qsl

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from playhead import jsonio
from playhead.audit.turned_away import TurnedAwayCounter
from playhead.database.store import LogError
from playhead.errors import RequestError
from playhead.pipeline.messages import AppRequest, error_response
from playhead.server.access import Access
from playhead.server.body import defer_continue, read_body
from playhead.server.routes import parse_request
from playhead.server.tokens import Principal, Role

# The part of a route's path that is an id, which a handler finds in `request.match_info["id"]`.
ID = "{id:[A-Za-z0-9_]+}"

# What a handler finds in its request. The query has no token and no empty value. Where no token is needed, there is
# no principal. The body has been read, so that a handler can run in a thread.
QUERY = web.RequestKey[Mapping[str, str]]("query")
PRINCIPAL = web.RequestKey("principal", Principal)
BODY = web.RequestKey("body", bytes)

_MAX_BODY_BYTES = 4 * 2**20
_ASK_FOR_TOKEN = {"www-authenticate": 'Basic realm="Playhead: any name, and your token as the password"'}
_SECURITY_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cache-control": "no-store",
}


@dataclass(frozen=True)
class Route:
    """An aiohttp route under `/_`, and the roles that may use it. With `roles=None`, anyone may."""

    method: str
    path: str
    roles: tuple[Role, ...] | None
    handler: Handler


def pages_app(access: Access, routes: Iterable[Route], turned_away: TurnedAwayCounter | None) -> web.Application:
    """The application to mount at `/_`."""
    app = web.Application()
    declared: dict[web.AbstractRoute, Route] = {}
    for route in routes:
        methods = ("GET", "HEAD") if route.method == "GET" else (route.method,)
        for method in methods:
            added = app.router.add_route(method, route.path, route.handler, expect_handler=defer_continue)
            declared[added] = route
    for path in ("", "/{path:.*}"):
        app.router.add_route("*", path, _not_found, expect_handler=defer_continue)
    app.middlewares.extend([_add_security_headers, _errors_as_json, _check_caller(access, declared, turned_away)])
    return app


def json_response(value: object, status: int = 200) -> web.Response:
    """A JSON response. Unlike aiohttp's own, it names no charset, which JSON does not have."""
    return web.Response(status=status, content_type="application/json", body=jsonio.dumps(value))


async def redirect_to_console(_: web.Request) -> web.Response:
    return web.Response(status=302, headers={"location": "/_/"} | _SECURITY_HEADERS)


async def _not_found(_: web.Request) -> web.Response:
    raise RequestError(404, "not_found", "There is no such page. The console is at /_/.")


@web.middleware
async def _add_security_headers(request: web.Request, handler: Handler) -> web.StreamResponse:
    response = await handler(request)
    response.headers.update(_SECURITY_HEADERS)
    return response


@web.middleware
async def _errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except ConnectionError:
        return web.Response(status=500)  # the client left, so nobody reads this
    except LogError as error:
        answer = error_response(None, RequestError(503, "log_unavailable", str(error)))
    except RequestError as error:
        answer = error_response(None, error)
        if _must_sign_in(request, error):
            return _sign_in_page(str(error))
    if answer.status == 401:
        answer.headers |= _ASK_FOR_TOKEN
    return web.Response(status=answer.status, headers=answer.headers, body=answer.body)


def _must_sign_in(request: web.Request, error: RequestError) -> bool:
    """Whether a browser has no token that opens this page. After a 403 it would never ask for another."""
    is_page = request.method == "GET" and "text/html" in request.headers.get("accept", "")
    was_typed = request.headers.get("authorization", "").startswith("Basic ")
    return is_page and (error.status == 401 or (error.code == "wrong_role" and was_typed))


def _sign_in_page(message: str) -> web.Response:
    """A 401, on which a browser forgets the token that it has and asks again. It shows the page if the user cancels."""
    page = f'<!doctype html><html lang="en"><title>Playhead</title><p>{escape(message)} <a href="/_/">Sign in</a></p>'
    return web.Response(status=401, content_type="text/html", text=page, headers=_ASK_FOR_TOKEN)


async def sign_out(request: web.Request) -> web.Response:
    """Turns away the token that the link names. Any other has just been typed in, and goes on to the console."""
    if PRINCIPAL in request and request[PRINCIPAL].name == request[QUERY].get("name"):
        return _sign_in_page("You are signed out.")
    return await redirect_to_console(request)


def _check_caller(
    access: Access, declared: Mapping[web.AbstractRoute, Route], turned_away: TurnedAwayCounter | None
) -> Middleware:
    """Middleware that checks the browser, then the token and its role, and only then reads the body."""

    async def check(request: web.Request, parsed: AppRequest, handler: Handler) -> web.StreamResponse:
        access.check_browser(parsed)
        route = declared.get(request.match_info.route)
        if route is None:
            return await _not_found(request)
        if route.roles is not None:
            principal = access.authorize(parsed, request.headers.get("x-playhead-token"), route.roles)
            if principal:
                request[PRINCIPAL] = principal
        request[QUERY] = dict(parse_qsl(parsed.query))
        request[BODY] = await read_body(request, _MAX_BODY_BYTES)
        return await handler(request)

    @web.middleware
    async def check_and_count(request: web.Request, handler: Handler) -> web.StreamResponse:
        parsed, _ = parse_request(request.method, request.raw_path, request.headers.items())
        try:
            return await check(request, parsed, handler)
        except RequestError as error:
            if turned_away:
                turned_away.count(error, parsed.token_name)
            raise

    return check_and_count
