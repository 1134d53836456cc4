from playhead import clock
from tests.support.logs import only_sqlite
from tests.support.project import Server, wait_until


def add_token(log, role, name):
    return {"x-playhead-token": log.playhead("token", "add", role, name).stdout.strip()}


def test_an_auditor_counts_what_was_turned_away_and_a_stranger_leaves_no_text(log):
    log.project.settings("[apps.shop]")
    shop, auditor = add_token(log, "app", "shop"), add_token(log, "auditor", "audit")
    server = log.project.serve("--mode", "live")

    for number in range(30):
        stranger = {"x-playhead-app": f"stranger{number}", "authorization": f"Bearer sk-playhead-stranger{number}"}
        server.request("POST", f"/stranger{number}/stranger", headers=stranger, content="stranger")
    server.request("GET", "/_/stranger")
    server.chat(headers={"host": "stranger.example"})
    server.chat(headers=auditor)
    server.request("DELETE", "/openai/v1/files/1", headers=shop)
    server.request("POST", "/_/api/drafts/1/taken", headers=shop, content=b" " * (4 * 2**20 + 1))
    server.request("POST", "/openai/v1/chat/completions", headers=shop, content="[" * 5000 + "]" * 5000)
    server.request("GET", "/nowhere/v1/models", headers=shop)
    wait_until(lambda: "too_complex" in server.request("GET", "/_/", headers=auditor).text)
    server.stop()

    assert [tuple(row.values()) for row in log.json("turned-away")] == [
        (401, "bad_token", None, 31),
        (403, "forbidden_route", "shop", 1),
        (403, "foreign_host", None, 1),
        (403, "wrong_role", "audit", 1),
        (413, "too_complex", "shop", 1),
        (413, "too_large", "shop", 1),
    ]
    assert log.json("sql", "select sum(requests) as total from turned_away") == [{"total": 36}]
    assert log.json("turned-away", "--app", "shop", "--by", "app") == [{"app": "shop", "requests": 3}]
    assert b"stranger" not in log.bytes_on_disk() + server.output.encode()
    assert server.output.count("needs a valid token") == 1


def test_counts_are_chosen_by_period_and_purged(log):
    hours = ["2026-03-09T23", "2026-03-10T00", "2026-03-10T23", "2026-03-11T00", clock.now()[:13]]
    log.execute(*(f"insert into turned_away_log values ('{hour}', 401, 'bad_token', '', 2)" for hour in hours))

    one_day = log.json("turned-away", "--since", "2026-03-10", "--until", "2026-03-10", "--by", "day")
    log.audit("purge", "--older-than", "2026-03-11")

    assert one_day == [{"day": "2026-03-10", "requests": 4}]
    assert sorted(row["hour"] for row in log.json("turned-away", "--by", "hour")) == sorted(hours[3:])


@only_sqlite
def test_a_console_alone_counts_too(log):
    log.add({})
    add_token(log, "auditor", "audit")
    console = Server(log.project.start("playhead", "audit", "console", "--port", "0"))

    console.request("GET", "/_/")
    console.stop()

    assert log.json("turned-away", "--by", "status") == [{"status": 401, "requests": 1}]
