"""Real clients record from a stand-in and replay with no credential, in a network that has no route out."""

import hashlib
import hmac
import json
import re
import shutil
import socket
import subprocess
from functools import cache
from pathlib import Path
from urllib.parse import quote

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.provider import Raw

HERE = Path(__file__).parent
PYTHON = ("python", str(HERE / "clients/call.py"))
NODE = ("node", str(HERE / "clients/call.mjs"))
CURL = ("sh", "-c", 'test -n "$HTTPS_PROXY" && curl --silent --show-error "https://weather.invalid/forecast?city=Oslo"')
KEY = "k3yOfTheRecording9f8e7d6c"
TOKEN = "ya29.t0kenOfTheRecording1a2b3c4d"
KEY_VARIABLES = (
    "OPENAI_API_KEY",
    "ANTHROPIC_API_KEY",
    "GEMINI_API_KEY",
    "GOOGLE_GENERATIVE_AI_API_KEY",
    "AZURE_API_KEY",
    "AZURE_OPENAI_API_KEY",
    "AWS_SECRET_ACCESS_KEY",
)
CREDENTIALS = dict.fromkeys(KEY_VARIABLES, KEY) | {"AWS_ACCESS_KEY_ID": "AKIDOFTHERECORDING"}
LITELLM_DOWNLOADS = ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS", "POLICY_TEMPLATES")
# No client downloads anything at its start, asks a metadata service, or reads the developer's own files.
QUIET = {f"LITELLM_LOCAL_{name}": "True" for name in LITELLM_DOWNLOADS} | {
    "LITELLM_MODE": "PRODUCTION",
    "HF_HUB_OFFLINE": "1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": "/dev/null",
    "AWS_SHARED_CREDENTIALS_FILE": "/dev/null",
    "AWS_REGION": "us-east-1",
    "METADATA_SERVER_DETECTION": "none",
}
HOSTS = {
    "openai": ["api.openai.com"],
    "anthropic": ["api.anthropic.com"],
    "gemini": ["generativelanguage.googleapis.com"],
    "weather": ["weather.invalid"],
    "vendor": ["vendor.invalid"],
    "azure": ["azure.invalid", "stand-in.openai.azure.com"],
    "bedrock": ["bedrock-runtime.us-east-1.amazonaws.com"],
    "vertex": ["us-central1-aiplatform.googleapis.com"],
    "google-sign-in": ["oauth2.googleapis.com", "www.googleapis.com"],
}
DEPLOYMENT = "/openai/deployments/m/chat/completions"
GENERATE = "/v1beta/models/m:generateContent"
CONVERSE = "/model/amazon.nova-lite-v1%3A0/converse"


def has_no_route_out():
    routes = Path("/proc/net/route")
    has_only_loopback = all(name in ("lo", "sit0", "tunl0", "ip6tnl0") for _, name in socket.if_nameindex())
    return has_only_loopback and routes.exists() and len(routes.read_text().splitlines()) <= 1


pytestmark = pytest.mark.skipif(
    not has_no_route_out(), reason="needs the network namespace of scripts/test-integration, from `unshare` and `ip`"
)


@cache
def node_version():
    if not (shutil.which("node") and (HERE / "node_modules").exists()):
        return 0
    return int(subprocess.check_output(["node", "--print", "parseInt(process.versions.node)"]))


def is_signed_right(seen):
    """Whether a request's AWS signature holds for what arrived. It shares no code with botocore."""
    scope, names, signature = re.search(
        r"Credential=\w+/(\S+), SignedHeaders=(\S+), Signature=(\w+)", seen.headers["authorization"]
    ).groups()
    headers = "".join(f"{name}:{seen.headers[name]}\n" for name in names.split(";"))
    request = [seen.method, quote(seen.path), seen.query, headers, names, hashlib.sha256(seen.body).hexdigest()]
    digest = hashlib.sha256("\n".join(request).encode()).hexdigest()
    key = f"AWS4{KEY}".encode()
    for step in [*scope.split("/"), f"AWS4-HMAC-SHA256\n{seen.headers['x-amz-date']}\n{scope}\n{digest}"]:
        key = hmac.digest(key, step.encode(), "sha256")
    return key.hex() == signature


def answer(seen):
    if seen.path == "/forecast":
        return Raw([b"Hello."], content_type="text/plain")
    if seen.path.endswith("/token"):
        return Raw.json({"access_token": TOKEN, "expires_in": 3599, "token_type": "Bearer"})
    if seen.path.startswith("/model/") and not is_signed_right(seen):
        return Raw.json({"message": "The signature does not match."}, 403)
    return "Hello."


def service_account():
    """A Google service account's file, with a new key."""
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return json.dumps({"type": "service_account", "client_email": "app@p.invalid", "private_key": key.decode()})


@pytest.fixture
def run(project, provider):
    provider.reply = answer
    tables = [f'upstreams.{name} = {{ url = "{provider.url}", hosts = {hosts} }}' for name, hosts in HOSTS.items()]
    project.settings("\n".join(tables))

    def run(mode, command, *, capture, env=None, code=0):
        needed = 24 if capture else 20
        if command[0] == "node" and node_version() < needed:
            pytest.skip(f"needs npm, and Node {needed} or later")
        flags = ["--mode", mode, *(["--capture"] if capture else [])]
        way_in = {"WAY_IN": "HTTPS_PROXY" if capture else "PLAYHEAD_URL", "SERVICE_ACCOUNT": service_account()}
        return project.playhead("run", *flags, "--", *command, env=QUIET | way_in | (env or {}), code=code)

    return run


@pytest.fixture
def record_and_replay(run, project, provider):
    """Returns the requests that the stand-in got."""

    def record_and_replay(command, *, capture):
        recorded = run("auto", command, capture=capture, env=CREDENTIALS)
        provider.stop()
        replayed = run("replay", command, capture=capture)
        assert recorded.stdout.strip() == replayed.stdout.strip() == "Hello."
        assert "0 live, 0 refused, 0 missed, 0 unused" in replayed.stderr
        assert len(project.takes()) == len(provider.requests)
        written = b"".join(file.read_bytes() for file in project.folder.rglob("*") if file.is_file())
        assert not [secret for secret in (KEY, TOKEN, "AKIDOFTHERECORDING") if secret.encode() in written]
        return provider.requests

    return record_and_replay


def cases(**by_name):
    return pytest.mark.parametrize(("command", "path"), by_name.values(), ids=by_name)


@cases(
    httpx=((*PYTHON, "httpx"), "/forecast"),
    requests=((*PYTHON, "requests"), "/forecast"),
    urllib=((*PYTHON, "urllib"), "/forecast"),
    aiohttp=((*PYTHON, "aiohttp"), "/forecast"),
    curl=(CURL, "/forecast"),
    boto3=((*PYTHON, "boto3"), CONVERSE),
    litellm_openai=((*PYTHON, "litellm", "openai/m", "https://vendor.invalid/v1"), "/v1/chat/completions"),
    litellm_anthropic=((*PYTHON, "litellm", "anthropic/m", "https://api.anthropic.com"), "/v1/messages"),
    litellm_azure=((*PYTHON, "litellm", "azure/m", "https://azure.invalid"), DEPLOYMENT),
    litellm_bedrock=((*PYTHON, "litellm", "bedrock/converse/amazon.nova-lite-v1:0"), CONVERSE),
    fetch=((*NODE, "fetch"), "/forecast"),
    node_azure=((*NODE, "azure_openai", "https://azure.invalid"), DEPLOYMENT),
    vercel_openai=((*NODE, "openai", "https://vendor.invalid/v1"), "/v1/responses"),
    vercel_anthropic=((*NODE, "anthropic", "https://api.anthropic.com/v1"), "/v1/messages"),
    vercel_google=((*NODE, "google"), GENERATE),
    vercel_azure=((*NODE, "azure"), "/openai/v1/responses"),
)
def test_a_hard_coded_address_is_captured(record_and_replay, command, path):
    assert record_and_replay(command, capture=True)[0].path == path


@cases(
    litellm_anthropic=((*PYTHON, "litellm", "anthropic/m"), "/v1/messages"),
    litellm_gemini=((*PYTHON, "litellm", "gemini/m"), GENERATE),
    litellm_azure=((*PYTHON, "litellm", "azure/m"), DEPLOYMENT),
    langchain_azure=((*PYTHON, "langchain_azure"), DEPLOYMENT),
    vercel_openai=((*NODE, "openai"), "/v1/responses"),
    vercel_anthropic=((*NODE, "anthropic"), "/v1/messages"),
    vercel_google=((*NODE, "google", "GOOGLE_GEMINI_BASE_URL"), GENERATE),
    ollama=((*NODE, "ollama"), "/api/chat"),
)
def test_a_variable_is_enough(record_and_replay, command, path):
    assert record_and_replay(command, capture=False)[0].path == path


def test_vertex_signs_in_and_replays_with_another_service_account(record_and_replay):
    sign_in, call, _ = record_and_replay((*NODE, "vertex"), capture=True)

    assert sign_in.path.endswith("/token")
    assert call.path == "/v1beta1/projects/p/locations/us-central1/publishers/google/models/m:generateContent"
    assert call.headers["authorization"] == f"Bearer {TOKEN}"


def test_the_stand_in_refuses_a_signature_by_another_key(run):
    wrong = CREDENTIALS | {"AWS_SECRET_ACCESS_KEY": "another"}

    assert "The signature does not match." in run("auto", (*PYTHON, "boto3"), capture=True, env=wrong, code=1).stderr


def test_a_miss_that_curl_swallows_fails_the_run(run, provider):
    run("replay", CURL, capture=True, code=3)

    assert provider.requests == []


def test_aiohttp_goes_past_unless_it_trusts_the_environment(run):
    result = run("replay", (*PYTHON, "default_aiohttp"), capture=True, code=1)

    assert "Cannot connect to host weather.invalid" in result.stderr
