"""Writing exchanges to the log.

A *batch* is the exchanges that share one commit. `log` collects and commits batches, and `rows` inserts one.
"""
