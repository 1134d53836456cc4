"""What every view is given, and how it answers."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, urlencode

from aiohttp import web

from playhead.audit.read.filters import Filter
from playhead.database.store import Connection
from playhead.server.drafts_api import DraftsApi, reviewer_name
from playhead.server.pages import BODY, PRINCIPAL, QUERY
from playhead.settings import Settings

if TYPE_CHECKING:
    from jinja2 import Environment

PAGE_SIZE = 50


@dataclass(frozen=True)
class ViewContext:
    """What a view works with: the request, and the open log."""

    request: web.Request
    db: Connection
    settings: Settings
    drafts: DraftsApi

    @property
    def query(self) -> Mapping[str, str]:
        return self.request[QUERY]

    @property
    def form(self) -> dict[str, str]:
        return _form(self.request)

    @property
    def may_review(self) -> bool:
        return _may_review(self.request)

    @property
    def reviewer(self) -> str:
        return reviewer_name(self.request)

    @property
    def filter(self) -> Filter:
        return Filter.parse(self.query)

    @property
    def page_number(self) -> int:
        page = self.query.get("page", "")
        return max(1, int(page)) if page.isdecimal() and len(page) < 10 else 1

    @property
    def offset(self) -> int:
        return (self.page_number - 1) * PAGE_SIZE


def render(request: web.Request, template: str, status: int = 200, **values: object) -> web.Response:
    """A page from a template, which also gets `page_path`, `query`, `principal`, `may_review` and `link`."""
    page_path = request.path.removeprefix("/_")

    def link(path: str = page_path, **changes: object) -> str:
        """The URL of a page with this request's filters, some of them changed."""
        query = urlencode({name: value for name, value in {**request[QUERY], "page": None, **changes}.items() if value})
        return f"/_{path}?{query}" if query else f"/_{path}"

    shared = {
        "page_path": page_path,
        "query": request[QUERY],
        "principal": request.get(PRINCIPAL),
        "may_review": _may_review(request),
        "link": link,
    }
    html = _environment().get_template(template).render(values | shared)
    return web.Response(status=status, content_type="text/html", charset="utf-8", body=html.encode(errors="replace"))


def problem_page(request: web.Request, status: int, message: str) -> web.Response:
    """An error page. It holds what was typed, so that a filter can be corrected and a form sent again."""
    return render(request, "problem.html", status, message=message, form=_form(request), is_filter=status == 400)


def redirect(path: str, /, **query: str) -> web.Response:
    return web.Response(status=303, headers={"location": f"{path}?{urlencode(query)}".rstrip("?")})


async def static_file(request: web.Request) -> web.Response:
    name = request.match_info["name"]
    content_type = "text/css; charset=utf-8" if name.endswith(".css") else "image/svg+xml"
    body = (files(__package__) / "static" / name).read_bytes()
    if name.endswith(".css"):
        body += (files("playhead_gate.reports") / "report.css").read_bytes()
    return web.Response(headers={"content-type": content_type}, body=body)


def _may_review(request: web.Request) -> bool:
    principal = request.get(PRINCIPAL)
    return principal is None or principal.role == "reviewer"


def _form(request: web.Request) -> dict[str, str]:
    return dict(parse_qsl(request[BODY].decode(errors="replace"), keep_blank_values=True))


@cache
def _environment() -> "Environment":
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    loader = ChoiceLoader([PackageLoader("playhead_console.web"), PackageLoader("playhead_gate.reports", ".")])
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "number": lambda value: "-" if value is None else f"{value:,.0f}",
        "percent": lambda value: "-" if value is None else f"{value:.1%}",
        "dollars": lambda value: "-" if value is None else f"${value:,.4f}" if 0 < value < 0.1 else f"${value:,.2f}",
        "json": lambda value: json.dumps(value, ensure_ascii=False, indent=2),
        "marked": lambda text: re.split(r"(\[-.*?-\]|\{\+.*?\+\})", text),
        "time": lambda at: at[:19].replace("T", " "),
    }
    return environment
