import shutil
import signal

import pytest

from tests.support.ask_script import ASK_SCRIPT
from tests.support.project import REPOSITORY
from tests.support.provider import FakeProvider, Raw

NO_UPSTREAM = {"PLAYHEAD_UPSTREAM_OPENAI": None}


@pytest.fixture
def run(project):
    project.write("ask.py", ASK_SCRIPT)

    def run(*questions, flags=(), **options):
        return project.playhead("run", *flags, "--", "python", "ask.py", *questions, **options)

    return run


def test_a_python_app_passes_with_the_provider_gone_and_no_key(project, provider):
    project.write(
        "app.py",
        """
        from openai import OpenAI
        print(OpenAI().responses.create(model="m", input="Hi").output_text)
        """,
    )
    project.playhead("run", "--", "python", "app.py", env={"OPENAI_API_KEY": "real"}, code=0)
    provider.stop()

    result = project.playhead("run", "--", "python", "app.py", env={"CI": "true"}, code=0)

    assert result.stdout == "Hello.\n"
    assert "1 replayed, 0 live, 0 refused, 0 missed, 0 unused" in result.stderr
    assert len(project.takes("default")) == 1


@pytest.mark.skipif(not shutil.which("node") or not (REPOSITORY / "tests/node_modules").exists(), reason="needs Node")
def test_a_node_app_passes_with_the_provider_gone_and_no_key(project, provider):
    (project.folder / "node_modules").symlink_to(REPOSITORY / "tests/node_modules")
    project.write(
        "app.mjs",
        """
        import OpenAI from "openai";
        const messages = [{role: "user", content: "Hi"}];
        const reply = await new OpenAI().chat.completions.create({model: "m", messages});
        console.log(reply.choices[0].message.content);
        """,
    )
    project.playhead("run", "--", "node", "app.mjs", env={"OPENAI_API_KEY": "real"}, code=0)
    provider.stop()

    assert project.playhead("run", "--mode", "replay", "--", "node", "app.mjs", code=0).stdout == "Hello.\n"


def test_the_exit_code_is_the_commands(run):
    run("Hi", "fail", code=5)


def test_a_swallowed_miss_fails_the_run_and_shows_its_diff(run):
    run("Name a red fruit", code=0)

    result = run("Name a green fruit", flags=["--mode", "replay"], code=3)

    assert result.stdout == "swallowed\n"
    assert "Name a [-red-]{+green+} fruit" in result.stderr
    assert "To record it: playhead run --mode auto -- python ask.py 'Name a green fruit'" in result.stderr
    assert "1 missed, 1 unused" in result.stderr


def test_a_base_url_in_the_environment_becomes_the_upstream(run, provider):
    vendor = {"OPENAI_BASE_URL": f"{provider.url}/vendor/v4", "OPENAI_API_KEY": "vendor-key"}

    run("Hi", env=vendor | NO_UPSTREAM, code=0)

    (seen,) = provider.requests
    assert (seen.path, seen.headers["authorization"]) == ("/vendor/v4/chat/completions", "Bearer vendor-key")


def test_an_address_in_the_settings_beats_the_environments(run, project, provider):
    other = FakeProvider()
    project.settings(f'upstreams.openai.url = "{provider.url}"')

    run("Hi", env={"OPENAI_BASE_URL": f"{other.url}/v1"} | NO_UPSTREAM, code=0)

    other.stop()
    assert (len(provider.requests), other.requests) == (1, [])


def test_prune_deletes_unused_takes_only_after_a_whole_and_successful_run(run, project, provider):
    run("one", "two", "three", code=0)

    assert "Nothing was pruned" in run("one", "fail", flags=["--prune"], code=5).stderr
    run("one", "four", flags=["--prune", "--mode", "replay"], code=3)
    run(flags=["--prune"], code=0)
    provider.reply = Raw.json({"error": {"message": "down"}}, 500)
    run("one", "four", flags=["--prune"], code=0)
    assert len(project.takes()) == 3

    assert "Pruned 2 unused takes" in run("one", flags=["--prune"], code=0).stderr
    assert run("one", flags=["--mode", "replay"], code=0).stdout == "Hello.\n"


def test_a_failed_recording_leaves_the_old_takes(run, provider):
    run("Hi", code=0)
    provider.reply = "Changed."

    run("Hi", "fail", flags=["--mode", "record"], code=5)
    assert run("Hi", code=0).stdout == "Hello.\n"

    run("Hi", flags=["--mode", "record"], code=0)
    assert run("Hi", code=0).stdout == "Changed.\n"


@pytest.mark.parametrize("mode", ["auto", "record"])
def test_recording_twice_leaves_git_clean_though_the_ids_differ(run, project, mode):
    project.write(".gitignore", "__pycache__\n")
    run("one", "two", "one", flags=["--mode", mode], code=0)
    project.run("git", "init", "-q", code=0)
    project.run("git", "add", "-A", code=0)

    run("one", "two", "one", flags=["--mode", mode], code=0)

    assert project.run("git", "ls-files", "--modified", "--others", "--exclude-standard").stdout == ""


def test_recording_again_keeps_the_ids_that_a_later_request_cites(run, project):
    project.write(
        "chain.py",
        """
        import json, os, urllib.request
        def ask(**body):
            url = os.environ["OPENAI_BASE_URL"] + "/responses"
            return json.load(urllib.request.urlopen(url, json.dumps(body).encode()))["id"]
        print(ask(input="two", previous_response_id=ask(input="one")))
        """,
    )
    outputs = [
        project.playhead("run", "--mode", mode, "python", "chain.py", code=0).stdout
        for mode in ("record", "record", "replay")
    ]

    assert outputs[1] != outputs[0] == outputs[2]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_reaches_the_command_and_spoils_the_prune(run, project, number):
    run("one", "two", code=0)
    project.write(
        "wait.py",
        f"""
        import signal, sys
        from ask import ask
        signal.signal({int(number)}, lambda *_: sys.exit(print("stopping")))
        ask("one")
        print("waiting", flush=True)
        signal.pause()
        """,
    )
    running = project.start("setsid", "playhead", "run", "--prune", "python", "wait.py")
    running.wait_for("waiting")

    running.process.send_signal(number)

    assert running.process.wait(30) == 0
    assert "stopping" in running.output
    assert len(project.takes()) == 2


def test_a_killed_command_gives_the_shells_exit_code(project):
    project.playhead("run", "sh", "-c", "kill -9 $$", code=137)


def test_a_command_that_does_not_exist_is_named(project):
    assert "`no-such-app` cannot be run" in project.playhead("run", "no-such-app", code=2).stderr


def test_a_missing_cassette_is_named_in_replay(run):
    result = run("Hi", flags=["--mode", "replay", "--cassette", "checkout"], code=3)

    assert "There is no cassette at cassettes/checkout" in result.stderr


def test_a_provider_that_rejects_the_stand_in_key_is_explained(run, provider):
    provider.reply = Raw.json({"error": {"message": "Incorrect API key"}}, 401)

    assert "got a stand-in key" in run("Hi").stderr
    assert "stand-in" not in run("Hi", env={"OPENAI_API_KEY": "wrong"}).stderr


def test_a_run_without_a_model_call_says_so(run):
    assert "No model call came through the proxy" in run(code=0).stderr


def test_a_prune_of_most_takes_needs_force(run, project):
    run(*"abcdefg", code=0)

    assert "6 of 7 takes are unused" in run("a", flags=["--prune"], code=0).stderr
    assert len(project.takes()) == 7
    assert "Pruned 6 unused takes" in run("a", flags=["--prune", "--force"], code=0).stderr
    assert len(project.takes()) == 1


@pytest.mark.parametrize(
    ("env", "code"), [({"TF_BUILD": "True"}, 3), ({"JENKINS_URL": "x"}, 3), ({"TF_BUILD": "True", "CI": "false"}, 0)]
)
def test_a_ci_service_that_does_not_set_ci_replays(run, provider, env, code):
    run("Hi", env=env, code=code)

    assert len(provider.requests) == (0 if code else 1)


def test_each_run_that_a_url_names_has_its_own_place_and_counts_for_the_command(project, provider):
    project.write("ask.py", ASK_SCRIPT)
    provider.reply = lambda seen: f"reply {len(provider.requests)}"

    def run(mode, *tests, code=0):
        line = "OPENAI_BASE_URL=$PLAYHEAD_URL/run/{}/cassette/{}/openai/v1 python ask.py {}"
        script = " && ".join(line.format(*test.split(":")) for test in tests)
        return project.playhead("run", "--mode", mode, "sh", "-c", script, code=code)

    run("auto", "1:a:Hi", "2:b:Hi")
    assert "2 old takes were kept" in run("record", "1:a:Hi", "2:b:Hi fail", code=5).stderr

    assert run("replay", "1:b:Hi", "2:a:Hi", "3:a:Hi").stdout == "reply 2\nreply 1\nreply 1\n"
    missed = run("replay", "1:a:Bye", code=3).stderr
    assert "no take for this request in cassette `a`" in missed
    assert "There is no cassette" not in missed
