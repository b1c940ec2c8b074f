// Preact writes every value as a text node or an attribute, so users' text is never markup.
import htm from "../vendor/htm.js";
import { createContext, h } from "../vendor/preact.js";

export { render } from "../vendor/preact.js";
export * from "../vendor/hooks.js";

export const html = htm.bind(h);

/** The open workspace: its `id`, the user's `key`, and ways to `call` it. `app.js` fills it. */
export const Workspace = createContext(null);
