// Gives a vitest or node:test test its own cassette and run under `playhead run`.
// Import it before any client is made, because an SDK keeps the `fetch` that it finds then.
import { AsyncLocalStorage } from "node:async_hooks";
import { createHash, randomUUID } from "node:crypto";
import { relative } from "node:path";

const proxy = process.env.PLAYHEAD_URL;
const currentTest = new AsyncLocalStorage();
const plainFetch = globalThis.fetch;

globalThis.fetch = (input, options) => {
  const test = currentTest.getStore();
  if (!test || !String(input.url ?? input).startsWith(`${proxy}/`)) return plainFetch(input, options);
  const headers = new Headers(options?.headers ?? input.headers);
  headers.set("x-playhead-run", test.run);
  headers.set("x-playhead-cassette", test.cassette);
  return plainFetch(input, { ...options, headers });
};

/** Wraps a test's function: `test("refund", recorded(async () => { ... }))`. */
export function recorded(body) {
  return (context) => {
    if (!proxy) throw new Error("This test would call the provider. Start it with `playhead run -- COMMAND`.");
    // A new run each time, so that a test that is retried starts again at its first take.
    return currentTest.run({ run: randomUUID(), cassette: cassetteOf(context) }, body, context);
  };
}

function cassetteOf({ task, filePath, fullName }) {
  const file = relative(process.cwd(), task?.file.filepath ?? filePath ?? process.argv[1]);
  const name = task ? titlesOf(task).join(" > ") : fullName;
  // The digest keeps apart names that differ only in punctuation or letter case.
  const digest = createHash("sha256").update(name).digest("hex").slice(0, 8);
  return `${file.replace(/[^\w./-]+/g, "-")}/${name.replace(/\W+/g, "-").slice(0, 80)}-${digest}`;
}

function titlesOf(task) {
  return task.suite ? [...titlesOf(task.suite), task.name] : [task.name];
}
