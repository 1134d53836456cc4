"""A provider that remembers conversations, and rejects the histories that real ones reject.

The rules come from the providers' documentation and from published error messages, not from live calls.
Use it as `provider.reply = strict = StrictProvider(...)`, with what the model is to say in turn.
"""

import hashlib
import itertools
import json
from collections import deque
from urllib.parse import parse_qs

from tests.support import dialects
from tests.support.dialects import Say, sse
from tests.support.provider import Raw


class RejectedError(Exception):
    pass


def require(condition, message):
    if not condition:
        raise RejectedError(message)


def words(message):
    """What a message of any API says, as `role: text`."""
    content = message.get("content") or message.get("parts") or ""
    text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
    role = message.get("role") or {"user_input": "user", "model_output": "assistant"}.get(message.get("type"))
    return f"{role}: {text}".replace("model:", "assistant:") if text else None


class StrictProvider:
    def __init__(self, *script):
        self.script = deque(script)
        # For each call, all that the model was shown.
        self.contexts = []
        self.conversations = {}
        self._histories = {}
        self._items = {}
        self._followers = {}
        self._serial = itertools.count(1)

    def __call__(self, seen):
        try:
            if "/conversations" in seen.path:
                return Raw.json(self._conversation_route(seen))
            rules = {"completions": self._chat, "messages": self._anthropic, "responses": self._responses}
            rules["interactions"] = self._interactions
            document, events = rules.get(seen.path.rpartition("/")[2], self._gemini)(seen.json)
        except RejectedError as error:
            return Raw.json({"error": {"code": 400, "type": "invalid_request_error", "message": str(error)}}, 400)
        return Raw(events, content_type="text/event-stream") if seen.json.get("stream") else Raw.json(document)

    def _say(self, dialect, context):
        self.contexts.append(list(filter(None, map(words, context))))
        say = self.script.popleft()
        return dialect(Say(say, tokens_in=1) if isinstance(say, str) else say, "fake-model")

    def _chat(self, body):
        """DeepSeek's thinking mode: with tools, each assistant's message brings its reasoning back."""
        for message in body["messages"]:
            is_bare = message["role"] == "assistant" and not message.get("reasoning_content")
            require(not (is_bare and body.get("tools")), "The `reasoning_content` must be passed back to the API.")
        document, events = self._say(dialects.chat, body["messages"])
        document["choices"][0]["message"]["reasoning_content"] = "Private thoughts."
        thought = {"index": 0, "delta": {"reasoning_content": "Private thoughts."}, "finish_reason": None}
        return document, [sse(_data(events[0]) | {"choices": [thought]}), *events]

    def _anthropic(self, body):
        """A thinking block is signed together with everything before it."""
        messages = body["messages"]
        for index, message in enumerate(messages):
            require(message["content"], "Messages must have non-empty content.")
            for block in message["content"] if isinstance(message["content"], list) else ():
                require(block["type"] != "text" or block["text"], "Text content blocks must be non-empty.")
                is_bound = block["type"] != "thinking" or block["signature"] == _signature(messages[:index])
                require(is_bound, "Invalid `signature` in `thinking` block: it is bound to a different conversation.")
        document, events = self._say(dialects.anthropic, messages)
        block = {"type": "thinking", "thinking": "Private thoughts.", "signature": _signature(messages)}
        document["content"].insert(0, block)
        start, *rest = map(_data, events)
        thinking = [
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_stop", "index": 0},
        ]
        rest = [event | {"index": event["index"] + 1} if "index" in event else event for event in rest]
        return document, [sse(event, event["type"]) for event in [start, *thinking, *rest]]

    def _gemini(self, body):
        """Since the user's last text, each step's first call brings a signature back."""
        for content in itertools.takewhile(
            lambda each: not str(words(each)).startswith("user"), body["contents"][::-1]
        ):
            calls = [part for part in content["parts"] if "functionCall" in part]
            is_signed = not calls or calls[0].get("thoughtSignature") in ("c2ln", "skip_thought_signature_validator")
            require(is_signed, "Function call is missing a thought_signature in functionCall parts.")
        document, events = self._say(dialects.gemini, body["contents"])
        document["candidates"][0]["content"]["parts"][-1]["thoughtSignature"] = "c2ln"
        return document, events

    def _interactions(self, body):
        steps = body["input"]
        steps = [{"type": "user_input", "content": steps}] if isinstance(steps, str) else steps
        context = self._history(body.get("previous_interaction_id")) + steps
        document, events = self._say(dialects.interactions, context)
        self._histories[document["id"]] = context + document["steps"]
        return document, events

    def _responses(self, body):
        require(not (body.get("conversation") and body.get("previous_response_id")), "Mutually exclusive parameters.")
        conversation = self.conversations[body["conversation"]] if body.get("conversation") else []
        given = body["input"]
        items = self._stored([{"role": "user", "content": given}] if isinstance(given, str) else given)
        context = conversation + self._history(body.get("previous_response_id")) + items
        self._check_items(context)
        document, events = self._say(dialects.responses, context)
        reasoning = {"id": f"rs_{next(self._serial)}", "type": "reasoning", "summary": []}
        self._followers[reasoning["id"]] = document["output"][0]["id"]
        document["output"].insert(0, reasoning)
        self._items |= {item["id"]: item for item in document["output"]}
        self._histories[document["id"]] = context + document["output"]
        conversation += items + document["output"]
        start, *rest, end = map(_data, events)
        thinking = [
            {"type": f"response.output_item.{stage}", "output_index": 0, "item": reasoning}
            for stage in ("added", "done")
        ]
        rest = [event | {"output_index": event["output_index"] + 1} for event in rest]
        return document, [sse(each, each["type"]) for each in [start, *thinking, *rest, end | {"response": document}]]

    def _history(self, reply_id):
        require(reply_id is None or reply_id in self._histories, f"Previous response '{reply_id}' not found.")
        return self._histories.get(reply_id, [])

    def _stored(self, items):
        for item in items:
            require("id" not in item or item["id"] in self._items, f"Item with id '{item.get('id')}' not found.")
        return [
            self._items[item["id"]]
            if item.get("type") == "item_reference"
            else {"type": "message", "id": f"in_{next(self._serial)}"} | item
            for item in items
        ]

    def _check_items(self, items):
        ids = [item["id"] for item in items]
        require(len(set(ids)) == len(ids), "Duplicate item found.")
        for before, after in itertools.pairwise([None, *ids, None]):
            require(self._followers.get(before, after) == after, "'reasoning' was provided without its following item.")
            is_orphan = after in self._followers.values() and before not in self._followers
            require(not is_orphan, "An item was provided without its required 'reasoning' item.")
        calls = {item["call_id"] for item in items if item["type"] == "function_call"}
        results = {item["call_id"] for item in items if item["type"] == "function_call_output"}
        require(calls == results, "No tool output found for a function call, or no call for an output.")

    def _conversation_route(self, seen):
        conversation_id, _, item_id = seen.path.partition("/conversations")[2].lstrip("/").partition("/items")
        if not conversation_id:
            conversation_id = f"conv_{next(self._serial)}"
            self.conversations[conversation_id] = []
            return {"id": conversation_id, "object": "conversation"}
        items = self.conversations[conversation_id]
        if seen.method == "POST":
            require(len(seen.json["items"]) <= 20, "At most 20 items may be added at a time.")
            items += self._stored(seen.json["items"])
        elif seen.method == "DELETE":
            items[:] = [item for item in items if f"/{item['id']}" != item_id]
        query = {name: values[0] for name, values in parse_qs(seen.query).items()}
        listed = items[::-1]
        if "after" in query:
            listed = listed[[item["id"] for item in listed].index(query["after"]) + 1 :]
        limit = int(query.get("limit", 20))
        require(limit <= 100, "The limit is at most 100.")
        return {"object": "list", "data": listed[:limit], "has_more": len(listed) > limit}


def _data(event):
    return json.loads(event.partition(b"data: ")[2])


def _signature(messages):
    return hashlib.sha256(json.dumps(list(map(words, messages))).encode()).hexdigest()
