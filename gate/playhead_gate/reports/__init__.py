"""Reports of a gate's results.

- A *summary* is a result as plain, redacted data. A *report* holds one for each candidate.
- `terminal`, `markdown`, `html` and `junit` each write a report in one format, with the wording in `figures`.
- `history` keeps summaries in the log, for the console.
"""
