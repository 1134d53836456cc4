"""Takes on disk."""

import json
import shutil
from pathlib import Path

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from playhead.cassette.key import Keyer
from playhead.cassette.loading import load_takes
from playhead.cassette.take import Response, StoredRequest, Take
from playhead.cassette.writing import dump_takes
from playhead.settings.tables import MatchTable
from tests.support.project import said
from tests.support.provider import Raw
from tests.support.recordings import CHAT_URL, chat_reply, miss_message

AWKWARD = st.lists(st.sampled_from([*" \t\n\r\0\x85\u2028\ufeff🙂#:-'\"\\|", "---", "null", "1:20", "data"])).map(
    "".join
)
TEXTS = st.text() | AWKWARD
DOCUMENTS = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS | st.just("\ud83d"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS | st.just("properties"), inner, max_size=3),
    max_leaves=8,
)
BODIES = st.binary() | TEXTS.map(str.encode) | DOCUMENTS.map(lambda value: json.dumps(value).encode())


@pytest.fixture(scope="module")
def scratch_file(tmp_path_factory):
    return tmp_path_factory.mktemp("takes") / "take.yaml"


@given(asked=BODIES, answered=BODIES)
@example(asked=b"\x1f\x8b", answered=b"\x1f\x8b not gzip")
def test_any_body_survives_the_trip_to_yaml_and_back(scratch_file, asked, answered):
    request = StoredRequest("POST", CHAT_URL, "", {}, asked, "openai", "/v1/chat/completions")
    scratch_file.write_bytes(dump_takes([Take(request, Response(200, {}, answered, [(12, 30)]))]))

    [take] = load_takes(scratch_file)

    assert (take.response.body, take.response.timing) == (answered, [(12, 30)])
    assert Keyer(MatchTable()).key(take.request) == Keyer(MatchTable()).key(request)


@pytest.fixture(scope="module")
def recorder(module_project):
    return module_project.serve()


@pytest.fixture(scope="module")
def player(module_project):
    return module_project.serve("--mode", "replay")


def test_a_take_has_vcrpys_keys_and_reads_well(module_project, recorder):
    recorder.chat("Ça va ? 🙂", prefix="/cassette/readable")
    text = module_project.takes("readable")[0].read_text()
    [take] = yaml.safe_load(text)["interactions"]

    assert list(take["request"]) == ["method", "uri", "headers", "body"]
    assert list(take["response"]) == ["status", "headers", "body", "playhead"]
    assert take["request"]["headers"] == {"Content-Type": ["application/json"]}
    assert 'body: |\n      {\n        "model": "fake-model",\n' in text
    assert "Ça va ?" in text


def test_a_take_in_format_1_still_replays(module_project, player):
    shutil.copytree(Path(__file__).parent / "format-1", module_project.folder / "cassettes/frozen")

    assert said(player.chat(prefix="/cassette/frozen")) == "Hello."


def test_the_stored_request_is_the_truth_and_the_name_a_hint(module_project, recorder, player):
    recorder.chat("Before", prefix="/cassette/edited")
    [file] = module_project.takes("edited")
    file.write_text(file.read_text().replace("Before", "After"))

    assert player.chat("After", prefix="/cassette/edited").status_code == 200
    assert player.chat("Before", prefix="/cassette/edited").status_code == 400


def test_a_damaged_take_is_named_spares_the_rest_and_can_be_recorded_again(module_project, recorder, player):
    recorder.chat("Broken", prefix="/cassette/damaged")
    [broken] = module_project.takes("damaged")
    recorder.chat("Whole", prefix="/cassette/damaged")
    broken.write_bytes(broken.read_bytes()[:200])

    assert f"{broken.name} cannot be replayed" in miss_message(player.chat("Broken", prefix="/cassette/damaged"))
    assert player.chat("Whole", prefix="/cassette/damaged").status_code == 200
    assert recorder.chat("Broken", prefix="/cassette/damaged").headers["x-playhead-source"] == "live"
    assert player.chat("Broken", prefix="/cassette/damaged").status_code == 200


def test_a_take_from_a_newer_release_asks_for_an_upgrade_and_is_kept(module_project, recorder):
    recorder.chat(prefix="/cassette/newer")
    [file] = module_project.takes("newer")
    file.write_text(file.read_text().replace("format: 1", "format: 99"))

    assert "Upgrade Playhead" in miss_message(recorder.chat(prefix="/cassette/newer"))
    assert "format: 99" in file.read_text()


def test_a_test_id_longer_than_a_file_name_is_a_cassette_all_the_same(recorder, player):
    one, other = ({"x-playhead-cassette": f"test_x[{'long' * 100}-{end}]"} for end in "12")
    recorder.chat(headers=one)

    assert (player.chat(headers=one).status_code, player.chat(headers=other).status_code) == (200, 400)


@pytest.mark.parametrize("name", ["..%2Foutside", "%2Fabsolute", "a%00b", "a%2F%2Fb", "é%2F" * 900])
def test_a_name_that_is_no_path_under_the_folder_is_refused(recorder, name):
    assert "cannot name a cassette" in miss_message(recorder.chat(prefix=f"/cassette/{name}"))


def test_no_key_reaches_the_disk_through_record_prune_and_record_again(project, provider):
    secret = "0123456789abcdefghij"
    headers = {"authorization": f"Bearer A{secret}", "cookie": f"s=B{secret}", "openai-organization": f"C{secret}"}
    provider.reply = Raw([chat_reply()], headers={"set-cookie": f"s=D{secret}", "openai-organization": f"C{secret}"})
    project.write(
        "app.py",
        f"""
        import json, os, sys, urllib.request
        for text in sys.argv[1:]:
            body = json.dumps({{"messages": [{{"role": "user", "content": text}}]}}).encode()
            url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
            urllib.request.urlopen(urllib.request.Request(url, body, {headers})).read()
        """,
    )

    for options, prompts in [([], "ab"), (["--prune"], "a"), (["--mode", "record"], "ac")]:
        project.playhead("run", "--cassette", "c", *options, "--", "python", "app.py", *prompts, code=0)
        written = [file for file in project.folder.rglob("*") if file.is_file() and file.name != "app.py"]
        assert len(project.takes()) == len(prompts)
        assert not [file for file in written if secret.encode() in file.read_bytes()]
    assert provider.requests[0].headers["authorization"] == headers["authorization"]
