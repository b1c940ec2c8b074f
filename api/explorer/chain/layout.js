// Where each card goes. The layers are ours, and dagre orders them and routes the edges.
import { Graph, layout } from "../vendor/dagre.js";

export const WIDTH = 232;
const ORDER = ["message", "explicit", "contradiction", "deductive", "inductive"];
const MARGIN = { marginx: 24, marginy: 34 };
const GAP = 64;

export const kindOf = (node) => node.level ?? "message";

/** From 0 at the bottom. Each kind has layers of its own, and all lie above what they rest on. */
function layers(nodes, links) {
  const found = new Map();
  function lowest(id, floor) {
    if (!found.has(id)) {
      const below = links.filter((it) => it.source === id).map((it) => lowest(it.target, floor));
      found.set(id, Math.max(floor, ...below.map((layer) => layer + 1)));
    }
    return found.get(id);
  }
  for (const kind of ORDER) {
    const floor = Math.max(-1, ...found.values()) + 1;
    for (const node of nodes) if (kindOf(node) === kind) lowest(node.id, floor);
  }
  return found;
}

/** `heights` are the cards' own, by id. `links` join each pair of cards once. */
export function arranged(nodes, links, heights) {
  const layer = layers(nodes, links);
  const graph = new Graph().setGraph({ nodesep: 24, edgesep: 16, ranksep: GAP, ...MARGIN });
  for (const { id } of nodes) graph.setNode(id, { width: WIDTH, height: heights.get(id) });
  for (const { source, target } of links) {
    graph.setEdge(source, target, { minlen: layer.get(source) - layer.get(target) });
  }
  layout(graph);
  const boxes = new Map(nodes.map(({ id }) => [id, graph.node(id)]));
  const bands = bandsOf(nodes, boxes);
  const paths = links.map((link) => {
    const [from, to] = [boxes.get(link.source), boxes.get(link.target)];
    const { points } = graph.edge(link.source, link.target);
    return { ...link, path: curve(from, to, points, bands) };
  });
  return { boxes, bands, paths, width: graph.graph().width, height: graph.graph().height };
}

function bandsOf(nodes, boxes) {
  return [...Map.groupBy(nodes, (node) => Math.round(boxes.get(node.id).y))]
    .map(([y, members]) => {
      const height = Math.max(...members.map((node) => boxes.get(node.id).height));
      const kinds = [...new Set(members.map(kindOf))];
      return { y, top: y - height / 2, bottom: y + height / 2, kinds };
    })
    .toSorted((a, b) => a.y - b.y);
}

/** It bends only between layers, and passes through one upright, so it crosses no card. */
function curve(from, to, points, bands) {
  const crossed = bands.filter((it) => it.y >= Math.round(from.y) && it.y <= Math.round(to.y));
  const nearest = (y) => points.toSorted((a, b) => Math.abs(a.y - y) - Math.abs(b.y - y))[0].x;
  // Edges leave and enter a card a little apart, each on the side that it is heading for.
  const towards = (box, x) => box.x + Math.max(-70, Math.min(70, (x - box.x) / 6));
  const xs = crossed.map((band) => nearest(band.y));
  xs[0] = from.x;
  xs[xs.length - 1] = to.x;
  [xs[0], xs[xs.length - 1]] = [towards(from, xs[1]), towards(to, xs.at(-2))];
  const bends = crossed.slice(1).map((band, index) => {
    const [y, end] = [crossed[index].bottom, band.top - 9];
    const middle = (y + end) / 2;
    return `V${y} C${xs[index]},${middle} ${xs[index + 1]},${middle} ${xs[index + 1]},${end}`;
  });
  return `M${xs[0]},${from.y + from.height / 2} ${bends.join(" ")} V${to.y - to.height / 2 - 2}`;
}
