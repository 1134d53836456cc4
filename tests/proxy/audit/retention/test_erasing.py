import random
import re

import pytest

from playhead import clock
from playhead.audit.retention import erasing
from playhead.review import inbox
from playhead.review.drafts import Draft, DraftText, ReviewerDecision
from tests.support.logs import only_sqlite
from tests.support.sample_log import exchange, write

OLD, NEW = "2026-01-01T10:30:00.000Z", "2026-03-01T10:30:00.000Z"


def random_words(count):
    dice = random.Random(0)
    return ["".join(dice.choices("abcdefghijklmnop", k=16)) for _ in range(count)]


def traces(log, words):
    """The index drops the start that a word shares with its neighbour, so only the ends are looked for."""
    found = set(re.findall(rb"(?=([a-p]{10}))", log.bytes_on_disk()))
    return [word for word in words if word[-10:].encode() in found]


def test_forget_erases_text_and_keeps_the_refusal(log):
    refused, other = log.add({"prompt": "user: lamp", "reasons": [("empty", None)]}, {"prompt": "user: lamp too"})
    head = log.json("verify")["head"]
    assert len(log.json("search", "lamp")) == 2

    log.audit("forget", refused)

    shown = log.json("show", refused)
    assert (shown["prompt"], shown["reasons"]) == (None, [{"reason": "empty", "field": None}])
    assert [row["id"] for row in log.json("search", "lamp")] == [other]
    assert "forget: 1 exchange" in log.audit("verify", "--head", head).stdout


def test_forget_by_search_takes_whole_words_and_includes_replays(log):
    log.add({"prompt": "order 104"}, {"prompt": "order 104", "source": "replay"}, {"prompt": "order 1042"})

    log.audit("forget", "--search", '"order 104"')

    assert [row["prompt"] for row in log.json("exchanges", "--all")] == ["order 1042", None, None]


def test_purge_takes_old_rows_out_of_lists_sums_and_search(log):
    log.add({"at": OLD, "prompt": "lamp", "tokens_in": 5}, {"at": NEW, "prompt": "lamp", "tokens_in": 7})
    log.audit("search", "lamp")

    log.audit("purge", "--older-than", "2026-02")

    assert [row["at"] for row in log.json("search", "lamp")] == [NEW]
    assert [(row["month"], row["tokens_in"]) for row in log.json("exchanges", "--by", "month")] == [("2026-03", 7)]


def test_text_written_after_a_full_purge_is_searchable(log):
    log.add({"prompt": "lamp"})
    log.audit("search", "lamp")
    log.audit("purge", "--older-than", "0s")
    log.add({"prompt": "chair"})

    assert (len(log.json("search", "chair")), log.json("search", "lamp")) == (1, [])


@only_sqlite
@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        ("purge --older-than 6m", "minutes or months"),
        ("purge --older-than 2962-01-01", "in the future"),
        ("forget", "Choose the exchanges"),
        ("forget 0000000000000000000 --app triage", "Choose the exchanges"),
        ("forget 0000000000000000000 typo", "no exchange `typo`"),
    ],
)
def test_a_doubtful_command_erases_nothing(log, arguments, cure):
    log.add({"prompt": "lamp"})

    assert cure in log.audit(*arguments.split(), code=2).stderr
    assert log.json("exchanges")[0]["prompt"] == "lamp"


@only_sqlite
def test_erased_text_leaves_no_byte_in_the_file_its_wal_or_the_index(log):
    # Many rows of uneven size, erased in rounds, make SQLite move the others from page to page.
    dice, words = random.Random(1), random_words(1200)
    rows = [{"at": OLD if n < 100 else NEW, "prompt": "x " * dice.randrange(400) + w} for n, w in enumerate(words)]
    word_of = dict(zip(log.add(*rows), words, strict=True))
    chosen = dice.sample(list(word_of)[100:], 1000)
    with log.store.open() as still_open:
        still_open.value("select count(*) from exchanges")
        log.audit("search", "x")
        assert traces(log, words) == words

        log.audit("purge", "--older-than", "2026-02")
        assert traces(log, words) == words[100:]

        for start in range(0, 1000, 200):
            log.audit("forget", *chosen[start : start + 200])
            assert traces(log, [word_of[each] for each in chosen[: start + 200]]) == []


@only_sqlite
def test_taken_drafts_leave_no_byte_among_those_that_still_wait(log):
    dice, words = random.Random(1), random_words(1000)
    rows = [exchange(number, NEW) for number in range(len(words))]
    for row, word in zip(rows, words, strict=True):
        text = DraftText("x " * dice.randrange(300), word)
        row.draft = Draft(row.id, NEW, clock.now(600), None, "support", "shadow", None, "", text)
    with log.store.open(write=True) as db:
        write(db, rows)
        dice.shuffle(rows)
        for start in range(0, 900, 100):
            for row in rows[start : start + 100]:
                inbox.decide(db, row.id, ReviewerDecision("reviewer", "send"), 600, lambda *_: None)
                inbox.mark_taken(db, row.id)
            db.wipe_if_requested()
            assert set(traces(log, words)) == {row.draft.text.answer for row in rows[start + 100 :]}


@only_sqlite
def test_a_reader_that_keeps_erased_text_on_disk_is_reported(log):
    (word,) = random_words(1)
    (chosen,) = log.add({"prompt": word})
    with log.store.open() as reader:
        with reader.snapshot():
            reader.value("select count(*) from exchanges")
            assert "run `playhead audit compact`" in log.audit("forget", chosen, code=3).stderr

        log.audit("compact")
        assert traces(log, [word]) == []


def test_a_large_log_is_not_rewritten_unasked(log, monkeypatch):
    monkeypatch.setattr(erasing, "_SMALL_LOG_BYTES", 0)
    (chosen,) = log.add({"prompt": "lamp"})

    assert "stray copies" in log.audit("forget", chosen).stderr
    assert "Compacted" in log.audit("compact").stdout
