// For a server that has keys.
import { storedKey } from "../lib/api.js";
import { Problem } from "../lib/loading.js";
import { html } from "../lib/ui.js";

export function SignIn({ error, onKey }) {
  function submit(event) {
    event.preventDefault();
    onKey(event.target.elements.key.value.trim());
  }
  return html`<form class="panel stack sign-in" onSubmit=${submit}>
    <h1>This server needs a key</h1>
    <p class="muted">
      Make one with <code>graphmem keys create --admin</code>. It is kept until you close this tab.
    </p>
    <div class="field">
      <label for="key">Key</label>
      <input id="key" type="password" autocomplete="off" required pattern=" *[!-~]+ *" />
    </div>
    ${storedKey() && html`<${Problem} error=${error} />`}
    <button class="solid">Sign in</button>
  </form>`;
}
