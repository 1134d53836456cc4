"""Secrets and personal data. No I/O.

`secrets` removes credentials for good, before anything is keyed, stored or shown. `personal` finds personal
data, and `masking` swaps it for placeholders that can be turned back.
"""
