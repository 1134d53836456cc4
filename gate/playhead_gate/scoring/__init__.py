"""Scoring a trial, and comparing a suite's result with its baseline.

- A *scorer* reads a golden set's rows as cases and lists each case's checks. Each kind of suite has one.
- A *check* looks at a case and at what was observed, and finds it right, wrong, in doubt or undecided.
- A *matcher* is a suite's setting for one expected field, and stands for its checks.
- A *rule* looks at all of a candidate's cases, and may block it.
"""
