import shutil

import pytest

from tests.support.project import REPOSITORY
from tests.support.suite import rules, why


@pytest.fixture
def gate(project):
    for folder in ("examples/helpdesk", "cassettes/helpdesk"):
        shutil.copytree(REPOSITORY / folder, project.folder / folder, ignore=shutil.ignore_patterns(".playhead"))

    def run(*arguments, code):
        config = ("--config", "examples/helpdesk/playhead.toml")
        return project.playhead(*config, "gate", "--json", *arguments, code=code).json["suites"][0]

    return run


def publish_the_article(project):
    example = project.folder / "examples/helpdesk"
    shutil.copy(example / "proposed/cancelling.md", example / "kb")


def test_the_example_passes_offline_with_all_five_types(gate):
    summary = gate("--mode", "replay", code=0)

    assert len({case["type"] for case in summary["results"]}) == 5


def test_the_new_article_breaks_an_untouched_question(gate, project):
    publish_the_article(project)

    summary = gate("--mode", "replay", code=1)

    assert list(why(summary)) == ["charge-day"]
    assert "wrong_source" in why(summary)["charge-day"]
    assert "broken" in rules(summary)


def test_only_that_question_goes_live(gate, project, provider):
    publish_the_article(project)
    for take in project.takes("helpdesk"):
        if "You can cancel" in take.read_text():
            take.unlink()

    summary = gate(code=1)

    assert summary["live_calls"] == 1
    assert [seen.last_message.rpartition("Question: ")[2] for seen in provider.requests] == [
        "On which day of the month is my card charged?"
    ]
