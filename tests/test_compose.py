"""Each service of docker-compose.yml, run with its own command and settings, but natively and on 127.0.0.1."""

import json
import re
import shutil
from urllib.parse import urlsplit

import pytest
import yaml

from tests.support.postgres import PASSWORD
from tests.support.project import REPOSITORY, Server, said

SERVICES = yaml.safe_load((REPOSITORY / "docker-compose.yml").read_text())["services"]
DOCKERFILE = (REPOSITORY / "Dockerfile").read_text().replace("\\\n", "")
SHELL = {"OPENAI_API_KEY": "the-teams-key", "POSTGRES_PASSWORD": PASSWORD}


def instruction(pattern):
    return json.loads(re.search(rf"^{pattern} (\[.*\])$", DOCKERFILE, re.MULTILINE)[1])


def prepare(project, name, **native):
    """The service's command and variables. The project's folder stands for /data, and gets its mounted files."""
    service = SERVICES[name]
    for source, target, *_ in (volume.split(":") for volume in service["volumes"]):
        if source.startswith("./"):
            project.write(target.removeprefix("/data/"), (REPOSITORY / source).read_bytes())
    env = {
        key: SHELL.get(key) if value is None else re.sub(r"\$\{(\w+):-\}", lambda found: SHELL[found[1]], value)
        for key, value in service.get("environment", {}).items()
    }
    return [*instruction("ENTRYPOINT"), *service["command"]], env | native


def run(project, name, **native):
    command, env = prepare(project, name, **native)
    return project.run(*command, env=env, code=0)


def start(project, name, **native):
    command, env = prepare(project, name, PLAYHEAD_HOST="127.0.0.1", PLAYHEAD_PORT="0", **native)
    return Server(project.start(*command, env=env))


def bearer(project, role):
    return {"authorization": f"Bearer {project.read(f'.playhead/first-tokens/{role}.token').strip()}"}


def health_check(project, server):
    return project.run(*instruction("HEALTHCHECK .* CMD"), env={"PLAYHEAD_PORT": str(urlsplit(server.url).port)})


def test_the_proxy_asks_for_the_tokens_of_its_first_start_and_sends_its_own_key(project, provider):
    first_start = run(project, "tokens")
    app = bearer(project, "app")
    run(project, "tokens")
    proxy = start(project, "proxy")

    assert proxy.chat().status_code == 401
    assert said(proxy.chat(headers=app | {"host": "proxy:8484"})) == "Hello."
    assert [seen.headers["authorization"] for seen in provider.requests] == ["Bearer the-teams-key"]
    assert proxy.request("GET", "/_/metrics", headers=bearer(project, "auditor")).status_code == 200
    assert health_check(project, proxy).returncode == 0
    proxy.stop()
    assert not re.search("sk-playhead|the-teams-key", first_start.output + proxy.output)


def test_the_gate_passes_offline(project, provider):
    for part in ("examples/triage", "cassettes/triage"):
        shutil.copytree(REPOSITORY / part, project.folder / part, ignore=shutil.ignore_patterns(".playhead"))

    run(project, "gate", PLAYHEAD_AUDIT_DATABASE=str(project.folder / "audit.db"))

    assert provider.requests == []


def test_the_replicas_share_a_log_and_are_unhealthy_while_it_is_away(project, postgres):
    declared = SERVICES["replica-1"]["environment"]["PLAYHEAD_AUDIT_DATABASE"]
    database = declared.replace("postgres:5432/playhead", postgres.new_database().partition("@")[2])
    run(project, "tokens")
    replicas = {name: start(project, name, PLAYHEAD_AUDIT_DATABASE=database) for name in ("replica-1", "replica-2")}

    postgres.stop()
    try:
        assert health_check(project, replicas["replica-1"]).returncode == 1
    finally:
        postgres.start()

    for name, replica in replicas.items():
        assert health_check(project, replica).returncode == 0
        assert said(replica.chat(headers=bearer(project, "app") | {"host": name})) == "Hello."
    env = {"PLAYHEAD_AUDIT_DATABASE": database, "PGPASSWORD": PASSWORD}
    assert project.playhead("audit", "sql", "select app from exchanges", "--json", env=env).json == [{"app": "app"}] * 2


def test_ports_are_published_on_loopback_only_and_no_password_has_a_default():
    ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    variables = [item for service in SERVICES.values() for item in service.get("environment", {}).items()]

    assert {port.partition(":")[0] for port in ports} == {"127.0.0.1"}
    assert {value for name, value in variables if "PASSWORD" in name} == {"${POSTGRES_PASSWORD:-}"}


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="needs docker-compose, but no Docker engine")
def test_docker_compose_accepts_every_profile(project):
    file = REPOSITORY / "docker-compose.yml"

    listed = project.run("docker-compose", "--file", file, "--profile", "*", "config", "--services", code=0)

    assert (sorted(listed.stdout.split()), listed.stderr) == (sorted(SERVICES), "")
