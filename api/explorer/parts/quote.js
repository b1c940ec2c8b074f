// A message's text, with the spans that were quoted from it marked.
import { html } from "../lib/ui.js";

/** Spans count code points. With a `margin`, only so many characters around them are shown. */
export function Quoted({ text, spans, margin = Infinity }) {
  const characters = [...text];
  const slice = (start, end) => characters.slice(start, end).join("");
  function between(start, end) {
    const [head, tail] = [start > 0 || !spans.length, end < characters.length];
    const room = spans.length ? margin : 4 * margin;
    if (end - start <= room * (head + tail) + 1) return slice(start, end);
    const opening = head ? slice(start, start + room).replace(/\s\S{0,20}$/, " ") : "";
    const closing = tail ? slice(end - room, end).replace(/^\S{0,20}\s/, " ") : "";
    return `${opening}…${closing}`;
  }
  const pieces = [];
  let at = 0;
  for (const span of spans.toSorted((a, b) => a.start - b.start || a.context - b.context)) {
    const start = Math.max(span.start, at);
    if (span.end <= start) continue;
    pieces.push(between(at, start));
    pieces.push(html`<mark class=${span.context ? "context" : ""}>${slice(start, span.end)}</mark>`);
    at = span.end;
  }
  return html`<span class="quoted" dir="auto">${pieces}${between(at, characters.length)}</span>`;
}
