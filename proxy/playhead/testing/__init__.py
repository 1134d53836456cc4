"""Playhead inside someone else's process: `playhead run`, the context manager and the pytest plugin.

All three are a `Recording` on a `BackgroundProxy`.
"""
