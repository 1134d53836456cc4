"""The log: a record of each request through the proxy.

An *exchange* is one request and what came of it. A *refusal* is one reason for which a contract refused a reply. A
request that is *turned away* never becomes an exchange, and is only counted. The views `exchanges`, `refusals` and
`turned_away` are public, and the tables behind them are not.

`write` adds exchanges, `read` lists and counts them, and `retention` deletes or copies them. All three keep `derived`
in step or use it: the hash chain, the hourly sums and the search index.
"""
