// The outline of a card, by level, so that levels can be told apart without colour.

const polygon = (...points) => `M${points.join(" L")} Z`;

function rounded(w, h, r, corner = r) {
  const arc = (radius, x, y) => `A${radius},${radius} 0 0 1 ${x},${y}`;
  return `M${r},0 H${w - r} ${arc(r, w, r)} V${h - r} ${arc(r, w - r, h)} H${corner}
    ${arc(corner, 0, h - corner)} V${r} ${arc(r, r, 0)} Z`;
}

export const SHAPES = {
  message: (w, h) => `M14,0 H${w - 14} Q${w},0 ${w},14 V${h - 14} Q${w},${h} ${w - 14},${h}
    H30 L12,${h + 11} L14,${h} Q0,${h} 0,${h - 14} V14 Q0,0 14,0 Z`,
  explicit: (w, h) => rounded(w, h, 3),
  deductive: (w, h) => polygon([10, 0], [w - 10, 0], [w + 6, h / 2], [w - 10, h], [10, h], [-6, h / 2]),
  inductive: (w, h) => rounded(w, h, Math.min(32, h / 2)),
  contradiction: (w, h) =>
    polygon([14, 0], [w - 14, 0], [w, 14], [w, h - 14], [w - 14, h], [14, h], [0, h - 14], [0, 14]),
};
