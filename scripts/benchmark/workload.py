"""The work: a 1.5 KB chat request, a 1 KB reply, and a long stream."""

import json
from itertools import cycle, islice

PATH = "/v1/chat/completions"
NUMBER = "@@@@@@@"
KEY = "sk-benchmark-0123456789abcdefghijklmnop"
SYSTEM = (
    "You answer for a shop's support desk. Be brief and polite, and use only what the policy below says. "
    "Orders placed before 2 pm ship the same day, and standard delivery takes 3 to 5 business days. "
    "Unused items may be returned within 30 days; refunds go to the original payment method. "
    "If the policy does not cover a question, say so and offer to pass it to a colleague. "
) * 3
QUESTION = (
    f"Ticket {NUMBER}: my parcel arrived yesterday, but the lamp inside it has a cracked base and the box was wet. "
    "I would rather have a new one than my money back, since it is a present for the weekend. What should I do now, "
    "and do I have to pay for sending the broken one back? Thank you."
)
ANSWER = (
    "I am sorry that the lamp arrived damaged. You can return it within 30 days, and an order placed before 2 pm "
    "ships the same day. The policy does not say who pays for the return, so I can ask a colleague. "
) * 4
_HEAD = {"id": "chatcmpl-bench", "created": 1_800_000_000, "model": "gpt-4o-mini"}
_USAGE = {"prompt_tokens": 330, "completion_tokens": 180, "total_tokens": 510}


def question(number):
    return QUESTION.replace(NUMBER, f"{number:07d}")


def request(number, stream=False):
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": question(number)}]
    return json.dumps({"model": _HEAD["model"], "messages": messages, "stream": stream}).encode()


def reply(text=ANSWER):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    return json.dumps(_HEAD | {"object": "chat.completion", "choices": [choice], "usage": _USAGE}).encode()


def stream(events=4000):
    """The events of a stream, a word in each."""
    pieces = [f"{word} " for word in islice(cycle(ANSWER.split()), events - 2)]
    choices = [{"index": 0, "delta": {"content": piece}, "finish_reason": None} for piece in pieces]
    choices.append({"index": 0, "delta": {}, "finish_reason": "stop"})
    texts = [json.dumps(_HEAD | {"object": "chat.completion.chunk", "choices": [choice]}) for choice in choices]
    return [f"data: {text}\n\n".encode() for text in [*texts, "[DONE]"]]
