import pytest

from tests.support.suite import Tickets, ticket

V1 = {"system": "Sort the ticket."}


@pytest.fixture
def suite(project, provider):
    suite = Tickets(project, provider)
    suite.save()
    yield suite
    assert len(provider.requests) == 4, "the check is offline"


def test_a_sound_project_passes_and_a_note_is_no_edit(suite):
    suite.prompts(v1=V1 | {"note": "In production since spring."})

    assert suite.playhead("check").output == "No problem found.\n"


@pytest.mark.parametrize(
    ("production", "versions", "code", "message"),
    [
        ("v3", {"v1": V1}, 2, "production: there is no version `v3`"),
        ("v1", {"v1": V1, "v2": {"user": "{{text}}"}}, 2, "versions.v2: `{{text}}` is not an input field"),
        ("v1", {"v1": V1 | {"params": {"seed": 1}}}, 1, "`v1` was edited in place"),
        ("v2", {"v2": V1}, 1, "the baseline's version `v1` is gone"),
        ("v2", {"v1": V1, "v2": V1}, 1, "`v2` is in production"),
    ],
)
def test_the_registry_is_checked(suite, project, production, versions, code, message):
    project.write("prompts.json", {"production": production, "versions": versions})

    assert message in suite.playhead("check", code=code).stdout


def test_every_problem_is_listed_at_once(suite, project):
    suite.golden([ticket(1), ticket(2), ticket(3)])
    suite.settings(tolerance=0.5)
    take = project.takes()[0]
    take.write_text("interactions: [")

    shrunk, scoring, damage = suite.playhead("check", code=1).stdout.splitlines()

    assert "gone from the golden set: t4" in shrunk
    assert "tolerance was 0.05, now 0.5" in scoring
    assert take.name in damage


@pytest.mark.parametrize("name", ["playhead.toml", "golden.jsonl", "prompts.json", "baseline.json"])
def test_a_file_that_cannot_be_read_is_named(suite, project, name):
    project.write(name, "{")

    assert name in suite.playhead("check", code=2).output


def test_what_is_not_there_to_check_is_mentioned(suite, project):
    (project.folder / "baseline.json").unlink()
    assert "no baseline yet" in suite.playhead("check").stderr

    (project.folder / "playhead.toml").unlink()
    assert "only cassettes were checked" in suite.playhead("check").stdout
