"""What a reply must look like, and what happens when it does not. No I/O, but for what a user's rule does.

Parse, then validate, then fall back. `judging` applies the built-in checks and a `Contract` to a whole reply.
"""
