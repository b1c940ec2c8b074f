// What one peer believes about another: now or at a past time, alone or beside a second view.
import { Empty, Loaded, useLoad } from "../lib/loading.js";
import { adjust } from "../lib/route.js";
import { html, useContext, Workspace } from "../lib/ui.js";
import { whom } from "../lib/words.js";
import { Picker, useListed } from "../parts/fields.js";
import { Setting, settingOf } from "../parts/setting.js";
import { Consent, Dossier } from "../peers/consent.js";
import { Difference } from "../peers/difference.js";
import { Digest } from "../peers/digest.js";
import { Grid } from "../peers/grid.js";
import { Observations } from "../peers/observations.js";
import { Card, Profile } from "../peers/profile.js";
import { TimeSlider } from "../peers/time.js";
import { World } from "../peers/world.js";
import { FirstRun, FirstSteps } from "./first-run.js";

export function Peers({ options }) {
  const { call, key, ownsData } = useContext(Workspace);
  const peers = useListed("peers");
  const { as_of, compare } = options;
  const lens = { as_of, ...settingOf(options) };
  const grid = useLoad(
    (signal) => (ownsData ? call("POST", "/perspectives/list", { body: lens, signal }) : null),
    [lens],
  );
  if (!ownsData) {
    return html`<div class="narrow stack"><h1>${key.peer_id}</h1>
      <${Card} observer=${key.peer_id} target=${key.peer_id} />
      <${Dossier} peer=${key.peer_id} />
      <${Consent} peer=${key.peer_id} /></div>`;
  }
  if (peers?.total === 0) return html`<${FirstRun} />`;
  const richest = grid.data?.pairs[0];
  const observer = options.observer ?? richest?.observer_id ?? (grid.data && peers?.items[0].id);
  if (!observer) return html`<${Loaded} state=${{ ...grid, data: undefined }} />`;
  const target = options.target ?? (options.observer ? observer : (richest?.observed_id ?? observer));
  const choose = (changes, replace) => adjust({ observer, target, page: null, ...changes }, replace);
  const pair = { observer, target, lens };
  const picker = (label, name, value, none) => html`<${Picker} ...${{ label, value, none }}
    listed=${peers} onChange=${(chosen) => choose({ [name]: chosen })} />`;
  const subject = compare ? `${observer} and ${compare} believe about ${target}` : null;
  return html`
    <h1>What ${subject ?? `${observer} believes about ${whom(observer, target)}`}</h1>
    <div class="panel toolbar">
      ${picker("Observer", "observer", observer)}
      ${picker("About", "target", target)}
      ${picker("Compare with", "compare", compare, "Nobody")}
      <${Setting} options=${options} onChange=${choose} />
      <${TimeSlider} observer=${compare ? null : observer} target=${target} value=${as_of}
        onChange=${(time) => choose({ as_of: time }, true)} />
    </div>
    <div class="split">
      <div>
        ${!compare && html`<${World} ...${pair} />`}
        ${compare
          ? html`<${Difference} a=${observer} b=${compare} target=${target} lens=${lens} />`
          : html`<${Observations} ...${pair} options=${options} onChange=${choose} />`}
        ${grid.data?.pairs.length === 0 && !Object.values(lens).some(Boolean) && html`<${FirstSteps} />`}
      </div>
      <aside>
        ${!compare && html`<${Card} ...${pair} /><${Digest} ...${pair} />`}
        <section class="panel" aria-label="Who observes whom">
          <h2>Who observes whom</h2>
          <${Loaded} state=${grid}>
            ${({ pairs }) => pairs.length
              ? html`<${Grid} ...${{ pairs, observer, target }} onChoose=${choose} />`
              : html`<${Empty} title="Nobody yet">Beliefs appear as messages are read.<//>`}
          <//>
        </section>
        <${Profile} peer=${target} />
        <${Consent} peer=${target} />
      </aside>
    </div>
  `;
}
