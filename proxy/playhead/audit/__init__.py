"""The log and its queries. The views `exchanges` and `refusals` are public; the tables behind them are not."""
