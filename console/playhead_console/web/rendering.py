"""What every view is given, and how it answers."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from playhead.audit.read.filters import Filter
from playhead.database.store import Connection
from playhead.pipeline.messages import AppResponse
from playhead.server.drafts_api import DraftsApi
from playhead.server.pages import PageRequest
from playhead.settings import Settings

if TYPE_CHECKING:
    from jinja2 import Environment

PAGE_SIZE = 50


@dataclass(frozen=True)
class Scene:
    visit: PageRequest
    db: Connection
    settings: Settings
    drafts: DraftsApi

    @property
    def filter(self) -> Filter:
        return Filter.parse(self.visit.query)

    @property
    def page_number(self) -> int:
        page = self.visit.query.get("page", "")
        return max(1, int(page)) if page.isdecimal() and len(page) < 10 else 1

    @property
    def offset(self) -> int:
        return (self.page_number - 1) * PAGE_SIZE


def render(visit: PageRequest, template: str, status: int = 200, **values: object) -> AppResponse:
    def link(path: str = visit.path, **changes: object) -> str:
        """A page with today's filters, some of them changed."""
        query = urlencode({name: value for name, value in {**visit.query, "page": None, **changes}.items() if value})
        return f"/_{path}?{query}" if query else f"/_{path}"

    page = _environment().get_template(template).render(values, visit=visit, query=visit.query, link=link)
    return AppResponse(status, {"content-type": "text/html; charset=utf-8"}, page.encode(errors="replace"))


def problem_page(visit: PageRequest, status: int, message: str) -> AppResponse:
    """What was typed is shown again, so that a filter can be corrected and an edit is not lost."""
    return render(
        visit, "problem.html", status, message=message, typed=visit.form.get("reply"), is_filter=status == 400
    )


def redirect(path: str, **query: str) -> AppResponse:
    return AppResponse(303, {"location": f"/_{path}?{urlencode(query)}".rstrip("?")}, b"")


async def static_file(visit: PageRequest) -> AppResponse:
    name = visit.arguments[0]
    kind = "text/css; charset=utf-8" if name.endswith(".css") else "image/svg+xml"
    return AppResponse(200, {"content-type": kind}, (files(__package__) / "static" / name).read_bytes())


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
        "time": lambda at: at[:19].replace("T", " "),
    }
    return environment
