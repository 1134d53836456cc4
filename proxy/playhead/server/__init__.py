"""The HTTP server, built on aiohttp.

A *page* is one of Playhead's own routes, under `/_/`. Any other request is for a provider. A *principal* is the app or
person that a token belongs to, and its *role* says which routes it may use.

`server` puts the application together. A request goes either to `proxy_route`, which hands it to the pipeline, or to
`pages`. `access` decides who gets in, and `confinement` what an app with an `[apps.NAME]` table may then ask for.
"""
