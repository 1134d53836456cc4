"""What happens to a log while a server is writing it: purging by itself, backups, and a moved file."""

import shutil

from playhead import clock
from tests.support.logs import SHADOW, Log, file_draft, only_sqlite
from tests.support.project import said, wait_until

REFUSED = {"reasons": [("not_json", None)]}


def count(log):
    return log.execute("select count(*) from exchanges")[0][0]


def test_a_server_purges_what_is_older_than_it_should_keep(log):
    log.project.settings('audit.keep = "30d"')
    old = {"at": clock.now(-31 * 86400), "prompt": "user: my zeppelin"}
    *_, kept = log.add(old, old | REFUSED, {"at": clock.now(-29 * 86400)} | REFUSED)

    log.project.serve()

    wait_until(lambda: log.json("verify")["erasures"])
    assert [row["id"] for row in log.json("exchanges")] == [kept]
    wait_until(lambda: b"zeppelin" not in log.bytes_on_disk())


def test_a_purge_says_which_row_holds_it_back(log):
    ahead, _ = log.add({"at": clock.now(365 * 86400)} | REFUSED, {"at": clock.now(-9 * 86400)} | REFUSED)

    result = log.audit("purge", "--older-than", "1d")

    assert "1 refused exchange stayed" in result.stderr
    assert ahead in result.stderr


def test_large_refused_rows_are_purged_in_batches_that_keep_the_chain_whole(log):
    log.add(*({"prompt": f"user: {number} " + "word " * 50_000} | REFUSED for number in range(5)))

    assert "Purged 5 exchanges" in log.audit("purge", "--older-than", "1d").stdout
    assert log.json("verify")["purged"] == 5


def test_forgetting_a_masked_name_finds_her_draft_and_says_what_it_could_not_search(log):
    log.project.settings(SHADOW)
    server = log.project.serve("--mode", "live")
    hers, other = file_draft(server, "I am Mrs Zéphyrine Quorn"), file_draft(server, "I am someone else")

    result = log.audit("forget", "--search", '"zephyrine quorn"')

    assert "1 exchange" in result.stdout
    assert "could be searched only in drafts" in result.stderr
    statuses = [server.request("GET", f"/_/api/drafts/{each}").json()["status"] for each in (hers, other)]
    assert statuses == ["expired", "pending"]


def test_a_backup_of_a_live_log_is_one_whole_file(log):
    server = log.project.serve("--mode", "live")
    for number in range(3):
        said(server.chat(f"Question {number}"))

    log.audit("backup", "backup.db")

    assert [file.name for file in log.project.folder.glob("*backup*")] == ["backup.db"]
    assert "replaces nothing" in log.audit("backup", "backup.db", code=2).stderr
    assert len(Log(log.project, "backup.db").json("search", "question")) == 3


@only_sqlite
def test_an_idle_log_is_whole_in_its_own_file(log):
    said(log.project.serve("--mode", "live").chat())
    folder = log.project.folder

    wait_until(lambda: (folder / ".playhead/audit.db-wal").stat().st_size == 0)

    shutil.copy(folder / ".playhead/audit.db", folder / "copy.db")
    assert count(Log(log.project, "copy.db")) == 1


@only_sqlite
def test_no_row_is_lost_when_the_file_is_moved_under_a_server(log):
    server = log.project.serve("--mode", "live")
    for _ in range(20):
        said(server.chat())

    (log.project.folder / ".playhead/audit.db").rename(log.project.folder / "moved.db")
    said(server.chat())
    server.stop()

    assert "was moved or replaced" in server.output
    assert (count(log), count(Log(log.project, "moved.db"))) == (1, 20)
