"""Each official SDK, asked one question with only its base URL changed.

`base` is the proxy's URL with any `/cassette/NAME` or `/contract/NAME`. Streams go through the SDK's own helper.
"""

from functools import cache

KEY = "test"


@cache
def openai_client(base, key=KEY):
    import openai

    return openai.OpenAI(base_url=f"{base}/openai/v1", api_key=key)


@cache
def anthropic_client(base, key=KEY):
    import anthropic

    return anthropic.Anthropic(base_url=f"{base}/anthropic", api_key=key)


@cache
def gemini_client(base, key=KEY):
    from google import genai

    return genai.Client(api_key=key, http_options={"base_url": f"{base}/gemini"})


@cache
def ollama_client(base):
    import ollama

    return ollama.Client(host=f"{base}/ollama")


@cache
def bedrock_client(base):
    import botocore.config
    import botocore.session

    config = botocore.config.Config(signature_version=botocore.UNSIGNED)
    return botocore.session.get_session().create_client(
        "bedrock-runtime", "us-east-1", endpoint_url=f"{base}/bedrock", config=config
    )


def ask_chat(base, text, stream=False, **fields):
    completions = openai_client(base).chat.completions
    fields = {"model": "fake-model", "messages": [{"role": "user", "content": text}], **fields}
    if not stream:
        return completions.create(**fields).choices[0].message.content or ""
    with completions.stream(**fields) as events:
        return events.get_final_completion().choices[0].message.content or ""


def ask_responses(base, text, stream=False, **fields):
    responses = openai_client(base).responses
    if not stream:
        return responses.create(model="fake-model", input=text, **fields).output_text
    with responses.stream(model="fake-model", input=text, **fields) as events:
        return events.get_final_response().output_text


def ask_anthropic(base, text, stream=False, **fields):
    messages = anthropic_client(base).messages
    fields = {"model": "fake-model", "max_tokens": 100, "messages": [{"role": "user", "content": text}], **fields}
    if stream:
        with messages.stream(**fields) as events:
            message = events.get_final_message()
    else:
        message = messages.create(**fields)
    return "".join(block.text for block in message.content if block.type == "text")


def ask_gemini(base, text, stream=False, **fields):
    models = gemini_client(base).models
    ask = models.generate_content_stream if stream else models.generate_content
    reply = ask(model="fake-model", contents=text, **fields)
    return "".join(chunk.text or "" for chunk in (reply if stream else [reply]))


def ask_interactions(base, text, stream=False, **fields):
    reply = gemini_client(base).interactions.create(model="fake-model", input=text, stream=stream, **fields)
    if stream:
        return "".join(
            event.delta.text for event in reply if event.event_type == "step.delta" and event.delta.type == "text"
        )
    return "".join(part.text for step in reply.steps or [] if step.type == "model_output" for part in step.content)


def ask_ollama(base, text, stream=False, **fields):
    reply = ollama_client(base).chat("fake-model", [{"role": "user", "content": text}], stream=stream, **fields)
    return "".join(chunk.message.content or "" for chunk in (reply if stream else [reply]))


def ask_bedrock(base, text, stream=False, **fields):
    fields = {"modelId": "fake-model", "messages": [{"role": "user", "content": [{"text": text}]}], **fields}
    if stream:
        events = bedrock_client(base).converse_stream(**fields)["stream"]
        return "".join(event.get("contentBlockDelta", {}).get("delta", {}).get("text", "") for event in events)
    return "".join(
        block.get("text", "") for block in bedrock_client(base).converse(**fields)["output"]["message"]["content"]
    )


ASKERS = {
    "chat": ask_chat,
    "responses": ask_responses,
    "anthropic": ask_anthropic,
    "gemini": ask_gemini,
    "interactions": ask_interactions,
    "ollama": ask_ollama,
    "bedrock": ask_bedrock,
}
