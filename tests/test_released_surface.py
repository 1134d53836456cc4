"""Whatever a release offered to programs is still there.

`frozen/surface.txt` has a line for each thing, and only ever grows. Each function here finds today's lines of one kind,
mostly by using the product.
"""

import dataclasses
import inspect
import json
import re
from importlib.metadata import entry_points

import click
import pytest
from prometheus_client.parser import text_string_to_metric_families

import playhead
from tests.support.project import REPOSITORY, wait_until
from tests.support.suite import Tickets
from tests.test_frozen_formats import EXPECTED, copy_team

RELEASED = (REPOSITORY / "tests/frozen/surface.txt").read_text().splitlines()

JSON_COMMANDS = [
    "audit exchanges",
    "audit exchanges --by app --by day",
    "audit refusals",
    "audit refusals --by reason",
    "audit sample 1",
    "audit search draft",
    "audit shadow",
    "audit show {refused}",
    "audit stats",
    "audit verify",
    "cassette ls",
    "contract test yes samples.txt",
    "golden coverage desk",
    "judge calibrate labelled.jsonl",
    "gate --mode replay",
    "gate --plan",
]
ROUTES = [
    "GET /",
    "GET /_/",
    "GET /_/health",
    "HEAD /_/health",
    "GET /_/metrics",
    "GET /_/exchanges",
    "GET /_/exchanges.csv",
    "GET /_/exchanges.json",
    "GET /_/exchanges/{refused}",
    "GET /_/refusals",
    "GET /_/refusals.csv",
    "GET /_/refusals.json",
    "GET /_/gate",
    "GET /_/gate/{report}",
    "GET /_/inbox",
    "GET /_/inbox/{draft}",
    "GET /_/api/drafts",
    "GET /_/api/drafts/{draft}",
    "GET /_/api/decisions",
    "GET /_/api/decisions?app=shop",
    "POST /_/api/drafts/{draft}/decision",
    "POST /_/api/drafts/{draft}/taken",
]


def field_paths(value, path=""):
    """The path of each field in a JSON value, such as `.suites[].passed`."""
    if isinstance(value, list):
        for item in value:
            yield from field_paths(item, f"{path}[]")
    elif isinstance(value, dict):
        for name, item in value.items():
            yield f"{path}.{name}"
            yield from field_paths(item, f"{path}.{name}")


def commands(team):
    (script,) = entry_points(group="console_scripts", name="playhead")
    yield from _command_lines(script.load(), "playhead")


def _command_lines(command, name):
    context = click.Context(command, **command.context_settings)
    yield name
    arguments = [parameter for parameter in command.params if isinstance(parameter, click.Argument)]
    for place, argument in enumerate(arguments, start=1):
        yield from _parameter_lines(argument, f"{name} argument {place}")
    for option in command.get_params(context):
        if isinstance(option, click.Option):
            for flag in option.opts + option.secondary_opts:
                yield from _parameter_lines(option, f"{name} {flag}")
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from _command_lines(command.get_command(context, child), f"{name} {child}")


def _parameter_lines(parameter, name):
    yield name
    if not parameter.required:
        yield f"{name} (optional)"
    if parameter.multiple or parameter.nargs == -1:
        yield f"{name} (several)"
    for choice in getattr(parameter.type, "choices", ()):
        yield f"{name} = {choice}"


def settings(team):
    schema = team.playhead("schema").json
    yield from _setting_lines(schema, schema, "")


def _setting_lines(root, schema, path):
    # Only whole tables are followed: a reference into one is a table that nests in itself.
    if table := re.fullmatch(r"#/definitions/(\w+)", schema.get("$ref", "")):
        schema = root["definitions"][table[1]]
    for key, inner in schema.get("properties", {}).items():
        yield f"{path}{key}"
        yield from _setting_lines(root, inner, f"{path}{key}.")
    if isinstance(schema.get("additionalProperties"), dict):
        yield from _setting_lines(root, schema["additionalProperties"], f"{path}NAME.")
    for alternative in schema.get("anyOf", ()):
        yield from _setting_lines(root, alternative, path)
    for choice in schema.get("enum", ()):
        yield f"{path.removesuffix('.')} = {choice}"


def json_fields(team):
    team.project.write("kb/plans.md", "# Plans\n\nNo question asks about this.")
    team.project.write("samples.txt", "no\n")
    row = {"question": "How long?", "source": "It takes 5 days.", "answer": "It takes 5 days."}
    team.project.write("labelled.jsonl", [row | {"supported": True}, row | {"supported": False}])
    for command in JSON_COMMANDS:
        result = team.playhead(*command.format(**team.ids).split(), "--json", code=None)
        yield from (f"{command}: {path}" for path in field_paths(result.json))

    # Only a gate that blocks gives reasons.
    team.project.write("contacts.jsonl", team.project.read("contacts.jsonl").splitlines()[0])
    result = team.playhead("gate", "contacts", "--mode", "replay", "--json", code=1)
    yield from (f"gate, blocked: {path}" for path in field_paths(result.json) if ".reasons" in path)


def http(team):
    server = team.project.serve("--mode", "live", "--log-format", "json")
    for name in server.chat(prefix="/contract/yes").headers:
        if name.startswith("x-playhead-"):
            yield f"header {name}"

    for route in ROUTES:
        method, path = route.format(**team.ids).split()
        response = server.request(method, path, json={"action": "send"} if method == "POST" else None)
        yield f"{route}: {response.status_code}"
        if "json" in response.headers.get("content-type", "") and response.content:
            yield from (f"{route}: {path}" for path in field_paths(response.json()))

    for family in text_string_to_metric_families(server.request("GET", "/_/metrics").text):
        for sample in family.samples:
            if not sample.name.endswith("_created"):
                yield f"metric {sample.name}"
                yield from (f"metric {sample.name}: {label}" for label in sample.labels)

    wait_until(lambda: re.search(r'"exchange".*\n', server.output))
    for event in map(json.loads, server.output.splitlines()):
        yield from (f"event {event['event']}: {path}" for path in field_paths(event))


def views(team):
    for view in ("exchanges", "refusals"):
        (row,) = team.playhead("audit", "sql", f"select * from {view} limit 1", "--json").json
        yield from (f"{view}.{column}" for column in row)


def pytest_plugin(team):
    team.project.write(
        "test_app.py",
        """
        import pytest

        @pytest.mark.playhead(cassette="named", contract="yes", mode="replay")
        def test_marker(playhead):
            print("fixture playhead, marker playhead(cassette, contract, mode):", playhead.cassette)
        """,
    )
    yield from re.findall(r"--playhead-[\w-]+", team.project.run("pytest", "--help", code=0).stdout)
    yield from re.findall(r"fixture playhead.*", team.project.run("pytest", "-s", "--strict-markers", code=0).stdout)


def variables(team):
    shown = team.project.playhead("run", "--mode", "replay", "--upstream", f"own={team.provider.url}", "env", code=0)
    names = re.findall(r"^((?:OPENAI|ANTHROPIC|GOOGLE|GEMINI|OLLAMA|PLAYHEAD)_\w+)=", shown.stdout, re.MULTILINE)
    yield from (name for name in names if not name.startswith(("PLAYHEAD_UPSTREAM", "PLAYHEAD_T")))


def python(team):
    for name in playhead.__all__:
        value = getattr(playhead, name)
        yield name
        if inspect.isfunction(value) or name == "ReplyChecker":
            yield from _argument_lines(value, name)
        if inspect.isclass(value):
            yield from _member_lines(value, name)


def _member_lines(kind, name):
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    for member in {*dir(kind), *fields} - set(dir(Exception)):
        if not member.startswith("_"):
            yield f"{name}.{member}"
            if inspect.isfunction(method := getattr(kind, member, None)):
                yield from _argument_lines(method, f"{name}.{member}")
    for base in (Exception, playhead.PlayheadError):
        if issubclass(kind, base) and kind is not base:
            yield f"{name} is a kind of {base.__name__}"


def _argument_lines(function, name):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for place, parameter in enumerate(parameters, start=1):
        if parameter.kind is not parameter.POSITIONAL_ONLY:
            yield f"{name}({parameter.name}) by name"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{name}({parameter.name}) in place {place}"
        if parameter.default is not parameter.empty:
            yield f"{name}({parameter.name}) is optional"


KINDS = [commands, settings, json_fields, http, views, pytest_plugin, variables, python]


class Team(Tickets):
    """The frozen team's project, with the ids of a refused exchange, a waiting draft and a gate's report."""

    def __init__(self, project, provider):
        self.project, self.provider = project, provider
        copy_team(project)
        shadowed, refused = EXPECTED["api"]["/_/api/drafts"]
        self.ids = {"draft": shadowed["id"], "refused": refused["id"], "report": EXPECTED["gate_reports"]["desk"]}


@pytest.mark.parametrize("kind", KINDS)
def test_all_that_was_released_is_still_there(project, provider, kind):
    prefix = f"{kind.__name__}: "
    released = {line.removeprefix(prefix) for line in RELEASED if line.startswith(prefix)}

    today = set(kind(Team(project, provider)))

    assert released
    assert sorted(released - today) == []
