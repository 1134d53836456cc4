"""Where a setting comes from, and what a bad one is told."""

import pytest

from playhead.errors import PlayheadError
from playhead.settings import load_settings

BAD_FILES = {
    "prot = 1": "unknown key `prot`. Did you mean `port`?",
    "[suite.tickets]": "Did you mean `suites`?",
    "[audit]\nport = 1": "audit: unknown key `port`. Use one of: database, keep, on_failure, otel, text.",
    "[contracts.ticket.tools.refund]\nalow = 1": "contracts.ticket.tools: unknown key `alow`. Did you mean `allow`?",
    'port = "80"': "port: Expected `int`",
    'mode = "replya"': "Use one of: auto, live, record, replay.",
    "port = 1\nport = 2": "not valid TOML: Cannot overwrite a value (at",
    "mode = “replay”": "line 1, column 8",
    "a = " + "[" * 5000: "not valid TOML",
    "pace = inf": "pace: Expected `float` <=",
    "scratch_megabytes = inf": "scratch_megabytes: Expected `float` <=",
    "[upstreams.openai]\ntimeout = inf": "upstreams.openai.timeout: Expected `float` <=",
    "[upstreams.vendor]": "upstreams.vendor: missing key `url`",
    '[upstreams.run]\nurl = "http://127.0.0.1"': "are reserved",
    '[upstreams.vendor]\nurl = "127.0.0.1:8000"': "upstreams.vendor: not a base URL",
    '[upstreams.openai]\nca_file = "~no-such-user/ca.pem"': "ca.pem: cannot be read",
    '[contracts.ticket]\nschema = "absent.json"': "absent.json: cannot be read",
}
BAD_VARIABLES = {
    "PLAYHEAD_PORT=eighty": "Expected `int`",
    "PLAYHEAD_PORT=99999": "<= 65535",
    "PLAYHEAD_AUDIT_TEXT=all": "Use one of: full, masked, none.",
    "PLAYHEAD_UPSTREAM_OPENAI=": "not a base URL",
}


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(toml="", env=None, **flags):
        (tmp_path / "playhead.toml").write_bytes(toml if isinstance(toml, bytes) else toml.encode())
        for name, value in (env or {}).items():
            monkeypatch.setenv(name, value)
        return load_settings(**flags)

    return load


def complaint(load, *arguments, **flags):
    with pytest.raises(PlayheadError) as caught:
        load(*arguments, **flags)
    return str(caught.value)


@pytest.mark.parametrize("toml", BAD_FILES, ids=lambda toml: toml[:40])
def test_a_bad_file_is_told_the_place_and_the_cure(load, toml):
    assert BAD_FILES[toml] in complaint(load, toml)


@pytest.mark.parametrize("assignment", BAD_VARIABLES)
def test_a_bad_variable_is_named(load, assignment):
    name, _, value = assignment.partition("=")

    message = complaint(load, "", {name: value})

    assert message.startswith(name)
    assert BAD_VARIABLES[assignment] in message


@pytest.mark.parametrize("line", ['url = "http://me:hunter-2@127.0.0.1"', 'api_key_env = "sk-hunter-2"'])
def test_a_secret_in_the_wrong_place_is_refused_without_being_repeated(load, line):
    message = complaint(load, f"[upstreams.openai]\n{line}")

    assert "upstreams.openai" in message
    assert "hunter" not in message


def test_a_file_from_notepad_is_read_unless_it_is_utf_16(load):
    assert load(b"\xef\xbb\xbfport = 1\r\n").port == 1
    assert "Save the file as UTF-8" in complaint(load, "port = 1".encode("utf-16"))


def test_a_flag_beats_a_variable_which_beats_the_file(load):
    assert load("port = 1", {"PLAYHEAD_PORT": ""}).port == 1
    assert load("port = 1", {"PLAYHEAD_PORT": "2"}, port=None).port == 2
    assert load("port = 1", {"PLAYHEAD_PORT": "2"}, port=0).port == 0


@pytest.mark.parametrize(("name", "variable"), [("openai", "OPENAI"), ("My-vendor.eu", "MY_VENDOR_EU")])
def test_an_upstreams_address_follows_the_same_order_and_keeps_its_other_keys(load, name, variable):
    toml = f'[upstreams."{name}"]\nurl = "http://127.0.0.1:1"\ntimeout = 7'
    env = {f"PLAYHEAD_UPSTREAM_{variable}": "http://127.0.0.1:2"}

    loaded = [load(toml), load(toml, env), load(toml, env, upstreams=[f"{name}=http://127.0.0.1:3"])]

    assert [(one.upstream_by_name[name].url[-1], one.upstream_by_name[name].timeout) for one in loaded] == [
        ("1", 7),
        ("2", 7),
        ("3", 7),
    ]


def test_variables_hold_switches_and_lists(load):
    settings = load("", {"PLAYHEAD_RECORD_ERRORS": "true", "PLAYHEAD_ACCESS_HOSTS": "proxy, LLM.example.com:8484"})

    assert (settings.record_errors, settings.access.hosts) == (True, ["proxy", "llm.example.com"])


def test_paths_are_relative_to_the_file_that_is_named(load, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other/settings.toml").write_text('cassettes = "tapes"')

    settings = load("port = 1", {"PLAYHEAD_CONFIG": "other/settings.toml"})

    assert (settings.port, settings.fixed_path(settings.cassettes)) == (8484, tmp_path / "other/tapes")
    assert "absent.toml: cannot be read" in complaint(load, file=tmp_path / "absent.toml")
