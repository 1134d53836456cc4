// Makes one call with the Node client that the argument names, and prints the answer.
import assert from "node:assert";

const messages = [{ role: "user", content: "Hi" }];

async function generate(model) {
  const { generateText, streamText } = await import("ai");
  const request = { model, messages, maxRetries: 0, maxOutputTokens: 9 };
  const { text } = await generateText(request);
  assert.equal(await streamText(request).text, text);
  return text;
}

const clients = {
  fetch: async () => (await fetch("https://weather.invalid/forecast?city=Oslo")).text(),
  openai: async (baseURL) => generate((await import("@ai-sdk/openai")).createOpenAI({ baseURL })("m")),
  anthropic: async (baseURL) => generate((await import("@ai-sdk/anthropic")).createAnthropic({ baseURL })("m")),
  google: async (variable) => {
    const baseURL = variable && `${process.env[variable]}/v1beta`;
    return generate((await import("@ai-sdk/google")).createGoogleGenerativeAI({ baseURL })("m"));
  },
  azure: async () => generate((await import("@ai-sdk/azure")).createAzure({ resourceName: "stand-in" })("m")),
  vertex: async () => {
    const { createVertex } = await import("@ai-sdk/google-vertex");
    const googleAuthOptions = { credentials: JSON.parse(process.env.SERVICE_ACCOUNT) };
    return generate(createVertex({ project: "p", location: "us-central1", googleAuthOptions })("m"));
  },
  azure_openai: async (endpoint) => {
    const { AzureOpenAI } = await import("openai");
    const client = new AzureOpenAI({ endpoint, apiVersion: "2024-10-21" });
    return (await client.chat.completions.create({ model: "m", messages })).choices[0].message.content;
  },
  ollama: async () => {
    const { Ollama } = await import("ollama");
    return (await new Ollama({ host: process.env.OLLAMA_HOST }).chat({ model: "m", messages })).message.content;
  },
};

assert(process.env[process.env.WAY_IN], `${process.env.WAY_IN} is not set, so this call would not go through Playhead.`);
const [name, ...parameters] = process.argv.slice(2);
console.log(await clients[name](...parameters));
