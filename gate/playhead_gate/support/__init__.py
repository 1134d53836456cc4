"""Support suites: a team's questions, put to an agent that answers from a knowledge base.

Sources and hand-offs are decided by code. Whether an answer is right, and claims no more than its sources, goes to
a judge.
"""
