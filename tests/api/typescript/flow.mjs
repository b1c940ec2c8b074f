// The main flow of Honcho's TypeScript SDK. Arguments: the server's URL and a workspace.
import assert from "node:assert/strict";
import { Honcho, NotFoundError } from "@honcho-ai/sdk";

const [baseURL, workspaceId] = process.argv.slice(2);
const honcho = new Honcho({ baseURL, workspaceId });
const ids = (things) => (things.items ?? things).map((thing) => thing.id);

await honcho.setMetadata({ team: "north" });
assert.deepEqual(await honcho.getMetadata(), { team: "north" });
const ana = await honcho.peer("ana", { metadata: { age: 30 } });
const ben = await honcho.peer("ben");
assert.deepEqual(ids(await honcho.peers({ filters: { metadata: { age: 30 } } })), ["ana"]);

const session = await honcho.session("s");
await session.addPeers([ana, [ben.id, { observeOthers: true }]]);
assert.equal((await session.getPeerConfiguration(ben)).observeOthers, true);
const posted = await session.addMessages([ana.message("I live in Oslo."), ben.message("Nice!")]);
const file = { filename: "a.txt", content: Buffer.from("I keep bees."), content_type: "text/plain" };
posted.push(...(await session.uploadFile(file, ana)));
assert.deepEqual(ids(await session.messages()), ids(posted));

console.log("posted");
await new Promise((resolve) => process.stdin.once("data", resolve));
assert.equal((await honcho.queueStatus()).completedWorkUnits, 3);

assert.deepEqual(ids(await honcho.search("bees", { limit: 1 })), [posted[2].id]);
assert.match(await ben.representation({ target: ana }), /Ana lives in Oslo/);
assert.match((await ana.getCard())[0], /^IDENTITY/);
const context = await session.context({ tokens: 2000, peerTarget: ana, peerPerspective: ben });
assert.match(context.peerRepresentation, /Ana keeps bees/);
assert.match(context.toOpenAI(ben).at(-1).content, /I keep bees/);

const question = "Where does Ana live?";
assert.equal(await ben.chat(question, { target: ana }), "Ana lives in Oslo.");
let streamed = "";
for await (const piece of await ana.chatStream(question)) streamed += piece;
assert.equal(streamed, "Ana lives in Oslo.");

const [stated] = await ana.conclusions.create({ content: "Plays chess" });
assert.deepEqual(ids(await ana.conclusions.query("chess", 1)), [stated.id]);
await ana.conclusions.delete(stated.id);
await assert.rejects(ana.conclusions.delete(stated.id), NotFoundError);

const copy = await session.clone(posted[0].id);
assert.equal((await copy.messages()).total, 1);
await session.delete();
assert.deepEqual(ids(await honcho.sessions()), [copy.id]);
