"""examples/agent, from its committed takes."""

import shutil

import pytest

from tests.support.project import REPOSITORY
from tests.support.provider import Raw


@pytest.fixture
def example(project):
    shutil.copytree(
        REPOSITORY / "examples/agent", project.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*")
    )
    return project


def test_its_tests_pass_on_another_day(example, provider, tomorrow):
    assert "3 passed" in example.run("pytest", env=tomorrow, code=0).stdout
    assert provider.requests == []


def test_its_rest_tool_is_recorded_with_no_change_to_its_code(example, provider):
    for take in example.takes("test_agent"):
        if "restaurants.invalid" in take.read_text():
            take.unlink()
    provider.reply = lambda seen: Raw([example.read(f"directory{seen.path}").encode()])
    example.env["PLAYHEAD_UPSTREAM_DIRECTORY"] = provider.url
    example.run("pytest", "--playhead-mode=auto", code=0)
    provider.stop()

    assert "3 passed" in example.run("pytest", "--playhead-mode=replay", code=0).stdout
    paths = sorted(seen.path for seen in provider.requests)
    assert paths == ["/kyoto.json", "/lima.json", "/oslo.json", "/roma.json", "/roma.json"]


def test_a_changed_prompt_is_a_miss(example):
    example.write("agent.py", example.read("agent.py").replace("answers short", "answers warm"))

    assert "[-short-]{+warm+}" in example.run("pytest", "-x", code=1).stdout


def test_its_suite_passes_offline_on_another_day(example, provider, tomorrow):
    example.playhead("gate", "--mode", "replay", env=tomorrow, code=0)

    assert provider.requests == []


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ("wrong-argument", "wrong_arguments"),
        ("forbidden-tool", "forbidden_call"),
        ("forgotten-turn", "missing_call"),
        ("needless-calls", "calls"),
        ("dearer-model", "cost"),
    ],
)
def test_its_suite_blocks_a_bad_change_offline(example, provider, tomorrow, change, why):
    options = ["--model", "gpt-4o"] if change == "dearer-model" else []
    if not options:
        example.run("git", "apply", f"proposed/{change}.patch", code=0)

    (summary,) = example.playhead("gate", "--mode", "replay", "--json", *options, env=tomorrow, code=1).json["suites"]

    codes = [code for case in summary["results"] for code in case["why"]]
    assert why in codes + [reason["rule"] for reason in summary["reasons"]]
    assert (summary["undecided"], provider.requests) == ([], [])
