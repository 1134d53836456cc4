import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.clients import ASKERS
from tests.support.dialects import Say
from tests.support.logs import SHADOW, file_draft
from tests.support.project import said, wait_until

SETTINGS = """
[contracts.prose]
shadow = true
fallback = "One moment."
citation = '\\[(\\w+)\\]'
handoff_phrase = "a colleague"

[contracts.checked]
one_of = ["yes", "no"]
on_refusal = "review"
retries = 1
"""
ANSWER = "Write to shop@example.com.\nThanks."


@pytest.fixture(scope="module")
def server(module_log):
    module_log.project.settings(SHADOW + SETTINGS)
    return module_log.project.serve("--mode", "live")


@pytest.fixture(autouse=True)
def model(module_provider):
    module_provider.reset()
    module_provider.reply = json.dumps({"answer": ANSWER, "sources": ["returns"], "handoff": True})
    return module_provider


def api(server, path, body=None, status=200):
    response = server.request("GET" if body is None else "POST", f"/_/api/{path}", json=body)
    assert response.status_code == status, response.text
    return response.json()


def waiting(server, draft_id):
    return next(draft for draft in api(server, "drafts") if draft["id"] == draft_id)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("client", ASKERS)
def test_every_client_gets_the_fallback_and_its_answer_is_filed(server, model, client, stream):
    model.reply = "Ask A Colleague! [returns]"

    assert ASKERS[client](f"{server.url}/contract/prose", f"{client} {stream}?", stream) == "One moment."
    draft = api(server, "drafts")[-1]
    assert (draft["question"], draft["answer"]) == (f"{client} {stream}?", model.reply)
    assert (draft["sources"], draft["handoff"]) == (["returns"], 1)


def test_the_app_learns_nothing_of_the_answer_before_a_decision(server):
    response = server.chat("I am me@example.com", prefix="/contract/support")
    draft_id = response.headers["x-playhead-draft"]

    assert json.loads(said(response)) == {"answer": "A colleague will answer."}
    assert "Write to" not in response.text + json.dumps(api(server, f"drafts/{draft_id}"))
    assert (waiting(server, draft_id)["question"], waiting(server, draft_id)["answer"]) == (
        "I am me@example.com",
        ANSWER,
    )
    api(server, f"drafts/{draft_id}/taken", {}, 409)


@pytest.mark.parametrize(
    ("decision", "status", "reply"),
    [
        ({"action": "send"}, "sent", ANSWER),
        ({"action": "edit", "reply": ANSWER.replace("\n", "\r\n") + " "}, "sent", ANSWER),
        ({"action": "edit", "reply": "Mail help@example.com 🙂"}, "edited", "Mail help@example.com 🙂"),
        ({"action": "reject"}, "rejected", None),
    ],
)
def test_a_decision_waits_until_it_is_taken_and_then_only_masked_text_is_left(
    server, module_log, decision, status, reply
):
    draft_id = file_draft(server, "I am me@example.com", **{"x-playhead-app": "desk"})
    api(server, f"drafts/{draft_id}/decision", decision)

    assert api(server, "decisions?app=other%00") == []
    (told,) = api(server, "decisions?app=desk")
    assert (told["id"], told["status"], told["reply"]) == (draft_id, status, reply)

    for _ in range(2):
        taken = api(server, f"drafts/{draft_id}/taken", {})
        assert (taken["taken"], taken["reply"]) == (True, None)
    assert api(server, "decisions?app=desk") == []
    page = server.request("GET", f"/_/inbox/{draft_id}").text
    assert "I am &lt;EMAIL_1&gt;" in page
    assert "@example.com" not in page


def test_of_many_reviewers_at_once_exactly_one_decides(server):
    path = f"/_/api/drafts/{file_draft(server)}"

    def decide(number):
        return server.request("POST", f"{path}/decision", json={"action": "edit", "reply": str(number)}).status_code

    with ThreadPoolExecutor(6) as pool:
        statuses = list(pool.map(decide, range(6)))

    assert sorted(statuses) == [200] + [409] * 5
    assert server.request("GET", path).json()["reply"] == str(statuses.index(200))


@pytest.mark.parametrize(
    "body",
    [
        {},
        [],
        {"action": "ship"},
        {"action": "edit"},
        {"action": "edit", "reply": " "},
        {"action": "send", "sources": "faq"},
    ],
)
def test_a_bad_decision_leaves_the_draft_waiting(server, body):
    draft_id = file_draft(server)

    api(server, f"drafts/{draft_id}/decision", body, 400)
    assert api(server, f"drafts/{draft_id}")["status"] == "pending"


def test_a_tool_call_passes_without_the_words_beside_it(server, model):
    model.reply = Say("I will refund you.", calls=[("look_up", "{}")])

    response = server.chat(prefix="/contract/prose", tools=[{"type": "function", "function": {"name": "look_up"}}])

    assert "look_up" in response.text
    assert "refund" not in response.text
    assert "x-playhead-draft" not in response.headers


def test_only_a_refused_reply_goes_to_review_after_its_retries(server, module_log, model):
    model.queue("yes", "maybe", "perhaps\0 sk-proj-" + "a1B2" * 12)
    assert "x-playhead-draft" not in server.chat(prefix="/contract/checked").headers

    response = server.chat("Is it so?", prefix="/contract/checked")

    draft = waiting(server, response.headers["x-playhead-draft"])
    assert (response.status_code, draft["kind"], draft["question"]) == (422, "refused", "Is it so?")
    assert draft["answer"] == "perhaps\ufffd REDACTED"
    assert "perhaps" not in str(module_log.execute("select * from draft_log"))


def test_readiness_is_the_share_of_decided_drafts_sent_unchanged(server, module_log):
    for action in ["send"] * 19 + ["reject", None]:
        draft_id = file_draft(server, **{"x-playhead-app": "measured"})
        if action:
            api(server, f"drafts/{draft_id}/decision", {"action": action})

    total = module_log.json("shadow", "--app", "measured")[-1]

    assert (total["unchanged"], round(total["low"], 2), total["pending"]) == (0.95, 0.76, 1)
    # Each of these drafts was a hand-off, so the agent has answered nothing alone.
    assert (total["handoffs"], total["answered_alone"], total["alone"]) == (20, 0, 0)
    assert "<strong>0.0%</strong>" in server.request("GET", "/_/inbox?app=measured").text


def test_a_reviewer_may_change_the_sources_and_the_handoff(server):
    unchanged, changed = file_draft(server), file_draft(server)

    first = api(server, f"drafts/{unchanged}/decision", {"action": "send"})
    second = api(server, f"drafts/{changed}/decision", {"action": "send", "sources": ["faq"], "handoff": False})

    assert (first["status"], first["sources"], first["handoff"]) == ("sent", ["returns"], True)
    assert (second["status"], second["sources"], second["handoff"]) == ("edited", ["faq"], False)


def test_a_forgotten_draft_can_no_longer_be_sent(server, module_log):
    draft_id = file_draft(server, "About my zeppelin")

    module_log.audit("forget", draft_id)

    api(server, f"drafts/{draft_id}/decision", {"action": "send"}, 409)
    assert "zeppelin" not in server.request("GET", f"/_/inbox/{draft_id}").text
    assert b"zeppelin" not in module_log.bytes_on_disk()


def test_a_draft_that_nobody_decides_expires_and_is_wiped(log, provider):
    log.project.settings(f'{SHADOW}\n[review]\nexpire_after = "1s"')
    server = log.project.serve("--mode", "live")
    draft_id = file_draft(server, "I am me@example.com")

    (told,) = wait_until(lambda: api(server, "decisions"))

    assert (told["id"], told["status"]) == (draft_id, "expired")
    assert log.execute("select * from draft_text") == []
    assert log.json("shadow")[-1]["alone"] == 0
    wait_until(lambda: b"me@example.com" not in log.bytes_on_disk())


def test_a_draft_and_its_final_reply_share_one_numbering(log, provider):
    log.project.settings(SHADOW)
    provider.reply = '{"answer": "Write to shop@example.com."}'
    server = log.project.serve()
    draft_id = file_draft(server, "I am me@example.com")

    edit = {"action": "edit", "reply": "Write to boss@example.com from me@example.com."}
    server.request("POST", f"/_/api/drafts/{draft_id}/decision", json=edit)

    assert log.execute("select question, answer, final from draft_log") == [
        ("I am <EMAIL_1>", "Write to <EMAIL_2>.", "Write to <EMAIL_3> from <EMAIL_1>.")
    ]
