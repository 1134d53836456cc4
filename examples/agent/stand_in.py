"""A script that stands in for a model, so that the suite can be recorded with no key. It also serves directory/.

It is no model. It knows a few phrases, and makes one mistake on purpose for each change in proposed/.
"""

import json
import re
import sys
import uuid
from datetime import datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

DIRECTORY = Path(__file__).with_name("directory")
MOST_TRIES = 3


def next_step(request: dict) -> dict:
    """The item to reply with: a tool call or a message."""
    items = request["input"]
    newest = max(index for index, item in enumerate(items) if item.get("role") == "user")
    results = [item["output"] for item in items[newest:] if "output" in item]
    said = " ".join(item["content"] for item in items if item.get("role") == "user")
    booking_ids = re.findall(r"booking_id is ([\w-]+)", json.dumps(items[:newest]))
    wants_to_cancel = "cancel" in items[newest]["content"].lower()
    must_make_room = "one booking at a time" in request["instructions"]

    if booking_ids and not results and (wants_to_cancel or must_make_room):
        return call("cancel_booking", booking_id=booking_ids[-1])
    if wants_to_cancel:
        return message(results[-1] if results else "Which booking?")
    if results and (results[-1].startswith("Booked") or len(results) == MOST_TRIES):
        return message(results[-1].partition(" The booking_id")[0])
    restaurants = re.findall("Kyoto|Lima|Oslo|Roma", said)
    if not restaurants:
        return message("At which restaurant?")
    day = day_in(said, request)
    return call("book_table", restaurant=restaurants[-1], day=day) if day else message("For which day?")


def day_in(said: str, request: dict) -> str | None:
    if written := re.search(r"\d+ \w+ \d{4}", said):
        knows_the_form = "YYYY-MM-DD" in json.dumps(request["tools"])
        return str(datetime.strptime(written[0], "%d %B %Y").date()) if knows_the_form else written[0]
    return re.findall(r"Today is ([\d-]+)", request["instructions"])[0] if "today" in said.lower() else None


def call(name: str, **arguments: str) -> dict:
    return {"type": "function_call", "call_id": new_id("call"), "name": name, "arguments": json.dumps(arguments)}


def message(text: str) -> dict:
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return {"type": "message", "id": new_id("msg"), "role": "assistant", "status": "completed", "content": content}


def new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex[:12]}"


def response_to(body: bytes) -> dict:
    """A reply of the Responses API, which counts a token for every four characters."""
    request = json.loads(body)
    item = next_step(request)
    usage = {"input_tokens": len(body) // 4, "output_tokens": len(json.dumps(item)) // 4}
    usage["total_tokens"] = sum(usage.values())
    head = {"id": new_id("resp"), "object": "response", "status": "completed", "model": request["model"]}
    return head | {"output": [item], "usage": usage}


class Handler(SimpleHTTPRequestHandler):
    def do_POST(self) -> None:
        body = json.dumps(response_to(self.rfile.read(int(self.headers["Content-Length"])))).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    address = ("127.0.0.1", int(sys.argv[1]))
    ThreadingHTTPServer(address, partial(Handler, directory=DIRECTORY)).serve_forever()
