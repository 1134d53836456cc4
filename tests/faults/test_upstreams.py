"""Upstreams that do not speak HTTP as they should."""

import gzip
import queue
import socketserver
import threading
from contextlib import suppress

import httpx
import pytest

from tests.support.load import MIB, needs_linux, peak_memory
from tests.support.project import chat_body, said
from tests.support.provider import Raw
from tests.support.recordings import chat_events, chat_reply

OK = b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\n"
GARBAGE = {
    "nothing": b"",
    "another protocol": b"SSH-2.0-Example\r\n\r\n",
    "noise": bytes(range(256)) * 8,
    "an endless header": OK + b"x-filler: " + b"x" * 200_000,
    "a body that is too short": OK + b"content-length: 100\r\n\r\n{}",
    "a bad chunk": OK + b"transfer-encoding: chunked\r\n\r\nzz\r\n{}",
    "false gzip": OK + b"content-encoding: gzip\r\ncontent-length: 12\r\n\r\nnot gzip at.",
    "a switch of protocols": b"HTTP/1.1 101 Switching Protocols\r\nconnection: upgrade\r\nupgrade: other\r\n\r\n",
}


class Babbler(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError):
            self.request.recv(65536)
            self.request.sendall(self.server.reply)
            if self.server.later:
                self.request.sendall(self.server.later.get())
            self.request.shutdown(1)
            while self.request.recv(65536):
                pass


@pytest.fixture(scope="module")
def babbler():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Babbler) as server:
        server.daemon_threads, server.later = True, None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def server(module_project, module_provider, babbler):
    module_project.settings(f"""
        upstreams.babbler.url = "http://127.0.0.1:{babbler.server_address[1]}"
        upstreams.impatient-babbler = {{ url = "http://127.0.0.1:{babbler.server_address[1]}", timeout = 1 }}
        upstreams.impatient = {{ url = "{module_provider.url}", timeout = 0.2 }}
        upstreams.keyed = {{ url = "{module_provider.url}/base", api_key_env = "VENDOR_KEY" }}
    """)
    server = module_project.serve("--cassette", "tape", env={"VENDOR_KEY": "the-proxys-key"})
    yield server
    server.stop()


@pytest.fixture(autouse=True)
def _fresh_provider(module_provider):
    module_provider.reset()


def ask(server, upstream, **fields):
    return server.request("POST", f"/{upstream}/v1/chat/completions", json=chat_body(**fields))


@pytest.mark.parametrize("name", GARBAGE)
def test_garbage_is_a_502_with_a_row_and_no_take(server, module_project, babbler, name):
    babbler.reply = GARBAGE[name]

    answer = ask(server, "babbler")

    assert (answer.status_code, module_project.rows()[-1]["outcome"]) == (502, "upstream_error")
    assert "Error)" not in answer.text, "the name of a Python class explains nothing"
    assert module_project.takes("tape") == []


def test_a_header_that_is_not_text_does_not_spoil_a_good_reply(server, babbler):
    babbler.reply = OK + b"x-region: Z\xfcrich\r\n\r\n" + chat_reply()

    assert said(ask(server, "cassette/odd/babbler")) == "Hello."


def test_a_stream_that_hangs_is_broken_off(server, module_project, module_provider):
    module_provider.reply = Raw([chat_events()[0], 60], content_type="text/event-stream")

    with pytest.raises(httpx.RemoteProtocolError):
        ask(server, "impatient", stream=True)

    assert module_provider.requests[0].cancelled.wait(30)
    assert (module_project.rows()[-1]["outcome"], module_project.takes("tape")) == ("upstream_error", [])


def test_garbage_in_the_middle_of_a_stream_does_not_outlast_the_timeout(server, babbler, monkeypatch):
    event = chat_events()[0]
    babbler.reply = OK + b"transfer-encoding: chunked\r\n\r\n%x\r\n%s\r\n" % (len(event), event)
    monkeypatch.setattr(babbler, "later", queue.Queue())
    url = f"{server.url}/impatient-babbler/v1/chat/completions"

    with httpx.stream("POST", url, json=chat_body(stream=True), timeout=30) as answer:
        babbler.later.put(b"not a chunk\r\n")
        with pytest.raises(httpx.RemoteProtocolError):
            answer.read()


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_the_proxys_key_never_follows_a_redirect(server, module_provider, provider, status):
    module_provider.reply = Raw([b""], status, headers={"location": f"{provider.url}/v1/chat/completions"})

    answer = ask(server, "keyed")

    assert (answer.status_code, provider.requests) == (status, [])
    assert "the-proxys-key" not in f"{answer.headers.items()}{answer.text}"


@pytest.mark.parametrize("path", ["/%2e%2e/admin", "/v1/..%2f..%2fadmin", "/%252e%252e/admin", "/..;/admin", "/..%5ca"])
def test_a_path_cannot_leave_its_upstreams_base(server, module_provider, path):
    assert "may not leave its upstream" in server.request("GET", f"/keyed{path}").text
    assert module_provider.requests == []


@needs_linux
@pytest.mark.parametrize("opening", [b'{"a": "', b"data: "])
def test_a_bomb_of_4_gib_is_cut_off_at_the_limit(server, module_provider, measured, opening):
    bomb = gzip.compress(opening) + gzip.compress(b"a" * 16 * MIB) * 256
    module_provider.reply = Raw([bomb], headers={"content-encoding": "gzip"})

    with measured(server):
        answer = ask(server, "openai")

    assert (answer.status_code, "larger than 128 MiB" in answer.text) == (502, True)
    assert peak_memory(server) < 1024
