"""Deleting from the log, copying it, and a server's background work on it.

To *purge* is to delete old exchanges whole. To *forget* is to delete only the text of some. To *wipe* is to clear the
disk of the bytes that either has left behind.
"""
