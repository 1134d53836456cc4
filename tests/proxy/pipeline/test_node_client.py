"""The `openai` npm package, with only its base URL changed."""

import shutil

import pytest

from tests.support.project import REPOSITORY

PACKAGE = REPOSITORY / "tests/node_modules/openai"
TEXT = "Ça va, 世界 🙂"
APP = """
const { OpenAI } = require(process.env.OPENAI_PACKAGE);
const client = new OpenAI({ apiKey: "test" });
const input = process.argv[2];
const chat = { model: "m", messages: [{ role: "user", content: input }] };

Promise.allSettled([
  client.chat.completions.create(chat).then((reply) => reply.choices[0].message.content),
  client.chat.completions.stream(chat).finalContent(),
  client.responses.create({ model: "m", input }).then((reply) => reply.output_text),
  client.responses.stream({ model: "m", input }).finalResponse().then((reply) => reply.output[0].content[0].text),
]).then((results) => console.log(JSON.stringify(results.map((each) => each.value ?? each.reason.message))));
"""

pytestmark = pytest.mark.skipif(
    not (shutil.which("node") and PACKAGE.exists()), reason="needs node, and `npm install --prefix tests`"
)


def test_it_records_replays_and_raises_a_readable_miss_after_one_attempt(project, provider):
    provider.reply = TEXT
    project.write("app.cjs", APP)
    recorder, player = (project.serve("--cassette", "c", "--mode", mode) for mode in ("auto", "replay"))

    def ask(server, text):
        env = {"OPENAI_BASE_URL": f"{server.url}/openai/v1", "OPENAI_PACKAGE": str(PACKAGE)}
        return project.run("node", "app.cjs", text, env=env, code=0).json

    assert ask(recorder, "A red fruit") == ask(player, "A red fruit") == [TEXT] * 4
    assert ["A [-red-]{+green+} fruit" in error for error in ask(player, "A green fruit")] == [True] * 4
    assert len(project.rows("select * from exchanges where outcome = 'miss'")) == len(provider.requests) == 4
