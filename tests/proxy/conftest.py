import textwrap

import pytest

APP = """
import json, os, urllib.error, urllib.request

BASE_URL = os.environ.get("OPENAI_BASE_URL")  # read at import time, as by a module-level client

def ask(text):
    body = json.dumps({"model": "m", "messages": [{"role": "user", "content": text}]}).encode()
    try:
        reply = json.load(urllib.request.urlopen(BASE_URL + "/chat/completions", body))
        return reply["choices"][0]["message"]["content"]
    except urllib.error.HTTPError as error:
        return "swallowed " + error.read().decode()
"""


@pytest.fixture
def run_tests(project):
    project.write("app.py", APP)
    project.write("pytest.ini", "[pytest]\npythonpath = .\nasyncio_default_fixture_loop_scope = function\n")
    # Loading every installed plugin takes longer than the tests do.
    project.env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"

    def run_tests(*arguments, source=None, code=0):
        if source:
            project.write("tests/test_app.py", "import os, pytest\nfrom app import ask\n" + textwrap.dedent(source))
        return project.run("pytest", "-p", "playhead", "-q", *arguments, code=code).output

    return run_tests
