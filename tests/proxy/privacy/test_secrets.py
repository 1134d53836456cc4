"""The scrubber. Every key here is made up, and put together so that no scanner takes it for a real one."""

import pytest

from playhead.privacy.scrubbing import Scrubber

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
    assert Scrubber().text(body) == scrubbed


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

    assert scrubber.text(body) == body


def test_an_echo_is_found_in_each_spelling():
    scrubber = Scrubber()
    scrubber.learn_headers({"x-api-key": f"{RANDOM}/+="})

    assert scrubber.text(f"{RANDOM}/+= {RANDOM}\\/+= {RANDOM}%2F%2B%3D") == "REDACTED REDACTED REDACTED"


def test_credentials_leave_the_query_so_that_a_replay_needs_none():
    assert Scrubber().query(f"alt=sse&key={RANDOM}&pageToken=2&access_token=x") == "alt=sse&pageToken=2"


@pytest.mark.parametrize(
    "text",
    [
        "export DB_PASSWORD=VALUE",
        "password: VALUE",
        "login(password='VALUE')",
        "login(password=b'VALUE')",
        "config['api_key'] = \"VALUE\"",
        "Server=db;Pwd=VALUE;Port=1",
        "Authorization: Basic VALUE",
        "GET /a?token=VALUE&page=2",
        "psql --password VALUE",
        "Cookie: VALUE",
        "Cookie: theme=dark; sid=VALUE",
        'psql --password "VALUE"',
        "curl -u shop:VALUE localhost",
        "<db><password>VALUE</password></db>",
        "**Password:** `VALUE`",
        "password: `VALUE`",
        "password=VALUE&user=shop",
        '{"name": "DB_PASSWORD", "value": "VALUE"}',
        "- name: DB_PASSWORD\n  value: VALUE",
        '{"result": "{\\"clientSecret\\": \\"VALUE\\"}"}',
        "one\\nGITHUB_TOKEN=VALUE\\ntwo",
    ],
)
def test_a_credential_in_text_is_known_by_the_name_before_it(text):
    assert Scrubber().text(text.replace("VALUE", "hunter2Qx7")) == text.replace("VALUE", "REDACTED")


@pytest.mark.parametrize(
    "text",
    [
        "postgresql://user:password@localhost/db",
        "Authorization: Bearer YOUR_API_KEY",
        "DB_PASSWORD=${DB_PASSWORD}",
        '{"api_key": "<your key>", "password": "********", "cookie": "oatmeal", "token": "Hello"}',
        '{"next_page_token": "CAESBggBEAE0Qx7", "password": "Enter your password here, please"}',
        "def login(user, password: str): self.password = password",
        'api_key = os.environ["OPENAI_API_KEY"]; token = get_token(user2)',
        "if password == other2: secret = settings.secret",
        "https://example.com/get?key=reports/2026/first-quarter.pdf",
        "PWD=/home/app2",
        "**Password:** choose a long one, as in mysql://<user>:<password>@db",
        '{"name": "DB_HOST", "value": "db2.internal"}',
        "DB_PASSWORD=/run/secrets/db and API_KEY=$API_KEY2",
        'headers["Authorization"] = "Bearer {}"; api_key="GEMINI_API_KEY"; login(password="wrong")',
        "refresh token: https://example.com/rfc6749#section-6",
    ],
)
def test_a_stand_in_or_code_is_no_secret(text):
    assert Scrubber().text(text) == text


@pytest.mark.parametrize("password", ["$Qx7Lm2", "/Qx7Lm2", "Qx7'Lm2", "Qx7@Lm2", "Qx7,Lm2", "Qx7\\Lm2", 'Qx7"Lm2'])
@pytest.mark.parametrize("text", ["DB_PASSWORD=VALUE\nPORT=1", "db:\n  password: VALUE\n"])
def test_a_password_with_punctuation_is_removed_whole(text, password):
    assert Scrubber().text(text.replace("VALUE", password)) == text.replace("VALUE", "REDACTED")


def test_a_field_may_name_the_secret_in_the_next():
    scrubbed = Scrubber().value({"name": "DB_PASSWORD", "value": "hunter2"})

    assert scrubbed == {"name": "DB_PASSWORD", "value": "REDACTED"}


def test_a_password_in_a_url_ends_at_the_last_at_sign():
    assert Scrubber().text("redis://app:Qx7@Lm2@db,a@example.com") == "redis://app:REDACTED@db,a@example.com"


def test_a_secret_after_a_long_run_of_names_is_found():
    assert "hunter2" not in Scrubber().text("?token=" * 30_000 + " DB_PASSWORD=hunter2")
