"""What is derived from the logged exchanges, and must be kept in step when they are written or deleted.

The *chain* is a hash over each refusal and the one before it. *Hourly sums* count exchanges and tokens. The *search
index* finds words in prompts and replies. Each module owns its table and its columns of `log_state`.
"""
