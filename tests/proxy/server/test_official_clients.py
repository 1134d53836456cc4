import pytest

from tests.support.clients import ASKERS

TEXT = "Ça va, 世界 🙂"

pytestmark = [pytest.mark.parametrize("stream", [False, True]), pytest.mark.parametrize("api", ASKERS)]


@pytest.fixture(scope="module")
def recorder(module_project):
    return module_project.serve("--cassette", "sdk")


@pytest.fixture(scope="module")
def player(module_project):
    return module_project.serve("--cassette", "sdk", "--mode", "replay")


def test_a_client_records_and_replays(recorder, player, module_provider, api, stream):
    module_provider.reset()
    module_provider.reply = TEXT

    assert ASKERS[api](recorder.url, "How are you?", stream) == TEXT
    assert ASKERS[api](player.url, "How are you?", stream) == TEXT
    assert len(module_provider.requests) == 1


def test_a_miss_is_readable_after_one_attempt(recorder, module_project, player, api, stream):
    cassette = f"/cassette/{api}-{stream}"
    ASKERS[api](recorder.url + cassette, "Name a red fruit", stream)

    with pytest.raises(Exception, match=r"Name a \[-red-\]\{\+green\+\} fruit"):
        ASKERS[api](player.url + cassette, "Name a green fruit", stream)
    assert (
        len(module_project.rows("select * from exchanges where outcome = 'miss' and cassette = ?", f"{api}-{stream}"))
        == 1
    )
