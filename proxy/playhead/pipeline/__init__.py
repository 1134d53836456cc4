"""The one path of an exchange. Start at `pipeline`, which holds it from top to bottom.

Each other module is one step: `prepare` the request, lease a slot from the `player`, ask the `upstream` or inject one
of the `faults`, `relay` the reply, and `decide` what the app gets. `runs` knows whose call it is.
"""
