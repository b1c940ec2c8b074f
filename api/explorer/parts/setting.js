// Choosing the venue and the profile that a view is read in.
import { useLoad } from "../lib/loading.js";
import { html, useContext, Workspace } from "../lib/ui.js";
import { where } from "../lib/words.js";
import { Select } from "./fields.js";

const PROFILES = [["", "Assistant"], ["coding", "Coding"], ["orchestrator", "Orchestrator"]];

/** The fields of a request, from the options of the address. */
export function settingOf({ venue, profile }) {
  return { venue: venue ? Object.fromEntries(new URLSearchParams(venue)) : undefined, profile };
}

/** Nothing is shown for a workspace whose clients name no venues. */
export function Setting({ options, onChange }) {
  const { call, ownsData } = useContext(Workspace);
  const found = useLoad((signal) => (ownsData ? call("GET", "/venues", { signal }) : null), []).data;
  const venues = [...(found?.venues.map((it) => it.venue) ?? []), settingOf(options).venue].filter(Boolean);
  if (!venues.length && !options.profile) return null;
  const named = new Map(venues.map((it) => [String(new URLSearchParams(it)), where(it)]));
  return html`
    <${Select} label="Venue" value=${options.venue} options=${[["", "All venues"], ...named]}
      onChange=${(venue) => onChange({ venue })} />
    <${Select} label="Profile" value=${options.profile} options=${PROFILES}
      onChange=${(profile) => onChange({ profile })} />
  `;
}
