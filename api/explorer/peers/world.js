// The people, places and things that an observer knows of, joined by their relations.
import { useLoad } from "../lib/loading.js";
import { link } from "../lib/route.js";
import { html, useContext, useMemo, Workspace } from "../lib/ui.js";
import { held } from "../lib/words.js";
import { Graph, layout } from "../vendor/dagre.js";

const MOST_DRAWN = 40;
const LETTER = 7.4;
const labelOf = (relation) => relation.role ?? relation.type.replace(/^has /, "");

function arranged(relations) {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir: "LR", nodesep: 12, ranksep: 28, marginx: 4, marginy: 8 });
  for (const relation of relations.toReversed()) {
    const { source, target } = relation;
    for (const it of [source, target]) graph.setNode(it.id, { ...it, width: it.name.length * LETTER + 28, height: 30 });
    const size = { width: labelOf(relation).length * LETTER, height: 18, labelpos: "c" };
    graph.setEdge(source.id, target.id, { relation, ...size }, relation.type);
  }
  layout(graph);
  return { ...graph.graph(), nodes: graph.nodes().map((it) => graph.node(it)), edges: graph.edges().map((it) => graph.edge(it)) };
}

/** Those within two steps of the `target` peer. */
function around(relations, target) {
  const own = relations.filter((it) => [it.source.peer_id, it.target.peer_id].includes(target));
  const near = new Set(own.map((it) => it.target.id));
  return [...new Set([...own, ...relations.filter((it) => near.has(it.source.id))])].slice(0, MOST_DRAWN);
}

export function World({ observer, target, lens }) {
  const { call } = useContext(Workspace);
  const body = { observer, ...lens };
  const { data } = useLoad((signal) => call("POST", "/entities/relations", { body, signal }), [body]);
  const drawn = useMemo(() => data && arranged(around(data, target)), [data, target]);
  if (!drawn?.edges.length) return null;
  const edge = ({ relation, points, x, y }) => html`<a href=${link("chain", relation.conclusion.id)}>
    <title>${relation.conclusion.content} ${held(relation.conclusion)}</title>
    <polyline points=${points.map((it) => `${it.x},${it.y}`).join(" ")} marker-end="url(#towards)" />
    <text x=${x} y=${y}>${labelOf(relation)}</text>
  </a>`;
  const node = ({ name, kind, x, y, width, height }) => html`<g class=${kind}>
    <title>${kind}</title>
    <rect x=${x - width / 2} y=${y - height / 2} width=${width} height=${height} rx=${kind === "person" ? 15 : 5} />
    <text x=${x} y=${y}>${name}</text>
  </g>`;
  return html`<section class="panel world" aria-label="World">
    <h2>${target}'s world</h2>
    <svg width=${drawn.width} height=${drawn.height}>
      <marker id="towards" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
        <path d="M0,0 L8,4 L0,8 Z" />
      </marker>
      ${drawn.edges.map(edge)} ${drawn.nodes.map(node)}
    </svg>
  </section>`;
}
