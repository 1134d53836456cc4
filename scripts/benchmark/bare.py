"""Bare aiohttp, the yardstick: `PORT` returns fixed bytes, and `PORT UPSTREAM` forwards.

With `--parse` it first parses each request, as any server must that matches on JSON.
"""

import argparse
import asyncio

import aiohttp
import orjson
from aiohttp import web

from scripts.benchmark import workload

REPLY, STREAM, LABEL = workload.reply(), workload.stream(), workload.reply('{"team": "shipping"}')


async def fixed(request):
    body = await request.read()
    if body.endswith(b"true}"):
        return await stream(request)
    return web.Response(body=LABEL if request.path.startswith("/label") else REPLY, content_type="application/json")


async def stream(request):
    """A long reply, a few events at a time, as a model gives it."""
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    for start in range(0, len(STREAM), 4):
        await response.write(b"".join(STREAM[start : start + 4]))
        await asyncio.sleep(0.002)
    return response


async def main(port, upstream, parse):
    async def forward(request):
        headers = {name: request.headers[name] for name in ("Content-Type", "Authorization")}
        async with session.post(upstream + request.path, data=await request.read(), headers=headers) as response:
            return web.Response(body=await response.read(), content_type=response.content_type)

    async def parse_first(request):
        orjson.loads(await request.read())
        return await answer(request)

    def unlimited(*arguments):
        return web.BaseRequest(*arguments, asyncio.get_running_loop(), client_max_size=0)

    answer = forward if upstream else fixed
    async with aiohttp.ClientSession() as session:
        runner = web.ServerRunner(
            web.Server(parse_first if parse else answer, access_log=None, request_factory=unlimited)
        )
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", int(port)).start()
        await asyncio.Event().wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("port")
    parser.add_argument("upstream", nargs="?")
    parser.add_argument("--parse", action="store_true")
    asyncio.run(main(**vars(parser.parse_args())))
