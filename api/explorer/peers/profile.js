// A peer's card as an observer has it, and the peer's own record.
import { path } from "../lib/api.js";
import { Loaded, useLoad } from "../lib/loading.js";
import { link } from "../lib/route.js";
import { html, useContext, Workspace } from "../lib/ui.js";
import { day } from "../lib/words.js";
import { Forget } from "../parts/forget.js";

const SHOWN_AT_FIRST = 6;

export function Card({ observer, target, lens = {} }) {
  const { call, ownsData } = useContext(Workspace);
  const query = { target, ...lens, venue: lens.venue && JSON.stringify(lens.venue) };
  const card = useLoad((signal) => call("GET", path`/peers/${observer}/card`, { query, signal }), [observer, query]);
  function lines({ peer_card, peer_card_sources: sources }) {
    if (!peer_card?.length) return html`<p class="muted">Nothing lasting is known yet.</p>`;
    const parsed = peer_card.map((line, index) => {
      const [, label, text = line] = (sources && line.match(/^([A-Z]+): (.*)$/s)) ?? [];
      return { label, text, source: ownsData && sources?.[index] };
    });
    const item = ({ label, text, source }, place) => html`<li dir="auto">
      ${label && !place && html`<span class="label">${label}</span>`}
      ${source ? html`<a href=${link("chain", source)}>${text}</a>` : text}
    </li>`;
    const items = [...Map.groupBy(parsed, (it) => it.label).values()].flatMap((its) => its.map(item));
    const rest = items.slice(SHOWN_AT_FIRST);
    return html`<ul class="lines">${items.slice(0, SHOWN_AT_FIRST)}</ul>
      ${rest.length > 0 && html`<details><summary>${rest.length} more</summary><ul class="lines">${rest}</ul></details>`}
      ${!sources && html`<p class="muted">A user set this card.</p>`}`;
  }
  return html`<section class="panel" aria-label="Card">
    <h2>${target}'s card</h2>
    <${Loaded} state=${card}>${lines}<//>
  </section>`;
}

export function Profile({ peer }) {
  const { call } = useContext(Workspace);
  const body = { filters: { id: peer } };
  const found = useLoad((signal) => call("POST", "/peers/list", { body, signal }), [peer]);
  const shown = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  const record = ({ created_at, metadata }) => html`
    <dl>
      <dt>First seen</dt><dd>${day(created_at)}</dd>
      ${Object.entries(metadata).map(([name, value]) => html`<dt>${name}</dt><dd dir="auto">${shown(value)}</dd>`)}
    </dl>
    <${Forget} what=${{ peer_id: peer }} label="Forget ${peer}" leaveFor=${link("peers")} />`;
  return html`<section class="panel" aria-label="Peer">
    <h2>About ${peer}</h2>
    <${Loaded} state=${found}>
      ${({ items: [it] }) => (it ? record(it) : html`<p class="muted">There is no such peer.</p>`)}
    <//>
  </section>`;
}
