// What a peer lets be remembered of it, and all that is.
import { path, save } from "../lib/api.js";
import { Loaded, Problem, useAction, useLoad } from "../lib/loading.js";
import { html, useContext, useState, Workspace } from "../lib/ui.js";
import { counted, held } from "../lib/words.js";
import { Level, Marks } from "../parts/belief.js";
import { Dialog } from "../parts/dialog.js";
import { Select } from "../parts/fields.js";

const LEVELS = [["inferred", "Said and inferred"], ["stated", "Only what is said"], ["none", "Nothing"]];
const ERASES = { stated: "inferred", none: "believed" };
const SHOWN = 200;

export function Consent({ peer }) {
  const { call, send, changed, canWrite, forgetAnswers } = useContext(Workspace);
  const url = path`/peers/${peer}`;
  const found = useLoad((signal) => call("GET", `${url}/consent`, { signal }), [peer]);
  const [wanted, setWanted] = useState();
  const action = useAction();
  const give = (consent) => call("PUT", `${url}/consent`, { body: { consent } }).then(forgetAnswers).then(changed);
  const choose = (level) => (level in ERASES ? setWanted(level) : action.run(() => give(level)));
  const download = async () => save(await send("GET", `${url}/export`), `${peer}.json`);
  return html`<section class="panel" aria-label="Consent">
    <h2>Consent</h2>
    <${Loaded} state=${found}>
      ${({ consent }) => html`<div class="toolbar">
        <${Select} label="May be remembered" value=${wanted ?? consent} onChange=${choose}
          options=${LEVELS.filter(([level]) => canWrite || level === consent)} />
        <button onClick=${() => action.run(download)}>Export all</button>
      </div>`}
    <//>
    <${Problem} error=${action.error} />
    ${wanted && html`<${Dialog} title="Change ${peer}'s consent?" verb="Change and erase" danger
      onSubmit=${() => give(wanted)} onClose=${() => setWanted()}>
      <p>All that is ${ERASES[wanted]} about ${peer} is erased, for good. Messages stay.</p>
    <//>`}
  </section>`;
}

/** For the peer's own key, which reaches no other list of beliefs. */
export function Dossier({ peer }) {
  const { call } = useContext(Workspace);
  const found = useLoad((signal) => call("GET", path`/peers/${peer}/export`, { signal }), [peer]);
  const row = ([first, ...others]) => html`<li class=${first.until ? "over" : ""}>
    <span class="content" dir="auto">${first.content}</span>
    <div class="notes">
      <${Level} level=${first.level} /><${Marks} belief=${first} />
      <span>Held by ${[first, ...others].map((it) => it.observer_id).join(", ")}</span><span>${held(first)}</span>
    </div>
  </li>`;
  function beliefs({ beliefs_about: about, withheld }) {
    const alike = [...Map.groupBy(about.toReversed(), (it) => [it.content, it.until].join()).values()];
    return html`<ul class="rows tight">${alike.slice(0, SHOWN).map(row)}</ul>
      <p class="muted">
        ${!alike.length && "Nothing. "}${alike.length > SHOWN && "The export has the rest. "}
        ${withheld > 0 && `${counted(withheld, "belief")} from the private messages of others cannot be shown.`}
      </p>`;
  }
  return html`<section class="panel" aria-label="Held about you">
    <h2>What is held about you</h2><${Loaded} state=${found}>${beliefs}<//>
  </section>`;
}
