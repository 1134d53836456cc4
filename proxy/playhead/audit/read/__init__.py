"""Reading the log.

A *filter* says which rows are wanted. `queries` lists those rows, and `statistics` counts them.
"""
