"""The aiohttp front: routes, access, metrics and workers. It turns HTTP requests into calls, and is their outlet."""
