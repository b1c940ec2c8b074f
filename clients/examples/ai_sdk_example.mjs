// A model of the Vercel AI SDK that remembers. Run it twice:
//
//     node ai_sdk_example.mjs "I am allergic to peanuts."
//     node ai_sdk_example.mjs "Suggest a snack."
//
// It needs a graphmem server, and OPENAI_API_KEY. For a local model, also set OPENAI_BASE_URL and MODEL.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { streamText, wrapLanguageModel } from "ai";
import { graphmem } from "graphmem-ai-sdk";

const { env } = process;
const baseURL = env.OPENAI_BASE_URL ?? "https://api.openai.com/v1";
const provider = createOpenAICompatible({ name: "model", baseURL, apiKey: env.OPENAI_API_KEY });
const server = { url: env.GRAPHMEM_URL, key: env.GRAPHMEM_API_KEY, workspace: env.GRAPHMEM_WORKSPACE };

const model = wrapLanguageModel({
  model: provider(env.MODEL ?? "gpt-5-mini"),
  middleware: graphmem({ user: "ana", ...server }),
});
console.log(await streamText({ model, prompt: process.argv[2] }).text);
