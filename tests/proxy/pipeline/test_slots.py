"""Which take a request gets. Random histories are played against Playhead and against a short reference."""

import itertools
import json
import shutil
from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field

import httpx
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

import playhead
from tests.support.dialects import Say, chat
from tests.support.project import chat_body, said
from tests.support.provider import Raw

JOBS = ("Job at 10:01", "Job at 10:02")
PROMPTS = (*JOBS, "Other")
IGNORE_TIMES = r"match.ignore_patterns = ['\d\d:\d\d']"
MISS, FAILURE = 400, 500

prompts = st.sampled_from(PROMPTS)
# Shrinking a history of real calls takes minutes, and the history that failed is printed either way.
HISTORIES = settings(max_examples=20, stateful_step_count=30, phases=[Phase.generate], report_multiple_bugs=False)


def outcome(response):
    """The reply's text, or else the status."""
    return said(response) if response.status_code == 200 else response.status_code


def vcrpy_file(prompt, reply, **ours):
    """A cassette of one interaction. With `ours`, the fields under `playhead`, it is one of Playhead's own takes."""
    headers = {"Content-Type": ["application/json"]}
    uri = "https://api.openai.com/v1/chat/completions"
    request = {"method": "POST", "uri": uri, "headers": headers, "body": json.dumps(chat_body(prompt))}
    document, _ = chat(Say(reply, tokens_in=1), "fake-model")
    response = {"status": {"code": 200, "message": "OK"}, "headers": headers, "body": {"string": json.dumps(document)}}
    if ours:
        response["playhead"] = {"format": 1, "upstream": "openai", "path": "/v1/chat/completions", "sample": 0} | ours
    return {"version": 1, "interactions": [{"request": request, "response": response}]}


@dataclass
class Run:
    """The reference: what a run gets from a cassette, and what it leaves there."""

    takes: dict  # each request's replies, by place
    mode: str
    repeats: str
    places: Counter = field(default_factory=Counter)
    replacements: dict = field(default_factory=dict)
    unanswered: set = field(default_factory=set)

    def ask(self, key, live):
        """What the app gets, if the provider would answer `live`."""
        takes, place = self.takes[key], self.places[key]
        if self.repeats == "reuse" and self.mode != "record" and takes:
            place = min(place, len(takes) - 1)

        if self.mode != "record" and place < len(takes):
            reply = takes[place]
        else:
            reply = MISS if self.mode == "replay" else live
            if reply in (MISS, FAILURE):
                self.unanswered.add(key)
                return reply
            if place < len(takes):
                self.replacements[key, place] = reply
            else:
                takes.append(reply)
        self.unanswered.discard(key)
        self.places[key] = place + 1
        return reply

    def end(self, passed):
        if self.mode == "record" and passed and not self.unanswered:
            for (key, place), reply in self.replacements.items():
                self.takes[key][place] = reply
            for key, count in self.places.items():
                del self.takes[key][count:]


class AppError(Exception):
    pass


class Runs(RuleBasedStateMachine):
    """One `use_cassette` block after another. Between two blocks, a take may be deleted and `[match]` edited.

    With `may_edit`, takes are also added by hand, and `[match]` may give recorded requests one key.
    """

    numbers = itertools.count()

    def __init__(self, project, provider, client, may_edit):
        super().__init__()
        self.project, self.provider, self.client, self.may_edit = project, provider, client, may_edit
        self.cassette = f"c{next(self.numbers)}"
        self.takes = defaultdict(list)
        # For each reply, its number in the order of recording and the run that recorded it.
        self.origins = {}
        self.ignores_times = False
        self.block = ExitStack()
        self.run = None

    def teardown(self):
        if self.run:
            self.end_run(passed=True)
        self.begin_run("replay", "strict")
        for prompt in PROMPTS:
            for _ in range(len(self.takes[self._key(prompt)]) + 1):
                self.ask(prompt)
        self.end_run(passed=True)

    @initialize(asked=st.lists(prompts, min_size=2, max_size=6), then_ignore_times=st.booleans())
    def record_first_run(self, asked, then_ignore_times):
        self.begin_run("auto", "strict")
        for prompt in asked:
            self.ask(prompt)
        self.end_run(passed=True)
        if then_ignore_times and self._jobs_have_an_order():
            self.ignore_times()

    @precondition(lambda self: not self.run)
    @rule(mode=st.sampled_from(["record", "auto", "replay"]), repeats=st.sampled_from(["strict", "reuse"]))
    def begin_run(self, mode, repeats):
        config = self.project.settings(f'repeats = "{repeats}"\n{IGNORE_TIMES if self.ignores_times else ""}')
        upstreams = {"openai": self.provider.url}
        block = playhead.use_cassette(self.cassette, mode=mode, upstreams=upstreams, config=config)
        self.url = self.block.enter_context(block).base_url() + "/chat/completions"
        self.run = Run(self.takes, mode, repeats)
        self.run_number = next(self.numbers)
        self.has_missed = False

    @precondition(lambda self: self.run)
    @rule(prompt=prompts)
    def ask(self, prompt):
        self._call(prompt, self._new_reply(self.run_number))

    @precondition(lambda self: self.run)
    @rule(prompt=prompts)
    def ask_twice(self, prompt):
        self.ask(prompt)
        self.ask(prompt)

    @precondition(lambda self: self.run)
    @rule(prompt=prompts)
    def ask_while_the_provider_fails(self, prompt):
        self._call(prompt, FAILURE)

    @precondition(lambda self: self.run)
    @rule(passed=st.booleans())
    def end_run(self, passed):
        run, self.run = self.run, None
        run.end(passed)
        if not passed:
            with pytest.raises(AppError), self.block:
                raise AppError
        elif self.has_missed:
            with pytest.raises(playhead.CassetteMissError):
                self.block.close()
        else:
            self.block.close()
        assert len(self.project.takes(self.cassette)) == sum(map(len, self.takes.values()))

    @precondition(lambda self: not self.run and self.may_edit)
    @rule(prompt=prompts)
    def add_a_take_by_hand(self, prompt):
        takes, number = self.takes[self._key(prompt)], next(self.numbers)
        reply = self._new_reply(number)
        take = vcrpy_file(prompt, reply, place=len(takes), order=1000 + number)
        self.project.write(f"cassettes/{self.cassette}/added-{number}.yaml", take)
        takes.append(reply)

    @precondition(lambda self: not self.run)
    @rule(prompt=prompts)
    def delete_the_last_take(self, prompt):
        if takes := self.takes[self._key(prompt)]:
            reply = takes.pop()
            (file,) = [file for file in self.project.takes(self.cassette) if reply in file.read_text()]
            file.unlink()

    @precondition(lambda self: not self.run and not self.ignores_times and self._jobs_have_an_order())
    @rule()
    def ignore_times(self):
        first, second = (self.takes.pop(job, []) for job in JOBS)
        self.takes["Job"] = sorted(first + second, key=self.origins.get) if first and second else first + second
        self.ignores_times = True

    def _jobs_have_an_order(self):
        """Takes of different requests have an order only if one run recorded them all."""
        first, second = (self.takes[job] for job in JOBS)
        runs = {self.origins[reply][1] for reply in first + second}
        return not (first and second) or (self.may_edit and len(runs) == 1)

    def _key(self, prompt):
        return "Job" if self.ignores_times and prompt in JOBS else prompt

    def _new_reply(self, run_number):
        number = next(self.numbers)
        self.origins[f"Reply {number}."] = number, run_number
        return f"Reply {number}."

    def _call(self, prompt, live):
        self.provider.reset()
        self.provider.reply = Raw.json({}, FAILURE) if live == FAILURE else live

        got = outcome(self.client.post(self.url, json=chat_body(prompt)))

        expected = self.run.ask(self._key(prompt), live)
        self.has_missed |= got == MISS
        assert got == expected
        assert len(self.provider.requests) == (expected == live)


@pytest.mark.parametrize(
    "may_edit",
    [False, True],
)
def test_runs_get_and_leave_the_takes_that_the_reference_does(project, provider, may_edit):
    with httpx.Client(trust_env=False, limits=httpx.Limits(max_keepalive_connections=0)) as client:
        run_state_machine_as_test(lambda: Runs(project, provider, client, may_edit), settings=HISTORIES)


class Serving(RuleBasedStateMachine):
    """One replaying proxy, under which recorded files come and go, as they do with `git switch`."""

    numbers = itertools.count()

    def __init__(self, project, server, recorded):
        super().__init__()
        self.server, self.recorded = server, recorded
        self.cassette = f"c{next(self.numbers)}"
        self.folder = project.folder / "cassettes" / self.cassette
        self.folder.mkdir()
        self.takes = defaultdict(list)
        self.runs = {"": Run(self.takes, "replay", "reuse")}
        self.runs |= {f"/run/{self.cassette}-{name}": Run(self.takes, "replay", "strict") for name in "ab"}

    @rule(prompt=st.sampled_from(JOBS), run=st.integers(0, 2), times=st.integers(1, 3))
    def ask(self, prompt, run, times):
        prefix, reference = list(self.runs.items())[run]
        for _ in range(times):
            response = self.server.chat(prompt, prefix=f"{prefix}/cassette/{self.cassette}")
            assert outcome(response) == reference.ask(prompt, None)

    @rule(prompt=st.sampled_from(JOBS))
    def add_the_next_take(self, prompt):
        reply = f"{prompt}, reply {len(self.takes[prompt])}."
        if reply in self.recorded:
            shutil.copy(self.recorded[reply], self.folder)
            self.takes[prompt].append(reply)

    @rule(prompt=st.sampled_from(JOBS))
    def delete_the_last_take(self, prompt):
        if self.takes[prompt]:
            (self.folder / self.recorded[self.takes[prompt].pop()].name).unlink()


def record(project, provider, conversation):
    """The file of each reply, after one run has recorded these prompts and replies in the cassette `recorded`."""
    upstreams = {"openai": provider.url}
    block = playhead.use_cassette("recorded", mode="auto", upstreams=upstreams, config=project.settings(""))
    with block as recording, httpx.Client(base_url=recording.base_url(), trust_env=False) as client:
        for prompt, reply in conversation:
            provider.queue(reply)
            assert said(client.post("/chat/completions", json=chat_body(prompt))) == reply
    files = project.takes("recorded")
    return {reply: file for _, reply in conversation for file in files if reply in file.read_text()}


def test_a_running_proxy_replays_what_the_reference_finds_on_disk(project, provider):
    recorded = record(project, provider, [(job, f"{job}, reply {place}.") for job in JOBS for place in range(3)])
    server = project.serve("--mode", "replay")

    run_state_machine_as_test(lambda: Serving(project, server, recorded), settings=HISTORIES)


@pytest.mark.parametrize(
    "flags",
    [("--pace",), ()],
)
def test_a_second_take_that_arrives_while_serving_is_played_next(project, provider, flags):
    second = record(project, provider, [("Hi", "First."), ("Hi", "Second.")])["Second."]
    aside = second.rename(project.folder / second.name)
    server = project.serve("--mode", "replay", "--cassette", "recorded", *flags)
    assert [said(server.chat()) for _ in range(2)] == ["First."] * 2

    aside.rename(second)

    assert [said(server.chat()) for _ in range(2)] == ["Second."] * 2


def test_a_renamed_second_take_is_played_before_any_is_repeated(project, provider):
    second = record(project, provider, [("Hi", "First."), ("Hi", "Second.")])["Second."]
    second.rename(second.with_name("renamed.yaml"))

    server = project.serve("--mode", "replay", "--cassette", "recorded")

    assert [said(server.chat()) for _ in range(3)] == ["First.", "Second.", "Second."]


def test_takes_that_come_to_share_a_key_replay_in_the_order_recorded(project, provider):
    replies = [f"Reply {letter}." for letter in "ABCDE"]
    record(project, provider, [(f"It is 10:0{minute}", reply) for minute, reply in enumerate(replies)])
    project.settings(IGNORE_TIMES)

    server = project.serve("--mode", "replay", "--cassette", "recorded")

    assert [said(server.chat("It is 11:30", prefix="/run/r")) for _ in replies] == replies


@pytest.mark.parametrize(("cassette", "path"), [("old.yaml", "old.yaml"), ("folder", "folder/old.yaml")])
def test_a_vcrpy_file_that_changes_while_serving_replays_as_it_is_on_disk(project, cassette, path):
    file = project.write(f"cassettes/{path}", vcrpy_file("Hi", "Old."))
    server = project.serve("--mode", "replay", "--cassette", cassette)
    assert said(server.chat()) == "Old."

    project.write(f"cassettes/{path}", vcrpy_file("Hi", "Written over."))
    written_over = outcome(server.chat())
    project.write("new.yaml", vcrpy_file("Hi", "Moved in.")).replace(file)
    moved_in = outcome(server.chat())
    file.unlink()
    deleted = outcome(server.chat())

    assert (written_over, moved_in, deleted) == ("Written over.", "Moved in.", MISS)


def test_trying_a_contract_on_masked_takes_does_not_refuse_what_the_proxy_accepts(project, provider):
    project.settings("privacy.mask = ['email']\ncontracts.address.pattern = '\\S+@\\S+'")
    provider.reply = "<EMAIL_1>"
    response = project.serve("--cassette", "masked").chat("Repeat a@example.com", prefix="/contract/address")
    assert (said(response), response.headers["x-playhead-verdict"]) == ("a@example.com", "accepted")

    result = project.playhead("contract", "try", "address")

    # 0 is the proxy's verdict, and 3 says that it could not tell.
    assert result.returncode in (0, 3), result.output
