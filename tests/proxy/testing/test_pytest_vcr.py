import pytest

from tests.support.recordings import interaction, vcr_file

VCR = "--playhead-vcr"
FILES = {
    "test_app/test_plain.yaml": "plain",
    "test_app/TestCart.test_case[a-b].yaml": "case",
    "test_app/chosen.yaml": "chosen",
    "test_app/further.yaml": "further",
}
SOURCE = """
    pytestmark = pytest.mark.vcr

    def test_plain(): assert ask("Hi") == "plain"

    class TestCart:
        @pytest.mark.parametrize("id", ["a/b"])
        def test_case(self, id): assert ask("Hi") == "case"

    @pytest.mark.default_cassette("chosen.yaml")
    def test_named(): assert ask("Hi") == "chosen"

    @pytest.mark.vcr("further.yaml")
    def test_further(): assert ask("Hi") == "further"
"""


def recording(reply):
    body = '{"model": "m", "messages": [{"role": "user", "content": "Hi"}]}'
    return vcr_file(interaction(reply=reply, request={"body": body}))


@pytest.mark.parametrize("plugin", [(), ("-p", "recording", "--block-network", "--record-mode=none")])
def test_pytest_recordings_files_replay_with_or_without_it(run_tests, project, provider, plugin):
    for name, reply in FILES.items():
        project.write(f"tests/cassettes/{name}", recording(reply))

    assert "4 passed" in run_tests(VCR, "--strict-markers", *plugin, source=SOURCE)
    assert [row["source"] for row in project.rows()] == ["replay"] * 4
    assert provider.requests == []


def test_pytest_vcrs_file_is_found_and_new_takes_go_beside_it(run_tests, project):
    file = project.write("tests/cassettes/test_it.yaml", recording("old"))
    before = file.read_bytes()
    source = "@pytest.mark.vcr\ndef test_it(): assert (ask('Hi'), ask('Bye')) == ('old', 'Hello.')"

    assert "To record it: pytest --playhead-vcr --playhead-mode=auto" in run_tests(VCR, source=source, code=1)
    run_tests(VCR, "--playhead-mode=auto")

    assert "1 passed" in run_tests(VCR, "--playhead-prune")
    assert file.read_bytes() == before
    assert len(list(file.with_name("test_it.yaml.d").iterdir())) == 1


def test_a_suites_own_folder_is_used_and_its_other_recorded_hosts_are_not_called(run_tests, project, module_provider):
    weather = f"{module_provider.url}/weather"
    project.write("tapes/test_model.yaml", recording("mine"))
    project.write("tapes/test_weather.yaml", vcr_file(interaction(request={"uri": weather})))
    source = f"""
        import urllib.request
        pytestmark = pytest.mark.vcr

        @pytest.fixture(scope="module")
        def vcr_cassette_dir(): return "tapes"

        def test_model(): assert ask("Hi") == "mine"
        def test_weather(): urllib.request.urlopen("{weather}")
    """

    assert "1 failed, 1 passed" in run_tests(VCR, source=source, code=1)
    assert module_provider.requests == []
