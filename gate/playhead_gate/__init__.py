"""The gate: golden sets, targets, scoring, baselines and reports.

A *suite* is a golden set of cases, the *target* under test and the rules that score it. Each case is asked in a
run of its own, through the same pipeline as any traffic, so only requests that changed go live. A *baseline* is a
suite's frozen result; `rules` compares a candidate with it.
"""
