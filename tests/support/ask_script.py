"""An app that asks each of its arguments, and whose `ask` other apps can import."""

# The standard library starts far faster than an SDK, which matters to tests that run an app many times.
ASK_SCRIPT = """
import json, os, sys, urllib.error, urllib.request

def ask(messages, **fields):
    messages = [{"role": "user", "content": messages}] if isinstance(messages, str) else messages
    body = json.dumps({"model": "m", "messages": messages, **fields}).encode()
    headers = {"authorization": "Bearer " + os.environ.get("OPENAI_API_KEY", "")}
    request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body, headers)
    return json.load(urllib.request.urlopen(request))["choices"][0]["message"]

if __name__ == "__main__":
    for question in sys.argv[1:]:
        if question == "fail":
            sys.exit(5)
        try:
            print(ask(question)["content"])
        except urllib.error.HTTPError:
            print("swallowed")
"""
