import pytest

RECORD = "--playhead-mode=auto"


def test_sync_and_async_tests_with_an_import_time_sdk_client_record_and_replay(project, provider, run_tests):
    project.write("tests/conftest.py", "import clients\n")
    project.write("clients.py", "import openai\nsync, concurrent = openai.OpenAI(), openai.AsyncOpenAI()\n")
    source = """
        import clients

        def test_sync(playhead):
            assert clients.sync.responses.create(model="m", input="Hi").output_text == "Hello."
            assert [(each.verdict, each.reply) for each in playhead.exchanges] == [("accepted", "Hello.")]

        @pytest.mark.playhead
        @pytest.mark.asyncio
        async def test_async():
            assert (await clients.concurrent.responses.create(model="m", input="Hi")).output_text == "Hello."
    """
    run_tests("-p", "asyncio", RECORD, source=source)
    provider.stop()

    assert "2 passed" in run_tests("-p", "asyncio")
    assert [take.parent.name for take in project.takes("tests/test_app")] == ["test_async", "test_sync"]


def test_a_swallowed_miss_fails_the_test_with_its_diff(run_tests, provider):
    run_tests(RECORD, source="def test_fruit(playhead): ask('a red fruit')")

    output = run_tests(source="def test_fruit(playhead): ask('a green fruit')", code=1)

    assert "a [-red-]{+green+} fruit" in output
    assert "To record it: pytest --playhead-mode=auto tests/test_app.py::test_fruit" in output
    assert "1 failed" in output
    assert len(provider.requests) == 1


def test_a_miss_in_a_fixtures_teardown_is_an_error(run_tests):
    source = """
        @pytest.fixture
        def farewell():
            yield
            ask("Goodbye")

        def test_nothing(farewell, playhead): pass
    """
    assert "1 error" in run_tests(source=source, code=1)


def test_a_failed_test_does_not_replace_good_takes(run_tests, provider):
    source = """
        import unittest

        def test_plain(playhead): assert ask("Hi") == "Hello."

        @pytest.mark.playhead
        class TestOldStyle(unittest.TestCase):
            def test_case(self): self.assertEqual(ask("Hi"), "Hello.")
    """
    run_tests(RECORD, source=source)
    provider.reply = "Worse."

    assert "2 failed" in run_tests("--playhead-mode=record", code=1)
    assert "2 passed" in run_tests()


def test_any_test_id_gets_a_cassette_of_its_own_under_xdist(run_tests, project, provider):
    provider.reply = lambda seen: seen.last_message
    source = r"""
        @pytest.mark.parametrize("text", ["a", "A", "a/b", "../..", "é 🙂", "x" * 400, "x" * 401, "a::b", "", "\0"])
        def test_echo(playhead, text): assert ask(text or "empty") == (text or "empty")
    """
    run_tests("-p", "xdist", "-n", "2", RECORD, source=source)
    provider.stop()
    project.write("cassettes/tests/test_app/test_gone/take.yaml", "interactions: []")

    output = run_tests("-p", "xdist", "-n", "2")

    assert len({take.parent.name.lower() for take in project.takes("tests/test_app")}) == 11
    assert output.count("cassettes/tests/") == output.count("test_gone") == 1


def test_cassettes_that_no_test_used_are_reported(run_tests, project):
    project.write("tests/test_old.py", "from app import ask\ndef test_old(playhead): ask('Hi')")
    project.write("tests/test_other.py", "from app import ask\ndef test_other(playhead): ask('Hi')")
    project.write("cassettes/triage/take.yaml", "interactions: []")
    three = "".join(f"def test_{name}(playhead): ask('Hi')\n" for name in ("kept", "deselected", "renamed"))
    run_tests(RECORD, source=three)
    (project.folder / "tests/test_old.py").unlink()

    output = run_tests("tests/test_app.py", "-k", "kept", source=three.replace("renamed", "new"))

    unused = [line.partition("cassettes/")[2] for line in output.splitlines() if "cassettes/" in line]
    assert unused == ["tests/test_app/test_renamed", "tests/test_old/test_old"]
    assert "no test used" not in run_tests("tests/test_app.py::test_kept")


def test_the_marker_names_a_cassette_and_a_contract(run_tests, project):
    project.settings('[contracts.yes]\none_of = ["yes"]\nfallback = "yes"')
    source = """
        @pytest.mark.playhead("shared", contract="yes", mode="auto")
        def test_refusal(playhead):
            assert ask("Well?") == "yes"
            assert [reason.code for reason in playhead.refusals[0].reasons] == ["not_allowed"]
    """
    run_tests(source=source)

    assert len(project.takes("shared")) == 1


def test_a_test_without_playhead_keeps_its_environment_and_gets_no_take(run_tests):
    source = """
        @pytest.fixture(scope="session")
        def shared_url(): return os.environ.get("OPENAI_BASE_URL")

        def test_without(shared_url):
            assert "OPENAI_BASE_URL" not in os.environ and "OPENAI_API_KEY" not in os.environ
            assert "belongs to no run" in ask("Hi")

        def test_with(playhead, shared_url): assert shared_url == playhead.base_url() == os.environ["OPENAI_BASE_URL"]
    """
    assert "turned away a model call" in run_tests(source=source)


def test_a_variable_that_a_conftest_sets_is_left_alone(run_tests, project):
    project.write("tests/conftest.py", "import os\nos.environ['ANTHROPIC_API_KEY'] = 'mine'")
    source = """
        def test_with(playhead): pass
        def test_without(): assert os.environ["ANTHROPIC_API_KEY"] == "mine"
    """
    assert "2 passed" in run_tests(source=source)


def test_tests_that_share_a_cassette_record_one_conversation(run_tests, provider):
    provider.reply = lambda seen: f"reply {len(provider.requests)}"
    source = """
        @pytest.mark.playhead("shared")
        @pytest.mark.parametrize("follow_up", ["Why?", "How?"])
        def test_turns(follow_up): ask(ask("Hi") + follow_up)
    """
    run_tests("--playhead-mode=record", source=source)
    run_tests("--playhead-mode=record")

    assert "2 passed" in run_tests()


def test_a_test_may_change_the_working_folder(run_tests, project):
    source = """
        def test_moves(playhead, tmp_path, monkeypatch):
            monkeypatch.chdir(tmp_path)
            ask("Hi")
    """
    run_tests(RECORD, source=source)

    assert len(project.takes("tests/test_app/test_moves")) == 1


def test_when_unused_it_loads_nothing_and_changes_nothing(run_tests, project):
    project.settings("broken = [")
    (project.folder / ".#editor_test.py").symlink_to("nowhere")
    source = """
        import sys, threading

        def test_untouched():
            loaded = {name for name in sys.modules if name.startswith("playhead")}
            assert loaded == {"playhead", "playhead.pytest_plugin"}
            assert threading.active_count() == 1 and "OPENAI_BASE_URL" not in os.environ
    """
    run_tests(source=source)

    assert not (project.folder / ".playhead").exists()


def test_broken_settings_are_a_usage_error(run_tests, project):
    project.settings("casettes = 'x'")

    output = run_tests(source="def test_it(playhead): pass", code=4)

    assert "Did you mean `cassettes`?" in output
    assert "Traceback" not in output


def test_a_marker_that_a_hook_adds_serves_a_client_made_at_import_time(run_tests, project, provider):
    hook = "def pytest_collection_modifyitems(items):\n    for item in items: item.add_marker('playhead')"
    project.write("tests/conftest.py", hook)
    project.env["OPENAI_BASE_URL"] = f"{provider.url}/v1"

    assert "no take" in run_tests(source="def test_it(): ask('Hi')", code=1)
    assert provider.requests == []


def test_a_fixture_after_a_bracket_in_the_signature_is_found(run_tests):
    assert "1 passed" in run_tests(RECORD, source="def test_it(tmp_path: type(None), playhead): assert ask('Hi')")


@pytest.mark.parametrize(
    "plugin",
    [
        "def pytest_collection_modifyitems(items): items[0].add_marker('playhead')",
        "def pytest_runtest_setup(item): item.add_marker('playhead')",
        "@pytest.fixture(autouse=True)\ndef marked(request): request.applymarker('playhead')",
    ],
)
def test_a_client_made_before_playhead_started_fails_its_test_until_the_cure(run_tests, project, provider, plugin):
    project.write("marking.py", f"import pytest\n{plugin}")
    project.env["OPENAI_BASE_URL"] = f"{provider.url}/v1"
    source = """
        import contextlib

        def test_it():
            with contextlib.suppress(OSError):
                ask("Hi")
    """

    assert "put `playhead = true` in pytest's settings" in run_tests("-p", "marking", source=source, code=1)
    assert provider.requests == []
    run_tests("-p", "marking", "-o", "playhead=true", RECORD)
    assert len(project.takes()) == 1


def test_a_connection_that_an_earlier_test_opened_is_not_trusted(run_tests, project, provider):
    project.write("marking.py", "def pytest_collection_modifyitems(items): items[1].add_marker('playhead')")
    project.env["OPENAI_BASE_URL"] = f"{provider.url}/v1"

    output = run_tests("-p", "marking", source="def test_live(): ask('Hi')\ndef test_marked(): pass", code=1)

    assert "an earlier test reached a provider" in output


def test_a_client_with_the_providers_own_address_is_stopped_in_replay(run_tests, provider):
    source = f"""
        import httpx

        @pytest.mark.asyncio
        async def test_it(playhead):
            await httpx.AsyncClient().post("{provider.url}/v1/chat/completions", json={{}})
    """

    assert "directly, and was stopped" in run_tests("-p", "asyncio", source=source, code=1)
    assert provider.requests == []
