"""The log and its queries. The views `exchanges` and `refusals` are public; the tables behind them are not.

`log` and `rows` write it, `queries` and `statistics` read it through a `Filter`, and `chain` shows tampering.
"""
