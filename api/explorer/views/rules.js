// The rules of memory, what waits for a person's decision, and the record of those.
import { html } from "../lib/ui.js";
import { Audit, Canon, ReviewLane, Suggestions } from "../rules/lists.js";
import { Policy } from "../rules/policy.js";

export const Rules = () => html`
  <h1>Rules</h1>
  <div class="split">
    <div class="stack"><${ReviewLane} /><${Canon} /><${Suggestions} /><${Audit} /></div>
    <aside><${Policy} /></aside>
  </div>
`;
