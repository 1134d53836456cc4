import pytest

from tests.support.project import chat_body, wait_until
from tests.support.recordings import miss_message

FILLER = " ".join(f"word{number}" for number in range(700))
CHANGES = {
    "one word": (chat_body("Name a red fruit"), chat_body("Name a green fruit"), "Name a [-red-]{+green+} fruit"),
    "a number": (chat_body(temperature=0), chat_body(temperature=0.5), "temperature: was 0, now 0.5"),
    "a new field": (chat_body(), chat_body(tool_choice="none"), 'tool_choice: was absent, now "none"'),
    "a line end": (chat_body("Hi"), chat_body("Hi\n"), r"Hi{+\n+}"),
    "text without spaces": (chat_body("字" * 3000 + "猫"), chat_body("字" * 3000 + "犬"), "字字犬+}"),
    "terminal codes": (chat_body("Hi"), chat_body("Hi\x1b"), r"{+\x1b+}"),
    "a message put in front": (
        chat_body(),
        chat_body(messages=[{"role": "system", "content": "Be brief."}, *chat_body()["messages"]]),
        'messages[0]: was absent, now {"content":"Be brief.","role":"system"}',
    ),
}


@pytest.fixture(scope="module")
def recorder(module_project):
    return module_project.serve("--mode", "record")


@pytest.fixture(scope="module")
def player(module_project):
    return module_project.serve("--mode", "replay")


@pytest.mark.parametrize("case", CHANGES)
def test_a_miss_shows_what_changed(recorder, player, case):
    recorded, asked, change = CHANGES[case]
    recorder.chat(headers={"x-playhead-cassette": case}, **recorded)

    assert change in miss_message(player.chat(headers={"x-playhead-cassette": case}, **asked))


def test_a_miss_names_the_nearest_take_the_path_the_words_and_the_cure(module_project, recorder, player):
    recorder.chat(f"{FILLER} refund within thirty days {FILLER}", prefix="/cassette/long")
    [nearest] = module_project.takes("long")
    for other in ("Hi", "Something else"):
        recorder.chat(other, prefix="/cassette/long")

    message = miss_message(player.chat(f"{FILLER} refund within sixty days {FILLER}", prefix="/cassette/long"))

    assert message.splitlines() == [
        "Playhead: no take for this request in cassette `long`.",
        f"  Nearest take: cassettes/long/{nearest.name}",
        "  messages[0].content: ...word696 word697 word698 word699 refund within [-thirty-]{+sixty+} "
        "days word0 word1 word2 word3 word4...",
        "To record it: playhead serve --mode auto --cassette long",
    ]
    wait_until(lambda: "[-thirty-]{+sixty+}" in player.output)


def test_a_request_asked_more_often_than_recorded_gives_both_counts(recorder, player):
    recorder.chat(prefix="/cassette/once")

    first, second = (player.chat(prefix="/run/r/cassette/once") for _ in range(2))

    assert first.status_code == 200
    assert "recorded 1, asked 2" in miss_message(second)


def test_a_misspelt_cassette_suggests_the_nearest_name(recorder, player):
    recorder.chat(prefix="/cassette/checkout")

    assert "does not exist. The nearest name there is `checkout`" in miss_message(
        player.chat(prefix="/cassette/chekout")
    )


def test_a_miss_on_an_unknown_route_is_readable_too(player):
    message = miss_message(player.request("GET", "/cassette/my tests/openai/v1/models"))

    assert message.endswith("playhead serve --mode auto --cassette 'my tests'")
