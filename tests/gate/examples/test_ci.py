"""The workflows' own shell steps, run in a project as their runners would run them."""

import shutil

import pytest
import yaml

from tests.support.project import REPOSITORY
from tests.support.suite import category


def workflow(name):
    return yaml.safe_load((REPOSITORY / "examples/ci" / name).read_text())


def run_steps(project, scripts):
    """The exit code of the first step that fails. Playhead is already installed."""
    env = {"CI": "true", "GITHUB_OUTPUT": "outputs", "GITHUB_STEP_SUMMARY": "summary.md"}
    codes = (
        project.run("bash", "-ec", script, env=env).returncode for script in scripts if "pip install" not in script
    )
    return next(filter(None, codes), 0)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_github_workflow_is_red_until_the_takes_that_it_hands_back_are_applied(saved, project, provider):
    jobs = workflow("github-actions.yml")["jobs"]
    offline, live = ([step["run"] for step in jobs[name]["steps"] if "run" in step] for name in ("offline", "live"))
    saved.golden(project.read("golden.jsonl").replace("Ticket 1", "Reworded"))
    project.run(
        "bash",
        "-ec",
        "git init -q; git add .; git -c user.name=Test -c user.email=test@example.com commit -qm Start",
        code=0,
    )

    assert (run_steps(project, offline), project.read("outputs"), len(provider.requests)) == (3, "status=3\n", 4)
    assert (run_steps(project, live), len(provider.requests)) == (0, 5)
    assert "added: user: Reworded" in project.read("summary.md")

    project.run("git", "reset", "--hard", code=0)
    assert len(project.takes()) == 4
    project.run("git", "apply", "--index", "takes.patch", code=0)
    project.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Record", code=0)
    project.write("summary.md", "")
    assert run_steps(project, offline) == 0
    assert "added: user: Reworded" in project.read("summary.md")


def test_cloud_build_hands_back_the_takes_of_a_regression_and_then_blocks_it_offline(saved, project, provider):
    steps = [step["script"] for step in workflow("cloudbuild.yaml")["steps"] if "script" in step]
    saved.golden(project.read("golden.jsonl").replace("Ticket 1", "Ticket 9"))
    saved.replies[9] = category("other")
    old = set(project.takes())

    assert run_steps(project, steps) == 3
    (new,) = set(project.takes()) - old
    assert project.run("tar", "-tf", "playhead-out/takes.tar.gz").stdout == f"cassettes/tickets/{new.name}\n"
    assert "added: user: Ticket 9" in project.read("playhead-out/takes.md")
    assert (run_steps(project, steps), len(provider.requests)) == (1, 5)
