"""Cassettes as other recorders write them, and replies as a provider sends them."""

import json

import yaml

from tests.support.dialects import Say, chat
from tests.support.project import chat_body

CHAT_PATH = "/openai/v1/chat/completions"
CHAT_URL = "https://api.openai.com/v1/chat/completions"


def chat_reply(text="Hello.", **options):
    return json.dumps(chat(Say(text, tokens_in=5, **options), "fake-model")[0]).encode()


def chat_events(text="Hello.", **options):
    return chat(Say(text, tokens_in=5, **options), "fake-model")[1]


def interaction(prompt="Hi", reply="Hello.", *, request=None, response=None):
    """In vcrpy's usual layout, with any fields replaced. `...` removes a field."""
    headers = {"Content-Type": ["application/json"]}
    asked = {"method": "POST", "uri": CHAT_URL, "headers": headers, "body": json.dumps(chat_body(prompt))}
    answered = {"status": {"code": 200, "message": "OK"}, "headers": dict(headers)}
    answered["body"] = {"string": chat_reply(reply).decode()}
    sides = {"request": asked | (request or {}), "response": answered | (response or {})}
    return {side: {name: value for name, value in fields.items() if value is not ...} for side, fields in sides.items()}


def vcr_file(*interactions):
    return yaml.dump({"version": 1, "interactions": list(interactions)}).encode()


def miss_message(response):
    assert (response.status_code, response.headers["x-should-retry"]) == (400, "false"), response.text
    return response.json()["error"]["message"]
