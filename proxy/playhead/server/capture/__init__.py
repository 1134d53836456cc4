"""Capture: Playhead as an app's HTTP and HTTPS proxy, for clients that ignore a base URL. `serve` never does this.

`listener` takes the app's connections and ends their TLS with a certificate from `authority`. `route` then hands each
request to the same pipeline as any other. What is left alone goes through `tunnel`.
"""
