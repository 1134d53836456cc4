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
    for take in example.takes():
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
