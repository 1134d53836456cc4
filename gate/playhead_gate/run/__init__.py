"""Asking a candidate its cases.

- A *trial* is one case asked once. Its *sample* number picks the take when the same request is made again.
- A *round* is `repeat` trials of a case. Rounds after the first *confirm* a failure.

`candidate` loads the files, `runner` asks, `sampling` says how often, and `results` holds what came of it.
`client` makes the gate's own model calls.
"""
