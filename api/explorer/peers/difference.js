// Two peers' beliefs about a third, side by side.
import { Loaded, useLoad } from "../lib/loading.js";
import { html, useContext, useState, Workspace } from "../lib/ui.js";
import { number } from "../lib/words.js";
import { Beliefs } from "../parts/belief.js";

const STEP = 25;

export function Difference({ a, b, target, lens }) {
  const { call } = useContext(Workspace);
  const [limit, setLimit] = useState(STEP);
  const body = { a, b, target, ...lens, limit };
  const found = useLoad((signal) => call("POST", "/perspectives/diff", { body, signal }), [body]);
  const part = (title, total, shown, content) => html`<section class="panel" aria-label=${title}>
    <h2>${title} <span class="count">${number(total)}</span></h2>
    ${total ? content : html`<p class="muted">Nothing.</p>`}
    ${total > shown && html`<button onClick=${() => setLimit(limit + 4 * STEP)}>Show more</button>`}
  </section>`;
  return html`<${Loaded} state=${found}>
    ${({ totals, conflicting, ...lists }) => {
      const list = (title, name) =>
        part(title, totals[name], lists[name].length, html`<${Beliefs} items=${lists[name]} />`);
      const pairs = conflicting.map(
        (pair) => html`<div class="sides">
          <${Beliefs} items=${[pair.a]} named /><span class="versus" aria-hidden="true">≠</span>
          <${Beliefs} items=${[pair.b]} named />
        </div>`,
      );
      return html`<div class="stack">
        ${totals.conflicting > 0 && part("Where they disagree", totals.conflicting, pairs.length, pairs)}
        <div class="halves">${list(`Only ${a}`, "only_a")}${list(`Only ${b}`, "only_b")}</div>
        ${list("Both", "shared")}
      </div>`;
    }}
  <//>`;
}
