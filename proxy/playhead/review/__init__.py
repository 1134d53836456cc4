"""Replies that wait for a person.

A *draft* is an answer that the app did not get: its contract is in shadow mode, or refused it for review. A reviewer
*decides* it, and the app *takes* the decision, by asking or through a webhook. Until then, or until it expires, the
draft's text is kept unmasked, since a customer may get it. After that only the log's own copy remains.
"""
