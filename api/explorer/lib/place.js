// What Back and Forward bring back beside the address: the scroll position, and a list's page.
import { useEffect, useState } from "./ui.js";

const PAUSE = 100;
const SETTLING = 5000;

const keep = (fields) => history.replaceState({ ...history.state, ...fields }, "");

/** As `useState`, but it is kept with this step of the history. */
export function usePlace(name, initial) {
  const [value, setValue] = useState(() => history.state?.[name] ?? initial);
  useEffect(() => keep({ [name]: value }), [value, location.hash]);
  return [value, setValue];
}

let restoring;

/** The page is short until its data has come, so this waits for it to grow, however long that takes. */
function restore() {
  restoring?.abort();
  const top = history.state?.scroll;
  if (!top) return;
  const own = (restoring = new AbortController());
  const growth = new ResizeObserver(() => {
    scrollTo(0, top);
    if (scrollY >= Math.floor(top)) setTimeout(() => own.abort(), SETTLING);
  });
  growth.observe(document.body);
  own.signal.addEventListener("abort", () => growth.disconnect());
}

export const isReturning = () => Boolean(history.state?.scroll);

export function keepScrollPositions() {
  let timer;
  const note = () => (restoring?.signal.aborted ?? true) && keep({ scroll: scrollY });
  history.scrollRestoration = "manual";
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(note, PAUSE);
  });
  for (const act of ["wheel", "touchstart", "pointerdown", "keydown"]) {
    addEventListener(act, () => restoring?.abort(), { passive: true });
  }
  addEventListener("click", note, true);
  // "hashchange" comes later, when the timer may have noted the old page's position for the new one.
  addEventListener("popstate", () => {
    clearTimeout(timer);
    restore();
  });
  restore();
}
