import pytest

from playhead.audit.derived import chain

REFUSED = [{"at": f"2026-03-0{day}T12:00:00.000Z", "reasons": [("not_json", None)]} for day in (1, 2, 3)]


def head_of(log):
    return log.json("verify")["head"]


@pytest.mark.parametrize(
    ("statements", "sign"),
    [
        ("update refusal_log set reason = 'empty' where seq = 2", "number 2 (exchange 0000000000000000001) was edited"),
        ("delete from refusal_log where seq = 1", "before number 2"),
        ("delete from refusal_log where seq = 3; delete from exchange_log where seq = 3", "after number 2"),
        ("update exchange_log set verdict = 'accepted' where seq = 2", "its verdict was edited"),
        ("delete from log_state", "ends was removed"),
        (
            "drop view refusals; create view refusals as select exchange_id, at, app, run, source, attempt, model, "
            "contract, 'empty' as reason, field, action from refusal_log",
            "view was changed",
        ),
    ],
)
def test_tampering_is_found_and_cannot_be_purged_away(log, statements, sign):
    log.add(*REFUSED)
    log.execute(*statements.split(";"))

    assert sign in log.audit("verify", code=1).stdout
    assert "Nothing was purged" in log.audit("purge", "--older-than", "0s", code=1).stderr


def test_only_a_kept_head_shows_a_chain_that_was_worked_out_again(log):
    log.add(*REFUSED)
    kept = head_of(log)
    ((*values,),) = log.execute(f"select seq, {', '.join(chain.COLUMNS)} from refusal_log where seq = 3")
    values[3] = "other"
    forged = chain.link(log.execute("select hash from refusal_log where seq = 2")[0][0], values)
    log.execute(
        f"update refusal_log set app = 'other', hash = '{forged}' where seq = 3",
        f"update log_state set head_hash = '{forged}'",
    )

    assert "intact" in log.audit("verify").stdout
    assert "not in the chain" in log.audit("verify", "--head", kept, code=1).stdout


def test_a_kept_head_outlives_new_refusals_and_a_purge(log):
    log.add(*REFUSED[:2])
    kept = head_of(log)
    log.add(REFUSED[2])
    log.audit("purge", "--older-than", "2026-03-02")

    report = log.audit("verify", "--head", f" {kept.upper()}\n").stdout

    assert "2 refusals, after 1 that were purged" in report
    assert "purge before 2026-03-02T00:00:00.000Z: 1 exchange" in report


def test_the_chain_goes_on_after_everything_is_purged(log):
    log.add(*REFUSED)
    kept = head_of(log)
    log.audit("purge", "--older-than", "0s")
    log.add(REFUSED[0])

    assert "1 refusal, after 3" in log.audit("verify", "--head", kept).stdout


def test_a_refusal_that_was_written_late_waits_for_the_one_before_it(log):
    log.add(REFUSED[0], REFUSED[2], REFUSED[1])

    assert "Purged 1 exchange " in log.audit("purge", "--older-than", "2026-03-03").stdout
    assert log.json("verify")["refusals"] == 2
