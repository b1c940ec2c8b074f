// The top of every page: the workspace, the views, the theme and the key.
import { storedKey } from "../lib/api.js";
import { address } from "../lib/route.js";
import { html, useState } from "../lib/ui.js";
import { Picker } from "./fields.js";

const THEME = "graphmem.theme";
const root = document.documentElement.dataset;
const system = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
if (localStorage.getItem(THEME)) root.theme = localStorage.getItem(THEME);

function ThemeSwitch() {
  const [theme, setTheme] = useState(root.theme ?? system());
  const other = theme === "dark" ? "light" : "dark";
  function change() {
    localStorage.setItem(THEME, (root.theme = other));
    setTheme(other);
  }
  return html`<button class="quiet theme" aria-label="Use the ${other} theme" title="Use the ${other} theme"
    onClick=${change} />`;
}

/** `views` are those that the key reaches, each with its address. */
export function Bar({ workspace, workspaces, views = {}, view, onSignOut }) {
  const open = (chosen) => chosen && location.assign(address(chosen, view === "chain" ? "peers" : view));
  const tab = ([name, href]) => html`<a href=${href} aria-current=${name === view && "page"}>
    ${name[0].toUpperCase()}${name.slice(1)}
  </a>`;
  return html`<header class="bar">
    <button class="skip" onClick=${() => document.querySelector("main").focus()}>Skip to content</button>
    <a class="brand" href=${address(workspace)}><img src="/explorer/icon.svg" alt="" />graphmem</a>
    <nav aria-label="Views">${Object.entries(views).map(tab)}</nav>
    <div class="buttons">
      ${workspace && html`<${Picker} label="Workspace" quiet value=${workspace} listed=${workspaces} onChange=${open} />`}
      <${ThemeSwitch} />
      ${storedKey() && onSignOut && html`<button class="quiet" onClick=${onSignOut}>Sign out</button>`}
    </div>
  </header>`;
}
