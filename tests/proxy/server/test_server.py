"""Which route a request's target leads to, and when its body is asked for."""

import socket
from urllib.parse import urlsplit

import pytest


@pytest.fixture(scope="module")
def server(module_project):
    return module_project.serve("--mode", "replay")


def status_line(server, request_line, *headers):
    head = "\r\n".join([f"{request_line} HTTP/1.1", "Host: localhost", *headers, "", ""])
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=30) as connection:
        connection.sendall(head.encode())
        return connection.makefile().readline()


@pytest.mark.parametrize(
    ("request_line", "status"),
    [
        ("GET /", 302),
        ("POST /", 404),
        ("GET /favicon.ico", 404),
        ("GET /_", 200),
        ("HEAD /_/health", 200),
        ("POST /_/health", 404),
        ("GET //_//health", 200),
        ("GET /run/nightly/_/api/decisions", 200),
        ("GET /_/%68ealth", 404),
        ("GET /_/api/drafts/a%2Fb", 404),
        ("OPTIONS *", 400),
        ("CONNECT 127.0.0.1:9", 400),
        ("GET http://127.0.0.1:9/_/health", 400),
    ],
)
def test_an_unusual_target_finds_its_route(server, request_line, status):
    assert status_line(server, request_line).split()[1] == str(status)


@pytest.mark.parametrize(
    ("path", "header", "status"),
    [
        ("/_/api/drafts/a/decision", "Accept: */*", 100),
        ("/_/api/drafts/a/decision", "Origin: http://other.example", 403),
        ("/_/nothing", "Accept: */*", 404),
        ("/openai/v1/chat/completions", "Accept: */*", 100),
        ("/openai/v1/chat/completions", "Origin: http://other.example", 403),
    ],
)
def test_a_body_is_asked_for_only_after_the_checks(server, path, header, status):
    line = status_line(server, f"POST {path}", header, "Content-Length: 2", "Expect: 100-continue")
    assert line.split()[1] == str(status)
