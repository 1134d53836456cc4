"""The HTTP server, built on aiohttp.

`server` puts the application together. A request goes either to `proxy_route`, which hands it to the pipeline, or to
one of the routes under `/_/`, which `pages` guards. `access` decides who gets in.
"""
