from tests.support.logs import Log, only_sqlite
from tests.support.sample_log import fill


@only_sqlite
def test_a_copy_into_postgres_and_back_answers_every_question_alike(log, postgres):
    with log.store.open(write=True) as db:
        fill(db, 600, days=12)
    log.audit("purge", "--older-than", "10d")
    questions = ["verify", "exchanges --all", "refusals --all", "stats", "shadow", "search lamp", "sample 5"]
    answers = [log.json(*question.split()) for question in questions]

    for target in (postgres.new_database(), "back.db"):
        assert "battery" not in log.audit("copy", target).output
        assert "already holds a log" in log.audit("copy", target, code=2).stderr
        log = Log(log.project, target)
        assert [log.json(*question.split()) for question in questions] == answers
