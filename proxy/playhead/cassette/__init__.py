"""Takes on disk, the keys that find them, and what differed on a miss.

A *take* is one request and the provider's reply. A *cassette* is a folder with a file per take, each a valid
vcrpy cassette. A take's *slot* is its key, its sample, and its place among identical requests in a run.
"""
