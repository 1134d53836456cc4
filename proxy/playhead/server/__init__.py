"""The aiohttp front: routes and access. It turns HTTP requests into calls, and is their outlet."""
