"""Makes one call with the Python client that the argument names, and prints the answer."""

import asyncio
import os
import sys

MESSAGES = [{"role": "user", "content": "Hi"}]
FORECAST = "https://weather.invalid/forecast?city=Oslo"


def with_httpx():
    import httpx

    return httpx.get(FORECAST).text


def with_requests():
    import requests

    return requests.get(FORECAST).text


def with_urllib():
    import urllib.request

    return urllib.request.urlopen(FORECAST).read().decode()


def with_aiohttp(trust_env=True):
    import aiohttp

    async def get():
        async with aiohttp.ClientSession(trust_env=trust_env) as session, session.get(FORECAST) as response:
            return await response.text()

    return asyncio.run(get())


def with_default_aiohttp():
    return with_aiohttp(trust_env=False)


def with_boto3():
    import boto3

    client = boto3.client("bedrock-runtime", region_name="us-east-1")
    request = {"modelId": "amazon.nova-lite-v1:0", "messages": [{"role": "user", "content": [{"text": "Hi"}]}]}
    plain = client.converse(**request)["output"]["message"]["content"][0]["text"]
    events = client.converse_stream(**request)["stream"]
    assert (
        "".join(each["contentBlockDelta"]["delta"]["text"] for each in events if "contentBlockDelta" in each) == plain
    )
    return plain


def with_litellm(model, api_base=None):
    import litellm

    litellm.suppress_debug_info = True
    request = {"model": model, "messages": MESSAGES, "api_base": api_base, "max_tokens": 9}

    async def streamed():
        chunks = await litellm.acompletion(**request, stream=True)
        return "".join([chunk.choices[0].delta.content or "" async for chunk in chunks])

    plain = litellm.completion(**request).choices[0].message.content
    assert asyncio.run(streamed()) == plain
    return plain


def with_langchain_azure():
    from langchain_openai import AzureChatOpenAI

    return AzureChatOpenAI(azure_deployment="m", api_version="2024-10-21").invoke("Hi").content


if not os.environ.get(os.environ["WAY_IN"]):
    sys.exit(f"{os.environ['WAY_IN']} is not set, so this call would not go through Playhead.")
print(globals()[f"with_{sys.argv[1]}"](*sys.argv[2:]))
