// One belief as a row, wherever beliefs are listed.
import { link } from "../lib/route.js";
import { html } from "../lib/ui.js";
import { ENDINGS, held, KINDS, LEVELS, origin, where } from "../lib/words.js";
import { Verdicts } from "./verdicts.js";

export const Level = ({ level }) =>
  html`<span class="level ${level}">${LEVELS[level] ?? "Message"}</span>`;

export const Marks = ({ belief }) => html`
  ${belief.until && html`<span class="tag ended">${ENDINGS[belief.ended_because] ?? "Ended"}</span>`}
  ${belief.confirmed_at && !belief.until && html`<span class="tag good">Confirmed</span>`}
  ${belief.pinned && !belief.until && html`<span class="tag good">Pinned</span>`}
`;

/** `holders` names who believes it, where a list mixes observers. */
export function Belief({ belief, holders, judged, children }) {
  return html`<li class="belief ${belief.until ? "over" : ""}">
    <div class="belief-text">
      <a class="content" dir="auto" href=${link("chain", belief.id)}>${belief.content}</a>
      <div class="notes">
        <${Level} level=${belief.level} />
        <${Marks} belief=${belief} />
        ${belief.venue && html`<span class="tag venue">${KINDS[belief.kind]} in ${where(belief.venue)}</span>`}
        ${holders && html`<span>Held by ${holders.join(", ")}</span>`}
        <span>${origin(belief)}</span>
        <span>${held(belief)}</span>
      </div>
    </div>
    ${judged && html`<${Verdicts} belief=${belief} />`}
    ${children}
  </li>`;
}

export const Beliefs = ({ items, judged, named }) => html`<ul class="rows">
  ${items.map(
    (it) => html`<${Belief} key=${it.id} belief=${it} judged=${judged}
      holders=${named && [it.observer_id]} />`,
  )}
</ul>`;
