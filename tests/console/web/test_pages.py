import csv
import io
import time

import pytest
from bs4 import BeautifulSoup

from playhead import clock
from playhead.audit.derived import search
from tests.support.logs import only_sqlite
from tests.support.project import Server, said, wait_until
from tests.support.sample_log import fill
from tests.support.suite import CONTRACT, Tickets, category

LISTS = ("/", "/refusals", "/exchanges", "/gate", "/inbox", "/inbox?decided=1")


def console_of(log):
    return Server(log.project.start("playhead", "audit", "console", "--port", "0"))


def read(server, path, status=200):
    response = server.request("GET", f"/_{path}")
    assert response.status_code == status, response.text
    return BeautifulSoup(response.text, "html.parser")


@pytest.fixture(scope="module")
def console(module_log):
    with module_log.store.open(write=True) as db:
        fill(db, 700, days=5)
    module_log.add({"at": clock.now(), "app": "R&D", "prompt": "user: =Ünï", "reasons": [("schema", None)]})
    return console_of(module_log)


def test_the_overview_agrees_with_the_command(console, module_log):
    (stats,) = module_log.json("stats", "--since", "30d")

    tiles = [tile.text for tile in read(console, "/").select(".tiles strong")]

    assert tiles[:2] == [str(stats["exchanges"]), f"{stats['refusal_rate']:.1%}"]


@pytest.mark.parametrize(("since", "bars"), [("24h", 25), ("7d", 8), ("0001-01-01", 400)])
def test_a_chart_has_a_bar_for_every_step_even_an_empty_one(console, since, bars):
    assert len(read(console, f"/?since={since}").select_one(".chart").select("g")) == bars


def test_paging_keeps_the_filter_and_shows_each_row_once(console, module_log):
    links, path = [], "/exchanges?app=search"
    while path:
        page = read(console, path)
        links += [link["href"].rpartition("/")[2] for link in page.select("td a")]
        path = (following := page.select_one("[rel=next]")) and following["href"].removeprefix("/_")

    assert links == [row["id"] for row in module_log.json("exchanges", "--app", "search")]
    assert len(links) > 150


def test_an_export_holds_what_the_filter_shows(console, module_log):
    link = read(console, "/exchanges?app=R%26D").find("a", string="CSV")["href"]

    (row,) = csv.DictReader(io.StringIO(console.request("GET", link).content.decode("utf-8-sig")))

    assert row["prompt"] == "user: =Ünï"
    assert console.request("GET", "/_/refusals.json").json() == module_log.json("refusals")


def test_search_finds_refusals_by_their_conversation(console):
    assert [tag.text for tag in read(console, "/refusals?text=Ünï").select("td .tag")] == ["schema"]


@pytest.mark.parametrize(
    "query",
    ["page=0", "page=999999999", "page=-1", "app=%00%ff", "text=%22%27%00a", "since=9999-12-31", "until=0001-01-01"],
)
def test_an_odd_address_still_gets_its_page(console, query):
    for path in ("/", "/refusals", "/exchanges", "/inbox"):
        assert read(console, f"{path}?{query}").h1


def test_a_bad_filter_can_be_corrected_where_it_is_reported(console):
    page = read(console, "/refusals?since=lately&app=triage", 400)

    assert "is not a time" in page.select_one("[role=alert]").text
    assert [field["value"] for field in page.select("input")] == ["lately", "triage"]


@pytest.mark.parametrize("path", ["/exchanges/1", "/gate/1", "/inbox/1", "/nowhere"])
def test_what_is_not_there_gets_a_page_that_says_so(console, path):
    assert read(console, path, 404).select_one("[role=alert]")


def test_the_console_alone_is_no_proxy(console):
    assert console.chat().status_code == 404


def test_an_empty_log_says_so_on_every_page(log):
    log.execute("select 1")
    console = console_of(log)

    assert all(read(console, path).select(".empty") for path in LISTS)


@only_sqlite
def test_text_is_indexed_under_steady_traffic(log):
    server = log.project.serve("--mode", "live")

    def is_indexing():
        time.sleep(0.05)  # paces the traffic
        said(server.chat())
        return log.execute("select indexed_seq from log_state")[0][0]

    wait_until(is_indexing)
    with log.store.open() as db:
        wait_until(lambda: search.backlog(db) == 0)


@pytest.mark.parametrize(
    ("text", "shown"), [("masked", ["Ticket 2"]), ("none", []), ("full", ["Ticket 2", "zeppelin"])]
)
def test_a_gate_run_leaves_a_report_with_only_the_text_that_the_log_may_keep(log, provider, text, shown):
    tickets = Tickets(log.project, provider)
    tickets.settings(f'{CONTRACT}\n[audit]\ntext = "{text}"', contract='"ticket"')
    tickets.save()
    tickets.replies = {2: category("zeppelin")}
    tickets.candidate(code=1)
    console = console_of(log)

    history = read(console, "/gate")
    report = read(console, history.select_one("td a")["href"].removeprefix("/_")).text

    assert [tag.text for tag in history.select("td .tag")] == ["blocked", "passed"]
    assert "broke (1): t2" in report
    assert [words for words in ("Ticket 2", "zeppelin") if words in report] == shown
