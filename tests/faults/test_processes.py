"""Processes that are killed, and processes that share a cassette and a log."""

import json
import random
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psycopg

from playhead.cassette.loading import load_takes
from tests.support.load import echo, sized, traffic
from tests.support.project import Server, said, wait_until


def recorded_questions(project):
    """Raises for a file that does not load."""
    takes = [take for file in project.takes() for take in load_takes(file)]
    return [json.loads(take.request.body)["messages"][0]["content"] for take in takes]


def wait_for_more(answered, count):
    wanted = len(answered) + count
    wait_until(lambda: len(answered) >= wanted, seconds=120)


def test_kill_9_while_recording_loses_nothing_that_a_client_saw(project, provider, report):
    provider.reply, chance, seen, kills = echo, random.Random(0), {}, sized(3, 200)

    for _ in range(kills):
        server = project.serve("--cassette", "tape")
        with traffic([server]) as answered:
            wait_for_more(answered, chance.randint(1, 20))
            server.process.kill()
        seen |= answered

    assert set(seen.values()) <= set(recorded_questions(project))
    assert seen.keys() <= {row["id"] for row in project.rows()}
    assert project.rows("pragma integrity_check") == [{"integrity_check": "ok"}]
    report(f"{kills} kills; {len(seen)} replies seen whole, {len(project.takes())} takes, {len(project.rows())} rows")


def test_kill_9_amid_conversations_leaves_each_prompt_whole_in_the_log(project, provider, report):
    provider.reply, chance, seen, kills = echo, random.Random(0), {}, sized(3, 100)
    histories = [[] for _ in range(4)]

    def converse(server, number):
        history = histories[number]
        with suppress(httpx.TransportError):
            while True:
                question = f"Turn {len(history)} of {number}."
                messages = [*history, {"role": "user", "content": question}]
                reply = server.chat(messages=messages)
                history[:] = [*messages, {"role": "assistant", "content": said(reply)}]
                seen[reply.headers["x-playhead-exchange"]] = [message["content"] for message in messages]

    with ThreadPoolExecutor(len(histories)) as pool:
        for _ in range(kills):
            server = project.serve("--mode", "live")
            talks = [pool.submit(converse, server, number) for number in range(len(histories))]
            wait_for_more(seen, chance.randint(1, 20))
            server.process.kill()
            for talk in talks:
                talk.result()

    rows = {row["id"]: row for row in project.rows()}
    assert {key: re.findall(r"Turn \d+ of \d+\.", rows[key]["prompt"]) for key in seen} == seen
    assert project.rows("pragma integrity_check") == [{"integrity_check": "ok"}]
    report(f"{kills} kills; {len(seen)} replies seen whole, in conversations of up to {max(map(len, histories))} turns")


def test_eight_processes_that_start_together_lose_and_double_nothing(project, provider, report):
    provider.reply = echo
    starting = [project.start("playhead", "serve", "--port", "0", "--cassette", "tape") for _ in range(8)]
    servers = [Server(process) for process in starting]
    # Every process is asked the shared questions, at about the same moment.
    asked = [
        [question for turn in range(sized(5, 250)) for question in (f"Shared {turn}", f"Own {turn} of {number}")]
        for number in range(8)
    ]

    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda server, questions: [said(server.chat(q)) for q in questions], servers, asked))

    everything = [question for questions in asked for question in questions]
    assert answers == asked
    assert sorted(recorded_questions(project)) == sorted(set(everything))
    assert sorted(row["reply"] for row in project.rows()) == sorted(everything)
    report(f"{len(everything)} replies, {len(project.rows())} rows, {len(project.takes())} takes")


def test_a_take_that_another_process_has_just_written_is_not_doubled(project, provider):
    provider.reply = echo
    recorder = project.serve("--cassette", "tape")
    said(recorder.chat("Shared"))
    recorder.stop()
    (take,) = project.takes()
    take.write_text(take.read_text().replace("Shared", "Edited"))
    servers = [project.serve("--cassette", "tape") for _ in range(2)]

    # Each reads the cassette before either records, so the second does not know of the first one's file.
    for question in ("Edited", "Shared"):
        assert [said(server.chat(question)) for server in servers] == [question] * 2

    assert sorted(recorded_questions(project)) == ["Edited", "Shared"]


def test_two_replicas_log_every_answer_while_one_is_killed_and_postgres_restarts(project, postgres, report):
    project.env["PLAYHEAD_AUDIT_DATABASE"] = database = postgres.new_database()
    # Every reply is refused, so both replicas add to the hash chain.
    project.settings('[contracts.verdict]\none_of = ["yes", "no"]\nfallback = "no"')
    replicas = [Server(process) for process in [project.start("playhead", "serve", "--port", "0") for _ in range(2)]]
    stretch = sized(20, 1000)

    with traffic(replicas, clients=8, prefix="/contract/verdict") as answered:
        for mode, victim in (("fast", None), ("immediate", replicas[0])):
            wait_for_more(answered, stretch)
            if victim:
                victim.process.kill()
            postgres.stop(mode)
            postgres.start()
        wait_for_more(answered, stretch)

    with psycopg.connect(database) as connection:
        logged = [found for (found,) in connection.execute("select id from exchanges")]
    assert answered.keys() <= set(logged)
    assert len(logged) == len(set(logged))
    assert project.playhead("audit", "verify", "--json", code=0).json["refusals"] >= len(answered)
    assert replicas[1].request("GET", "/_/health").status_code == 200
    report(f"{len(answered)} replies, {len(logged)} rows")
