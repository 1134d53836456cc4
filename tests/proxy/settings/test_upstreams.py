import pytest

from playhead.settings.upstreams import Upstream

CHAT = "/v1/chat/completions"
GENERATE = "/models/m:generateContent"
VERTEX = "https://v.invalid/v1/projects/p/locations/l"


@pytest.mark.parametrize(
    ("name", "url", "path", "added"),
    [
        ("vendor", "https://v.invalid/openai", CHAT, CHAT),
        ("vendor", "https://v.invalid/v1", CHAT, "/chat/completions"),
        ("vendor", "https://v.invalid/api/paas/v4", CHAT, "/chat/completions"),
        ("vendor", "https://v.invalid/api/paas/v4", "/chat/completions", "/chat/completions"),
        ("vendor", "https://v.invalid/v1beta/openai", CHAT, "/chat/completions"),
        ("vendor", "https://v.invalid/v1/account/gateway/anthropic", "/v1/messages", "/v1/messages"),
        ("vendor", "https://v2", CHAT, CHAT),
        ("vendor", "https://v.invalid", "/messages", "/messages"),
        ("vertex", f"{VERTEX}/endpoints/openapi", CHAT, "/chat/completions"),
        ("vertex", f"{VERTEX}/publishers/google", f"/v1beta{GENERATE}", GENERATE),
        ("west", "https://r.openai.azure.com", CHAT, f"/openai{CHAT}"),
        ("west", "https://r.services.ai.azure.com", "/v1/responses", "/openai/v1/responses"),
        ("west", "https://r.openai.azure.com/openai/v1", CHAT, "/chat/completions"),
        ("west", "https://r.openai.azure.com", "/openai/responses", "/openai/responses"),
        ("anthropic", "https://v.invalid", "/messages", "/v1/messages"),
        ("anthropic", "https://v.invalid/v1", "/messages", "/messages"),
        ("anthropic", "https://v.invalid", "/api/hello", "/api/hello"),
        ("gemini", "https://v.invalid", GENERATE, f"/v1beta{GENERATE}"),
        ("gemini", "https://v.invalid/v1beta", f"/v1beta{GENERATE}", GENERATE),
    ],
)
def test_a_url_has_its_apis_version_once(name, url, path, added):
    assert Upstream(name, url).url_for(path) == url + added


@pytest.mark.parametrize("path", ["/messages", "/v1/messages"])
@pytest.mark.parametrize("url", ["https://v.invalid/gateway", "https://v.invalid/v2"])
def test_a_clients_own_base_url_gets_that_clients_path(url, path):
    assert Upstream("anthropic", url, is_adopted=True).url_for(path) == url + path
