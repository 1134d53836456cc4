"""The one path of an exchange.

route > scrub and mask > key > take or upstream > read > unmask > check > store > answer.

The proxy, the gate and the pytest plugin all hand a `Call` to `Pipeline.handle` and get the answer through an
`Outlet`, so a reply gets the same verdict everywhere. `passage` walks the path; the other modules are its steps.
"""
