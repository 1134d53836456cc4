"""The scrubber. Every key here is made up, and put together so that no scanner takes it for a real one."""

import pytest

from playhead.privacy.secrets import Scrubber

RANDOM = "Qx7Lm2Zp9Rt4Vw8Ab3Cd"


@pytest.mark.parametrize(
    "key",
    [
        f"sk-proj-{RANDOM * 2}",
        f"sk-ant-api03-{RANDOM}_{RANDOM}",
        "AIza" + (RANDOM * 2)[:35],
        "AKIA" + RANDOM[:16].upper(),
        *(prefix + RANDOM * 2 for prefix in ("gsk_", "xai-", "hf_", "ghp_", "github_pat_", "sk_live_", "xoxb-")),
        f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}",
        "-----BEGIN RSA PRIVATE" + " KEY-----" + f"\\n{RANDOM * 3}" * 3,
    ],
)
def test_a_pasted_key_is_known_by_its_shape(key):
    assert Scrubber().text(f'"Use {key}, or\\n{key}"') == '"Use REDACTED, or\\nREDACTED"'


@pytest.mark.parametrize(
    ("body", "scrubbed"),
    [
        ('{"api_key": "short"}', '{"api_key": "REDACTED"}'),
        ('{"OPENAI_API_KEY":"a\\"b"}', '{"OPENAI_API_KEY":"REDACTED"}'),
        (f'{{"a": "{RANDOM}", "Authorization": "Bearer {RANDOM}"}}', '{"a": "REDACTED", "Authorization": "REDACTED"}'),
        (f"https://example.com/a.png?v=1&sig={RANDOM}", "https://example.com/a.png?v=1&sig=REDACTED"),
        ("postgresql://app:s3cret@localhost/shop", "postgresql://app:REDACTED@localhost/shop"),
    ],
)
def test_a_credential_is_known_by_its_place(body, scrubbed):
    assert Scrubber().fields(body.encode()).decode() == scrubbed


@pytest.mark.parametrize(
    "body",
    [
        "a risk-assessment-of-the-2026-plan and sk-learn-is-not-spelt-like-this",
        '{"max_tokens": 5, "key": "C minor", "properties": {"password": {"type": "string"}}}',
        "http://localhost:8484/?key=dark",
        "This is a test.",
    ],
)
def test_ordinary_text_is_left_alone_even_when_the_key_is_a_dummy(body):
    scrubber = Scrubber()
    scrubber.learn_headers({"authorization": "Bearer test"})

    assert scrubber.fields(body.encode()).decode() == body


def test_an_echo_is_found_in_each_spelling():
    scrubber = Scrubber()
    scrubber.learn_headers({"x-api-key": f"{RANDOM}/+="})

    assert scrubber.text(f"{RANDOM}/+= {RANDOM}\\/+= {RANDOM}%2F%2B%3D") == "REDACTED REDACTED REDACTED"


def test_credentials_leave_the_query_so_that_a_replay_needs_none():
    assert Scrubber().query(f"alt=sse&key={RANDOM}&pageToken=2&access_token=x") == "alt=sse&pageToken=2"
