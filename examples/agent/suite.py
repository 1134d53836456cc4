"""The target of the suite in playhead.toml: it hands each of a case's turns to the agent."""

from agent import Chat

# A cost budget needs a model that has a list price.
MODEL = "gpt-4o-mini"

_chat = Chat(MODEL)


def answer(case: dict) -> str:
    """The reply to the newest message. Only that is passed on, so that the agent's own memory is tested."""
    global _chat
    *earlier, newest = case["messages"]
    if not earlier:
        _chat = Chat(MODEL)
    return _chat.say(newest["content"])
