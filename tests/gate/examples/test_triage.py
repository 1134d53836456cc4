from tests.support.project import REPOSITORY
from tests.support.suite import rules

EXAMPLE = REPOSITORY / "examples/triage"


def snapshot():
    files = [*EXAMPLE.rglob("*"), *(REPOSITORY / "cassettes/triage").rglob("*")]
    return {file: file.stat().st_mtime_ns for file in files}


def test_the_example_passes_v1_and_blocks_v2_offline_and_leaves_the_checkout_alone(project, provider):
    before = snapshot()
    project.env |= {"PLAYHEAD_MODE": "replay", "PLAYHEAD_AUDIT_DATABASE": str(project.folder / "audit.db")}
    config = ("--config", EXAMPLE / "playhead.toml")

    v1, v2 = project.playhead(*config, "gate", "--json", "--version", "v1", "--version", "v2", code=1).json["suites"]

    assert (v1["passed"], v1["accuracy"], v1["replayed"]) == (True, 1, 12)
    assert rules(v2) == ["accuracy", "valid_json"]
    assert v2["tokens_in_mean"] < v1["tokens_in_mean"]
    assert (provider.requests, snapshot()) == ([], before)
