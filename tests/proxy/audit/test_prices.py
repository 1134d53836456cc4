"""Costs in the log, against what genai-prices gives for each single call."""

import pytest
from genai_prices import Usage, calc_price

from playhead.audit.prices import TODAY, tariff_of
from tests.support.conversations import Talk
from tests.support.dialects import Say
from tests.support.provider import Raw
from tests.support.sample_log import exchange

CLAUDE = "claude-sonnet-4-5"


def listed(model, provider=None, **usage):
    return float(calc_price(Usage(**usage), model, provider_id=provider).total_price)


def cost(log):
    (stats,) = log.json("stats")
    return stats["cost"]


def test_long_and_short_prompts_in_one_hour_each_get_their_own_rate(log, provider):
    server = log.project.serve("--mode", "live")
    sizes = (300_000, 1000, 200_000, 200_001)
    for size in sizes:
        provider.reply = Say("Hi", tokens_in=size, tokens_out=500)
        server.chat(model="gemini-2.5-pro")

    assert cost(log) == pytest.approx(sum(listed("gemini-2.5-pro", input_tokens=n, output_tokens=500) for n in sizes))


def test_cache_writes_and_every_billed_step_count(log, provider):
    steps = [
        {"type": "compaction", "input_tokens": 60_000, "output_tokens": 900},
        {"type": "message", "input_tokens": 600, "output_tokens": 12, "cache_creation_input_tokens": 9000},
    ]
    usage = {"input_tokens": 600, "output_tokens": 12, "iterations": steps}
    provider.reply = Raw.json({"content": [{"type": "text", "text": "Hi"}], "stop_reason": "end_turn", "usage": usage})
    path, body = Talk().request("anthropic")

    log.project.serve("--mode", "live").request("POST", path, json=body | {"model": CLAUDE})

    assert log.execute("select tokens_in, tokens_out from exchanges") == [(69_600, 912)]
    assert cost(log) == pytest.approx(listed(CLAUDE, input_tokens=69_600, cache_write_tokens=9000, output_tokens=912))


@pytest.mark.parametrize(
    ("upstream", "url", "model", "served", "seller"),
    [
        ("openai", "http://127.0.0.1:1", "gpt-4o", None, "openai"),
        ("openai", "https://api.groq.com/openai/v1", "llama-3.3-70b-versatile", None, "groq"),
        ("router", "https://openrouter.ai/api/v1", "anthropic/claude-sonnet-4.5", None, "openrouter"),
        ("bedrock", "http://127.0.0.1:1", "amazon.nova-lite-v1:0", None, "aws"),
        ("work", "https://shop.openai.azure.com", "gpt-4o", "gpt-4o-mini-2024-07-18", "azure"),
        ("gateway", "https://llm.example.com", "gpt-4o", None, "openai"),
        ("ollama", "http://127.0.0.1:11434", "mistral-small", None, None),
        ("vllm", "http://10.0.0.5:8000", "gpt-4o", None, None),
    ],
)
def test_a_call_has_the_price_of_whoever_sells_it(upstream, url, model, served, seller):
    tariff = tariff_of(url, served, 1000)
    call = exchange(1, "", upstream=upstream, model=model, tokens_in=1000, tokens_out=100, tariff=tariff)

    expected = seller and pytest.approx(listed(served or model, seller, input_tokens=1000, output_tokens=100))
    assert TODAY.cost(call) == expected
