"""Scoring a trial, and comparing a suite's result with its baseline.

- A *scorer* reads a golden set's rows as cases and says what is wrong with a reply. Each kind of suite has one.
- A *matcher* compares one field of a reply with its expected value.
- A *rule* looks at all of a candidate's cases, and may block it.
"""
