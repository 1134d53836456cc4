"""A project with one support suite, and an agent that says what a test tells it to."""

import json

from tests.support.suite import PYTHON, Tickets

ARTICLES = {
    "billing/refunds.md": "# Refunds, returns and exchanges\n\nA refund takes 5 days. There is no fee for a refund.",
    "billing/plans.md": "# Plans\n\nPro costs 20 euros a month.",
    "account/storage.html": "<h1>Storage &amp; limits</h1><p>Pro includes <b>500 GB</b>.</p>",
}
HEADER = "id,question,type,expected answer,expected source,last result,date"
REFUND = "refund,How long does a refund take?,standard,A refund takes 5 days.,refunds,,"
AGENT = """
import json, sys
reply = json.load(open("replies.json"))[json.load(sys.stdin)["question"]]
print(reply if isinstance(reply, str) else json.dumps(reply))
"""
# A judge that doubts an answer with "maybe" in it, and passes any other.
JUDGE = """
from playhead import Doubt

def judge(request):
    return Doubt("The answer hedges.") if "maybe" in request.answer and request.sources else None
"""
DOUBTING = 'judge = { function = "judge:judge" }\n'


def reply(answer, *sources, handoff=False):
    return {"answer": answer, "sources": sources, "handoff": handoff}


class Desk(Tickets):
    def __init__(self, project, provider):
        self.project, self.provider = project, provider
        for name, text in ARTICLES.items():
            project.write(f"kb/{name}", text)
        project.write("agent.py", AGENT)
        project.write("judge.py", JUDGE)
        self.sheet(REFUND)
        self.says(reply("It takes five days.", "refunds"))
        self.settings()

    def settings(self, more="", golden="questions.csv"):
        command = json.dumps(f"{PYTHON} agent.py")
        self.project.settings(
            f'[suites.desk]\nkind = "support"\ngolden = "{golden}"\nknowledge = "kb"\ncommand = {command}\n{more}'
        )

    def sheet(self, *rows, header=HEADER):
        self.project.write("questions.csv", "\n".join([header, *rows, ""]))

    def says(self, refund, others=None):
        self.project.write("replies.json", {"How long does a refund take?": refund, **(others or {})})

    def case(self, **options):
        """The result of the first question, with no baseline."""
        return self.gate(**{"code": 2} | options)["results"][0]
