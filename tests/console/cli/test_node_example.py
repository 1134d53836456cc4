"""The helper in `examples/node`, with the `openai` npm package."""

import shutil

import pytest

from tests.support.project import REPOSITORY

MODULES = REPOSITORY / "tests/node_modules"
TESTS = """
import { recorded } from "./playhead.mjs";
import { appendFileSync } from "node:fs";
import { describe, test } from "RUNNER";
import OpenAI from "openai";

const client = new OpenAI();

for (const group of ["Cart", "cart"]) {
  describe(group, () => {
    test("asks / 世界", recorded(async () => {
      const reply = await client.responses.create({ model: "m", input: process.env.QUESTION }).catch(() => ({}));
      appendFileSync("replies", `${group}: ${reply.output_text}\\n`);
    }));
  });
}
"""


@pytest.mark.parametrize(
    ("runner", "command", "name_flag"),
    [
        ("node:test", ["node", "--test"], "--test-name-pattern"),
        ("vitest", ["node", "node_modules/vitest/vitest.mjs", "run", "--no-cache", "--sequence.concurrent"], "-t"),
    ],
)
def test_each_test_gets_its_own_reply_in_any_company(project, provider, runner, command, name_flag):
    if not (shutil.which("node") and (MODULES / "vitest").exists()):
        pytest.skip("needs node, and `npm install --prefix tests`")
    (project.folder / "node_modules").symlink_to(MODULES)
    shutil.copy(REPOSITORY / "examples/node/playhead.mjs", project.folder)
    project.write("shop.test.mjs", TESTS.replace("RUNNER", runner))
    provider.reply = lambda seen: f"reply {len(provider.requests)}"

    def replies(mode, *flags, question="Hi", code=0):
        project.write("replies", "")
        project.playhead(
            "run", "--mode", mode, *command, *flags, "shop.test.mjs", env={"QUESTION": question}, code=code
        )
        return sorted(project.read("replies").splitlines())

    recorded = replies("auto")

    assert len({take.parent for take in project.takes("shop.test.mjs")}) == 2
    assert replies("replay", name_flag, "^cart") == recorded[1:]
    replies("replay", question="Bye", code=3)
    assert len(provider.requests) == 2
