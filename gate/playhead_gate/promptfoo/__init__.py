"""Bringing a promptfoo configuration over as a suite.

What cannot be brought is an *omission*, and is listed. It is never replaced by something that passes more easily.
"""
