"""Upstreams behind a company's proxy or a private certificate authority, and keys that the proxy holds."""

import pytest

from tests.support.clients import anthropic_client, gemini_client, openai_client
from tests.support.network import TlsProvider, company_proxy
from tests.support.project import chat_body, said


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    provider = TlsProvider(tmp_path_factory.mktemp("tls"))
    yield provider
    provider.stop()


@pytest.fixture
def tunnel():
    with company_proxy() as server:
        yield server


@pytest.fixture
def serve(project, provider, tls):
    project.settings(f"""
        [upstreams]
        private = {{ url = "{tls.url}", ca_file = "{tls.ca_file}" }}
        untrusted = {{ url = "{tls.url}" }}
        no-certificate = {{ url = "{tls.url}", ca_file = "playhead.toml" }}
        no-tls = {{ url = "{provider.url.replace("http:", "https:")}" }}
    """)
    return lambda **env: project.serve(env=env)


def ask(server, upstream):
    headers = {"authorization": "Bearer the-apps-key"}
    return server.request("POST", f"/{upstream}/v1/chat/completions", json=chat_body(), headers=headers)


def test_a_private_authority_is_trusted_only_by_the_upstream_that_names_it(serve):
    server = serve()

    assert said(ask(server, "private")) == "Hello."
    assert "a private authority goes in `ca_file`" in ask(server, "untrusted").text
    assert "holds no certificate" in ask(server, "no-certificate").text
    assert "it may speak plain http://" in ask(server, "no-tls").text


def test_ssl_cert_file_is_trusted_by_every_upstream(serve, tls):
    assert said(ask(serve(SSL_CERT_FILE=str(tls.ca_file)), "untrusted")) == "Hello."


@pytest.mark.parametrize(("variable", "scheme"), [("HTTPS_PROXY", "http://"), ("https_proxy", "")])
def test_https_goes_through_the_companys_proxy_which_sees_no_key(serve, tls, tunnel, variable, scheme):
    server = serve(**{variable: f"{scheme}me:p%40ss@{tunnel.address}", "HTTP_PROXY": tunnel.address})

    assert said(ask(server, "private")) == "Hello."
    assert said(ask(server, "openai")) == "Hello.", "a local model is reached directly"

    [headers] = tunnel.seen
    assert "the-apps-key" not in headers
    assert "proxy-authorization" not in tls.requests[-1].headers


def test_no_proxy_exempts_a_host(serve, tunnel):
    assert said(ask(serve(HTTPS_PROXY=tunnel.address, NO_PROXY="example.com, 127.0.0.1"), "private")) == "Hello."
    assert tunnel.seen == []


@pytest.mark.parametrize(("scheme", "problem"), [("http", "did not let it through"), ("socks5", "SOCKS")])
def test_a_proxy_that_cannot_be_used_is_named_without_its_password(serve, tunnel, scheme, problem):
    server = serve(HTTPS_PROXY=f"{scheme}://me:hunter2@{tunnel.address}")

    answer = ask(server, "private")
    server.stop()

    assert ("HTTPS_PROXY" in answer.text, problem in answer.text) == (True, True)
    assert "hunter2" not in answer.text + server.output


def test_an_app_carries_only_its_token_and_each_provider_gets_the_proxys_key(project, provider):
    names = ("openai", "anthropic", "gemini")
    project.settings("\n".join(f'upstreams.{name}.api_key_env = "HELD_KEY"' for name in names))
    token = project.playhead("token", "add", "app", "shop").stdout.strip()
    server = project.serve(env={"HELD_KEY": "the-proxys-key"})

    openai_client(server.url, token).chat.completions.create(**chat_body())
    anthropic_client(server.url, token).messages.create(**chat_body(max_tokens=10))
    gemini_client(server.url, token).models.generate_content(model="fake-model", contents="Hi")

    headers = ("authorization", "x-api-key", "x-goog-api-key")
    sent = [seen.headers[name] for seen, name in zip(provider.requests, headers, strict=True)]
    assert sent == ["Bearer the-proxys-key", "the-proxys-key", "the-proxys-key"]
    assert token not in str(provider.requests)
    assert not [file for file in project.folder.rglob("*") if file.is_file() and b"proxys-key" in file.read_bytes()]
