import pytest

SETTINGS = """
    [contracts.ticket]
    allow = { category = ["billing", "bug"] }

    [contracts.anything]
    max_chars = 500

    [contracts.elsewhere]
    match = { model = "another-model" }
"""


@pytest.fixture(autouse=True)
def settings(project):
    project.settings(SETTINGS)


def test_samples_are_checked_line_by_line(project):
    lines = ['{"category": "bug"}', "", '{"category": "sales"}', r'"{\n\"category\": \"bug\"}"', "Sure!"]
    project.write("samples.txt", "\r\n".join(lines).encode("utf-8-sig"))

    assert project.playhead("contract", "test", "ticket", "samples.txt", "--json", code=1).json == [
        {"line": 1, "accepted": True, "reasons": []},
        {"line": 3, "accepted": False, "reasons": [{"code": "not_allowed", "field": "category"}]},
        {"line": 4, "accepted": True, "reasons": []},
        {"line": 5, "accepted": False, "reasons": [{"code": "not_json", "field": None}]},
    ]
    assert project.playhead("contract", "test", "anything", "samples.txt", code=0).stdout.count("accepted") == 4


@pytest.mark.parametrize(
    ("name", "message"), [("ticket", "samples.txt: there is no sample"), ("tiket", "Did you mean `ticket`?")]
)
def test_nothing_to_check_is_never_a_pass(project, name, message):
    project.write("samples.txt", "\n")

    assert message in project.playhead("contract", "test", name, "samples.txt", code=2).stderr


def test_a_contract_is_tried_on_recordings_offline(project, provider):
    server = project.serve("--cassette", "tickets")
    provider.queue('{"category": "bug"}', "Write to user@example.com")
    server.chat("One")
    server.chat("Two", stream=True)
    provider.stop()

    shown = project.playhead("contract", "try", "ticket", code=1).stdout

    assert ".yaml: not_json\n  'Write to <EMAIL_1>'\nContract `ticket` would refuse 1 of 2 replies." in shown
    assert "0 of 2" in project.playhead("contract", "try", "anything", "--cassette", "tickets", code=0).stdout
    assert "check its `match`" in project.playhead("contract", "try", "elsewhere", code=3).stderr
    assert len(project.rows()) == 2


def test_a_damaged_take_is_named_and_is_no_pass(project):
    project.serve("--cassette", "tickets").chat()
    project.write("cassettes/tickets/torn.yaml", "interactions: [")

    assert "torn.yaml" in project.playhead("contract", "try", "anything", code=2).stderr
