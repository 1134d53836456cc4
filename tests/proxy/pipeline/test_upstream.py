"""What the provider is sent, and routes that are only passed through."""

import io
import socket

import openai
import pytest

from tests.support.clients import gemini_client
from tests.support.project import chat_body
from tests.support.provider import RESET, Raw
from tests.support.recordings import chat_reply, miss_message

UNREAD = {
    "/v1/embeddings": Raw.json({"data": [{"embedding": [0.1, 1e-9]}]}),
    "/v1/audio/speech": Raw([bytes(range(256)), b"\x1f\x8b"], content_type="audio/mpeg"),
    "/v1/completions": Raw([b'data: {"choices": []}\n\n', b"data: [DONE]\n\n"], content_type="text/event-stream"),
    "/v1/files/a%2Fb%3Ac": Raw([b""], status=204),
}


@pytest.fixture(scope="module")
def server(module_project, module_provider):
    module_project.settings(f"""
        [upstreams.keyed]
        url = "{module_provider.url}/api/v1"
        api_key_env = "VENDOR_KEY"

        [upstreams.slow]
        url = "{module_provider.url}"
        timeout = 0.05
    """)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        down = f"down=http://127.0.0.1:{unused.getsockname()[1]}"
        yield module_project.serve("--upstream", down, env={"VENDOR_KEY": "the-proxys-key"})


@pytest.fixture(autouse=True)
def _fresh_provider(module_provider):
    module_provider.reset()


@pytest.mark.parametrize("path", UNREAD)
def test_a_route_without_model_text_records_and_replays_untouched(server, module_provider, path):
    module_provider.reply = reply = UNREAD[path]

    for source in ("live", "replay"):
        answer = server.request("POST", f"/cassette/unread/openai{path}?a=%2F", json={"input": "Hi"})
        assert (answer.status_code, answer.content) == (reply.status, b"".join(reply.chunks))
        assert (answer.headers["x-playhead-source"], answer.headers["x-playhead-verdict"]) == (source, "unchecked")
    assert [(seen.path, seen.query) for seen in module_provider.requests] == [(path, "a=%2F")]


def test_the_provider_is_asked_only_for_an_encoding_that_we_decode(server, module_provider):
    server.chat(headers={"accept-encoding": "br, zstd, compress"})

    assert module_provider.requests[0].headers["accept-encoding"] == "gzip"


def test_the_apps_headers_are_forwarded_and_ours_are_not(server, module_provider):
    module_provider.reply = Raw([chat_reply()], headers={"x-request-id": "req_1", "set-cookie": "a=b"})

    answer = server.chat(headers={"x-playhead-app": "shop", "x-custom": "kept"})

    [seen] = module_provider.requests
    assert (seen.headers["x-custom"], answer.headers["x-request-id"]) == ("kept", "req_1")
    assert "x-playhead-app" not in seen.headers


def test_an_upstreams_own_key_replaces_the_callers_and_v1_is_not_doubled(server, module_provider):
    server.request("POST", "/keyed/v1/chat/completions?key=mine", json=chat_body(), headers={"api-key": "mine"})

    [seen] = module_provider.requests
    assert (seen.path, seen.query, seen.headers["api-key"]) == ("/api/v1/chat/completions", "", "the-proxys-key")


def test_azures_client_needs_only_its_endpoint_changed(server, module_provider):
    client = openai.AzureOpenAI(azure_endpoint=f"{server.url}/openai", api_key="test", api_version="v")

    assert client.chat.completions.create(**chat_body()).choices[0].message.content == "Hello."
    [seen] = module_provider.requests
    assert (seen.path, seen.query) == ("/openai/deployments/fake-model/chat/completions", "api-version=v")


def test_a_redirect_is_passed_on_and_not_followed(server, module_provider):
    module_provider.reply = Raw([b""], status=307, headers={"location": f"{module_provider.url}/elsewhere"})

    assert server.chat().status_code == 307
    assert len(module_provider.requests) == 1


@pytest.mark.parametrize(
    ("upstream", "reply", "cause"),
    [("down", None, "connection refused"), ("slow", Raw([30]), "timed out"), ("openai", Raw([b"{", RESET]), "closed")],
)
def test_an_upstream_that_gives_no_reply_is_a_502_that_may_be_retried(server, module_provider, upstream, reply, cause):
    module_provider.reply = reply

    answer = server.request("POST", f"/{upstream}/v1/chat/completions", json=chat_body())

    assert (answer.status_code, answer.headers.get("x-should-retry")) == (502, None)
    assert cause in answer.json()["error"]["message"]


def test_a_websocket_gets_a_clear_error(server):
    answer = server.request("GET", "/openai/v1/realtime", headers={"connection": "upgrade", "upgrade": "websocket"})

    assert "WebSockets are not supported" in miss_message(answer)


def test_a_signed_request_replays_but_cannot_go_live(server):
    def converse(authorization):
        headers = {"authorization": authorization}
        return server.request("POST", "/cassette/aws/bedrock/model/m/converse", json={"messages": []}, headers=headers)

    assert "AWS_BEARER_TOKEN_BEDROCK" in converse("AWS4-HMAC-SHA256 Credential=x").json()["message"]
    converse("Bearer test")
    assert converse("AWS4-HMAC-SHA256 Credential=x").headers["x-playhead-source"] == "replay"


def test_geminis_two_step_upload_stays_in_its_cassette(server, module_provider):
    module_provider.queue(
        Raw.json({}, x_goog_upload_url=f"{module_provider.url}/upload/v1/files?upload_id=1"),
        Raw.json({"file": {"name": "files/one"}}, x_goog_upload_status="final"),
    )
    files = gemini_client(f"{server.url}/cassette/upload").files

    names = [files.upload(file=io.BytesIO(b"\xffdata"), config={"mime_type": "image/png"}).name for _ in range(2)]

    assert names == ["files/one", "files/one"]
    assert [seen.body for seen in module_provider.requests][1:] == [b"\xffdata"]
