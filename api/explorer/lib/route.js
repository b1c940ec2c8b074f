// The address holds all that a view shows: #/workspace/view/id?options.
import { queryString } from "./api.js";
import { useEffect, useState } from "./ui.js";

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function current() {
  const [place, query] = location.hash.slice(2).split(/\?(.*)/);
  const [workspace, view, id] = place.split("/").map(decoded);
  return { workspace, view, id, options: Object.fromEntries(new URLSearchParams(query)) };
}

export function address(workspace, view, id, options) {
  const parts = [workspace, view, id].filter(Boolean).map(encodeURIComponent);
  return `#/${parts.join("/")}${queryString(options)}`;
}

/** Inside the open workspace. */
export const link = (view, id, options) => address(current().workspace, view, id, options);

/** Changes options of the open view. With `replace`, Back skips the step. */
export function adjust(changes, replace = false) {
  const { view, id, options } = current();
  const next = link(view, id, { ...options, ...changes });
  if (replace) location.replace(next);
  else location.assign(next);
}

export function useRoute() {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const follow = () => setRoute(current());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
