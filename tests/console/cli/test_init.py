import json
import re

STARTER = ["golden.jsonl", "playhead.toml", "prompts.json"]


def sort_ticket(seen):
    category = "billing" if "charged" in seen.last_message else "bug" if "crash" in seen.last_message else "other"
    return json.dumps({"category": category, "priority": 2})


def test_the_starter_runs_as_init_says(project, provider):
    provider.reply = sort_ticket
    advice = re.findall(r"^  playhead (gate.*?)  ", project.playhead("init", code=0).stdout, re.MULTILINE)

    plan, first, second = (project.playhead(*command.split(), code=0).stdout for command in advice)

    assert "3 live calls" in plan
    assert "3/3 right" in first
    assert "0 live calls, 3 replayed" in second


def test_the_starter_passes_the_check_with_its_commented_settings_switched_on(project):
    project.playhead("--config", "inner/playhead.toml", "init", code=0)
    switched_on, count = re.subn(r"(?m)^# (\[|\w+ = )", r"\1", project.read("inner/playhead.toml"))
    project.write("inner/playhead.toml", switched_on)

    assert count >= 6
    assert sorted(file.name for file in (project.folder / "inner").iterdir()) == STARTER
    project.playhead("--config", "inner/playhead.toml", "check", code=0)


def test_init_writes_nothing_when_a_file_is_in_its_way(project):
    project.write("prompts.json", "mine")

    assert "prompts.json: already there" in project.playhead("init", code=2).stderr
    assert [(file.name, file.read_text()) for file in project.folder.iterdir()] == [("prompts.json", "mine")]
