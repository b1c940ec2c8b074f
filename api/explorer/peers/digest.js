// What is coming up for a peer, and its timelines by subject.
import { path } from "../lib/api.js";
import { useLoad } from "../lib/loading.js";
import { link } from "../lib/route.js";
import { html, useContext, Workspace } from "../lib/ui.js";

const entry = ({ conclusion_id, content }) => html`<li dir="auto"><a href=${link("chain", conclusion_id)}>${content}</a></li>`;

function timeline({ subject, entries, totals }) {
  const figures = [entries.length, ...totals.map((it) => `${it.amount} ${it.unit} in all`)];
  return html`<details><summary dir="auto">${subject} (${figures.join(", ")})</summary>
    <ul class="lines">${entries.map(entry)}</ul>
  </details>`;
}

export function Digest({ observer, target, lens }) {
  const { call } = useContext(Workspace);
  const query = { target, ...lens, venue: lens.venue && JSON.stringify(lens.venue) };
  const { data } = useLoad((signal) => call("GET", path`/peers/${observer}/digest`, { query, signal }), [observer, query]);
  const { upcoming = [], timelines = [] } = data ?? {};
  return html`
    ${upcoming.length > 0 && html`<section class="panel" aria-label="Coming up">
      <h2>Coming up</h2><ul class="lines">${upcoming.map(entry)}</ul>
    </section>`}
    ${timelines.length > 0 && html`<section class="panel" aria-label="Timelines">
      <h2>Timelines</h2>${timelines.map(timeline)}
    </section>`}
  `;
}
