"""The gate: it asks a suite's cases, scores the replies and compares the scores with a baseline.

- A *suite* is a golden set of *cases*, the *target* under test, and the settings that score it.
- A *candidate* is one version of a suite's target, loaded and ready to be asked.
- A *trial* is one case asked once. It has a run of its own in the proxy, so only requests that changed go live.
- A *baseline* is a suite's saved result. A *rule* compares a candidate's result with it, and may block.
- A case is *undecided* when it could not be checked. That is neither right nor wrong, and never passes the gate.
- A *location* says where something is written, such as a file and a row, and opens an error message.

`gate.py` holds one invocation from start to end.
"""
