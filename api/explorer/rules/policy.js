// The workspace's memory policy, as a form.
import { Loaded, Problem, useAction, useLoad } from "../lib/loading.js";
import { html, useContext, useState, Workspace } from "../lib/ui.js";
import { counted, KINDS } from "../lib/words.js";
import { Check } from "../parts/fields.js";

const TOPICS = ["health", "sexuality", "religion", "politics", "money"];
const NOISE = ["heartbeats", "tool_dumps", "system_prompts"];
const AGEING = { ...KINDS, session: "Session instruction" };

export function Policy() {
  const { call } = useContext(Workspace);
  const found = useLoad((signal) => call("GET", "/policy", { signal }), []);
  return html`<section class="panel" aria-label="Policy">
    <h2>Policy</h2>
    <${Loaded} state=${found}>${(it) => html`<${Form} key=${JSON.stringify(it)} ...${it} />`}<//>
  </section>`;
}

function Form({ policy, usual_lifetimes: usual }) {
  const { call, changed, canWrite } = useContext(Workspace);
  const [rules, setRules] = useState(policy);
  const action = useAction();
  const change = (changes) => setRules({ ...rules, ...changes });
  function submit(event) {
    event.preventDefault();
    const days = Object.entries(rules.lifetimes).filter(([, it]) => it !== "");
    const lifetimes = Object.fromEntries(days.map(([kind, it]) => [kind, Number(it) || it]));
    const body = { configuration: { memory_policy: { ...rules, lifetimes } } };
    action.run(() => call("PUT", "", { body }).then(changed));
  }
  const choices = (name, all) => html`<div class="choices">${all.map(
    (it) => html`<${Check} label=${it.replace("_", " ")} checked=${rules[name].includes(it)}
      onChange=${(on) => change({ [name]: on ? [...rules[name], it] : rules[name].filter((one) => one !== it) })} />`,
  )}</div>`;
  const lifetime = ([kind, label]) => html`<label class="field"><span>${label}</span>
    <input value=${rules.lifetimes[kind] ?? ""} placeholder=${usual[kind] ?? "never"} pattern="never|[0-9.]+"
      title="Days, or never" onInput=${({ target }) => change({ lifetimes: { ...rules.lifetimes, [kind]: target.value } })} />
  </label>`;
  const own = rules.noise.filter((it) => !NOISE.includes(it)).length;
  return html`<form onSubmit=${submit}><fieldset disabled=${!canWrite}>
    <${Check} label="Remember only peers who opt in" checked=${rules.require_opt_in}
      onChange=${(on) => change({ require_opt_in: on })} />
    <h3>Dreams may infer about</h3>${choices("infer_about", TOPICS)}
    <h3>Drop as noise</h3>${choices("noise", NOISE)}
    ${own > 0 && html`<p class="muted">And by ${counted(own, "rule")} of your own.</p>`}
    <h3>Lifetimes, in days</h3>
    <p class="muted">The greyed ones apply only to what was said in a venue.</p>
    <div class="lifetimes">${Object.entries(AGEING).map(lifetime)}</div>
    <${Problem} error=${action.error} />
    <button class="solid" disabled=${action.busy || rules === policy}>Save</button>
  </fieldset></form>`;
}
