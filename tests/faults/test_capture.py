"""Capture, with a proxy that is killed and with clients that break off. Every host is `.invalid`."""

import json
import os
import random
import socket
import sys
from urllib.parse import urlsplit

import httpx
import pytest

import playhead
from playhead.cassette.loading import load_takes
from tests.support.load import echo, sized
from tests.support.project import chat_body, said, wait_until

CHAT = "https://model.invalid/v1/chat/completions"
# Asks new questions until the proxy is gone, and prints each answer.
APP = f"""
import itertools, sys, httpx

with httpx.Client() as client:
    try:
        for number in itertools.count():
            messages = [{{"role": "user", "content": f"Question {{sys.argv[1]}}.{{number}}"}}]
            reply = client.post("{CHAT}", json={{"model": "m", "messages": messages}})
            print("answer:", reply.json()["choices"][0]["message"]["content"], flush=True)
    except httpx.TransportError:
        print("The proxy is gone.")
"""


@pytest.fixture(autouse=True)
def captured_host(project, provider):
    provider.reply = echo
    project.settings(f'[upstreams.stand-in]\nurl = "{provider.url}"\nhosts = ["model.invalid"]')


def test_kill_9_while_capturing_loses_nothing_that_the_app_saw(project, report):
    project.write("app.py", APP)
    chance, seen, kills = random.Random(0), [], sized(2, 50)

    for kill in range(kills):
        run = project.start("playhead", "run", "--capture", "--mode", "auto", sys.executable, "app.py", str(kill))
        wanted = chance.randint(1, 20)
        wait_until(lambda run=run, wanted=wanted: run.output.count("answer:") >= wanted)
        run.process.kill()
        # The app outlives the killed command, so its last line may come at any time after the command's exit.
        wait_until(lambda run=run: "The proxy is gone" in run.output)
        seen += [line.removeprefix("answer: ") for line in run.output.splitlines() if line.startswith("answer:")]

    takes = [take for file in project.takes() for take in load_takes(file)]
    assert set(seen) <= {json.loads(take.request.body)["messages"][0]["content"] for take in takes}
    assert set(seen) <= {row["reply"] for row in project.rows()}
    report(f"{kills} kills; {len(seen)} replies seen whole, {len(takes)} takes")


def test_tunnels_that_are_left_half_open_hold_up_no_other_call(project, provider, monkeypatch, report):
    monkeypatch.chdir(project.folder)
    opening = b"CONNECT model.invalid:443 HTTP/1.1\r\nHost: model.invalid:443\r\n\r\n"
    # The second stops inside the header of its first TLS record.
    beginnings = [opening[:20], opening + b"\x16\x03", opening]
    tunnels = []

    with playhead.use_cassette("c", mode="auto", capture=True):
        proxy = urlsplit(os.environ["HTTPS_PROXY"])
        for number in range(sized(9, 900)):
            tunnels.append(socket.create_connection((proxy.hostname, proxy.port)))
            tunnels[-1].sendall(beginnings[number % len(beginnings)])
        answer = said(httpx.post(CHAT, json=chat_body("Still there?")))
    for tunnel in tunnels:
        tunnel.close()

    assert answer == "Still there?"
    assert len(provider.requests) == len(project.takes()) == 1
    report(f"{len(tunnels)} tunnels")
