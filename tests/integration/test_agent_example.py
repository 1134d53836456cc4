"""examples/agent, from its committed takes."""

import shutil

import pytest

from tests.support.project import REPOSITORY


@pytest.fixture
def example(project):
    shutil.copytree(
        REPOSITORY / "examples/agent", project.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*")
    )
    return project


def test_its_tests_pass_on_another_day(example, provider, tomorrow):
    assert "3 passed" in example.run("pytest", env=tomorrow, code=0).stdout
    assert provider.requests == []


def test_a_changed_prompt_is_a_miss(example):
    example.write("agent.py", example.read("agent.py").replace("answers short", "answers warm"))

    assert "[-short-]{+warm+}" in example.run("pytest", "-x", code=1).stdout
