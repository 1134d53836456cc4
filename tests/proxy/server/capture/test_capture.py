"""Clients with a hard-coded address, under `[capture]`. Every host is `.invalid`, a stand-in's, or only replayed."""

import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
import requests
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

import playhead
from tests.support.network import TlsProvider, company_proxy
from tests.support.project import chat_body
from tests.support.provider import Raw
from tests.support.recordings import interaction, vcr_file

CHAT = "https://model.invalid/v1/chat/completions"
WEATHER = "https://weather.invalid/v2/oslo?units=c"
SECRET = "notARealSecret0123456789"


@pytest.fixture
def block(project, provider, monkeypatch):
    monkeypatch.chdir(project.folder)

    def block(mode, more=""):
        project.settings(f"""
            [upstreams.stand-in]
            url = "{provider.url}"
            hosts = ["model.invalid", "weather.invalid", "*.aws.invalid"]
            {more}
        """)
        return playhead.use_cassette("c", mode=mode, capture=True)

    return block


def curl(url):
    return subprocess.run(["curl", "--silent", url], capture_output=True, text=True, timeout=60).stdout


CLIENTS = {"httpx": lambda url: httpx.get(url).text, "requests": lambda url: requests.get(url).text, "curl": curl}


@pytest.mark.parametrize("scheme", ["https", "http"])
@pytest.mark.parametrize("client", CLIENTS)
def test_a_tool_s_call_is_recorded_and_replayed(block, provider, client, scheme):
    if client == "curl" and not shutil.which("curl"):
        pytest.skip("needs curl")
    provider.reply = Raw.json({"sky": "grey"})
    for mode in ("auto", "replay"):
        with block(mode) as recording:
            assert json.loads(CLIENTS[client](WEATHER.replace("https", scheme))) == {"sky": "grey"}

    assert [(seen.path, seen.query) for seen in provider.requests] == [("/v2/oslo", "units=c")]
    assert [(each.upstream, each.source, each.model) for each in recording.exchanges] == [("stand-in", "replay", None)]


def test_a_model_s_call_is_checked_and_masked_and_a_tool_s_is_not(block, provider):
    provider.queue("Maybe.", Raw.json({"sent": True}))
    more = '[privacy]\nmask = ["email"]\n[contracts.yes]\none_of = ["Yes."]\nfallback = "Yes."\nmatch.model = "*"'
    with block("auto", more) as recording:
        reply = httpx.post(CHAT, json=chat_body("I am a@example.com"))
        sent = httpx.post("https://weather.invalid/v3/messages", json={"to": "a@example.com"})

    assert (reply.json()["choices"][0]["message"]["content"], sent.json()) == ("Yes.", {"sent": True})
    assert [b"a@example.com" in seen.body for seen in provider.requests] == [False, True]
    assert [(each.api, each.verdict) for each in recording.exchanges] == [
        ("openai-chat", "refused"),
        (None, "unchecked"),
    ]


@pytest.mark.parametrize(
    ("upstream", "host", "path"),
    [
        ("openai", "api.openai.com", "/v1/chat/completions"),
        ("anthropic", "api.anthropic.com", "/v1/messages"),
        ("gemini", "generativelanguage.googleapis.com", "/v1beta/models/m:generateContent"),
    ],
)
def test_a_provider_s_own_host_replays_a_take_made_through_a_base_url(block, provider, upstream, host, path):
    with block("auto", f'[upstreams.{upstream}]\nurl = "{provider.url}"'):
        recorded = httpx.post(f"{os.environ['PLAYHEAD_URL']}/{upstream}{path}", json=chat_body())
    with block("replay") as recording:
        assert os.environ["HTTPS_PROXY"].startswith("http://127.0.0.1:")
        replayed = httpx.post(f"https://{host}{path}", json=chat_body())

    assert replayed.json() == recorded.json()
    assert [(each.upstream, each.source) for each in recording.exchanges] == [(upstream, "replay")]


def test_a_tool_s_404_headers_and_cookies(block, project, provider):
    headers = [("link", "<b>; rel=next"), ("set-cookie", f"a={SECRET}"), ("set-cookie", "b=2")]
    provider.reply = Raw([b"{}"], 404, headers=headers)
    with block("auto"):
        assert dict(httpx.get(WEATHER).cookies) == {"a": SECRET, "b": "2"}
    with block("replay"):
        replayed = httpx.get(WEATHER)

    assert (replayed.status_code, replayed.headers["link"]) == (404, "<b>; rel=next")
    assert SECRET not in project.takes()[0].read_text()


def test_a_miss_fails_the_run_even_if_it_is_swallowed(block, provider):
    with pytest.raises(playhead.CassetteMissError, match="no take"), block("replay"):
        assert httpx.get("https://unlisted.invalid/a").status_code == 400


def test_a_refused_certificate_names_the_host_and_fails_the_run(block):
    refused = pytest.raises(playhead.CassetteMissError, match=r"certificate for weather\.invalid.*ignore")
    with refused, block("auto"), pytest.raises(httpx.ConnectError):
        httpx.get(WEATHER, verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))


def test_a_tunnel_that_is_not_http_is_refused_in_replay(block):
    def speak_postgres():
        proxy = urlsplit(os.environ["HTTPS_PROXY"])
        with socket.create_connection((proxy.hostname, proxy.port), timeout=30) as client, suppress(ConnectionError):
            client.sendall(b"CONNECT db.invalid:5432 HTTP/1.1\r\n\r\n")
            client.recv(100)
            client.sendall(b"\0\0\0\x08\x04\xd2\x16/")
            assert client.recv(100) == b""

    with pytest.raises(playhead.CassetteMissError, match=r"db\.invalid:5432 does not carry HTTP"), block("replay"):
        speak_postgres()


def test_ignored_hosts_and_upstreams_go_through_the_company_s_proxy_and_are_verified(block, tmp_path, monkeypatch):
    tls = TlsProvider(tmp_path)
    tls.reply = Raw.json({"inside": True})
    url = tls.url.replace("127.0.0.1", "inside.invalid")
    with company_proxy() as company:
        monkeypatch.setenv("HTTPS_PROXY", f"http://me:p%40ss@{company.address}")
        with block("replay", '[capture]\nignore = ["inside.*"]') as recording:
            assert httpx.get(url, verify=ssl.create_default_context(cafile=tls.ca_file)).json() == {"inside": True}
        with block("auto"):
            assert "certificate is not trusted" in httpx.get(url).text
    tls.stop()

    assert (recording.exchanges, len(company.seen), len(tls.requests)) == ([], 2, 1)


def test_loopback_is_left_alone_even_by_a_client_that_sends_it_to_the_proxy(block, provider):
    provider.reply = Raw.json({"local": True})
    with block("replay") as recording:
        assert httpx.get(provider.url, proxy=os.environ["HTTP_PROXY"]).json() == {"local": True}

    assert recording.exchanges == []


def test_only_the_app_s_environment_trusts_the_authority_and_its_key_is_in_no_file(block):
    with block("replay"):
        bundle = Path(os.environ["SSL_CERT_FILE"])
        assert bundle.read_text().count("BEGIN CERTIFICATE") > 10

    assert os.environ.get("SSL_CERT_FILE") != str(bundle)
    assert [file for file in bundle.parent.iterdir() if "PRIVATE KEY" in file.read_text()] == []


def signature_of(request, key):
    auth = SigV4Auth(Credentials("AKIDEXAMPLE", key), "bedrock", "us-east-1")
    return auth.signature(auth.string_to_sign(request, auth.canonical_request(request)), request)


def test_a_signed_request_is_still_valid_upstream_and_replays_with_other_credentials(block, project, provider):
    def converse(key):
        request = AWSRequest("POST", "https://a.aws.invalid/model/m/converse", data=b'{"messages": []}')
        SigV4Auth(Credentials("AKIDEXAMPLE", key), "bedrock", "us-east-1").add_auth(request)
        return httpx.post(request.url, content=request.data, headers=dict(request.headers)).status_code

    with block("auto"):
        converse(SECRET)
    with block("replay"):
        assert converse("dummy") == 200

    (seen,) = provider.requests
    signed = {"x-amz-date": seen.headers["x-amz-date"]}
    arrived = AWSRequest("POST", f"https://{seen.headers['host']}{seen.path}", signed, seen.body)
    arrived.context["timestamp"] = seen.headers["x-amz-date"]
    assert seen.headers["authorization"].endswith(signature_of(arrived, SECRET))
    assert "Signature" not in project.takes()[0].read_text()


def test_a_token_exchange_leaves_no_credential_and_replays_with_dummies(block, project, provider):
    provider.queue(Raw.json({"access_token": f"{SECRET}t", "expires_in": 60}), Raw.json({"sky": "grey"}))
    for mode, name, secret in (("auto", "shop", SECRET), ("replay", "dummy", "dummy")):
        with block(mode):
            form = {"grant_type": "client_credentials", "client_id": name, "client_secret": secret, "scope": "read"}
            token = httpx.post("https://weather.invalid/token", data=form).json()["access_token"]

            assert httpx.get(WEATHER, headers={"authorization": f"Bearer {token}"}).json() == {"sky": "grey"}
    assert provider.requests[1].headers["authorization"] == f"Bearer {SECRET}t"
    assert not any(SECRET in take.read_text() for take in project.takes())


def test_a_vcrpy_cassette_of_several_hosts_replays_whole(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    tool = interaction(request={"method": "GET", "uri": WEATHER, "body": None}, response={"body": {"string": "[1]"}})
    project.write("cassettes/old.yaml", vcr_file(interaction(request={"uri": CHAT}), tool))

    with playhead.use_cassette("old.yaml", mode="replay", capture=True):
        assert httpx.post(CHAT, json=chat_body()).status_code == 200
        assert httpx.get(WEATHER).json() == [1]


APP = f"""
import os, sys, urllib.request
if "https_proxy" not in os.environ:
    sys.exit("no proxy")
urllib.request.urlopen("{WEATHER}").read()
"""


def test_the_command_and_pytest_capture(block, project, provider):
    block("auto")
    provider.reply = Raw.json({})
    project.write("app.py", APP)
    project.write("test_app.py", "def test_it(playhead):\n    import app")

    assert "1 to other hosts" in project.playhead("run", "--capture", sys.executable, "app.py", code=0).stderr
    assert "no take" in project.run("pytest", "--playhead-capture", code=1).stdout
    assert len(provider.requests) == 1


def test_serve_is_never_a_proxy(project, provider):
    project.settings("capture.enabled = true")
    server = project.serve()

    assert httpx.get("http://weather.invalid/", proxy=server.url).status_code in (400, 403, 404)
    with pytest.raises(httpx.ProxyError):
        httpx.get(WEATHER, proxy=server.url)
