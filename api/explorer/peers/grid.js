// How many beliefs each peer holds about each other.
import { html } from "../lib/ui.js";
import { counted } from "../lib/words.js";

const MOST = { rows: 12, columns: 5 };
const compact = new Intl.NumberFormat("en", { notation: "compact" });

/** The busiest, and always the chosen one. `pairs` come with the richest first. */
function heads(pairs, side, chosen, most) {
  const all = [...new Set(pairs.map((pair) => pair[side]))];
  const others = all.filter((peer) => peer !== chosen).slice(0, most - 1);
  return [[chosen, ...others].toSorted((a, b) => a.localeCompare(b)), all.length > most];
}

export function Grid({ pairs, observer, target, onChoose }) {
  const [rows, moreRows] = heads(pairs, "observer_id", observer, MOST.rows);
  const [columns, moreColumns] = heads(pairs, "observed_id", target, MOST.columns);
  const counts = new Map(pairs.map((it) => [`${it.observer_id} ${it.observed_id}`, it.conclusions]));
  function cell(row, column) {
    const count = counts.get(`${row} ${column}`) ?? 0;
    const share = Math.round(38 * Math.sqrt(count / pairs[0].conclusions));
    return html`<td><button style=${{ "--share": `${share}%` }}
      aria-pressed=${row === observer && column === target}
      aria-label="${row} holds ${counted(count, "belief")} about ${column}"
      onClick=${() => onChoose({ observer: row, target: column })}>
      ${count ? compact.format(count) : "·"}
    </button></td>`;
  }
  return html`<table class="grid">
    <caption>
      Beliefs that each row holds about each column.
      ${(moreRows || moreColumns) && " Only the busiest peers are shown."}
    </caption>
    <thead><tr><td />${columns.map((it) => html`<th scope="col" title=${it}>${it}</th>`)}</tr></thead>
    <tbody>
      ${rows.map(
        (row) => html`<tr>
          <th scope="row" title=${row}>${row}</th>${columns.map((column) => cell(row, column))}
        </tr>`,
      )}
    </tbody>
  </table>`;
}
