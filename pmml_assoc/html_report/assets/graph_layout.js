// Places the nodes of a graph. Links pull, nodes push, and nothing is left to chance, so a page always looks the same.

const STEPS = 300;
const GAP = 14; // between two boxes, which leaves room for an arrow
const CENTRING = 0.25;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Gives each node, which has a `width` and a `height`, an `x` and a `y` within the frame. A link is a pair of nodes. */
export function layOut(nodes, links, frame) {
  const spacing = 0.7 * Math.sqrt((frame.width * frame.height) / nodes.length);
  nodes.forEach((node, at) => {
    const radius = 0.4 * Math.sqrt((at + 0.5) / nodes.length);
    node.x = frame.width * (0.5 + radius * Math.cos(at * GOLDEN_ANGLE));
    node.y = frame.height * (0.5 + radius * Math.sin(at * GOLDEN_ANGLE));
  });
  for (let step = 0; step < STEPS; step++) applyForces(nodes, links, frame, spacing, spacing * (1 - step / STEPS) ** 2);
  stretch(nodes, frame);
  for (let step = 0; step < STEPS; step++) {
    forEachPair(nodes, separate);
    nodes.forEach((node) => keepWithin(node, frame));
  }
}

function forEachPair(nodes, act) {
  nodes.forEach((one, at) => nodes.slice(at + 1).forEach((other) => act(one, other)));
}

/** One step, with a pull to the middle that keeps separate groups near. */
function applyForces(nodes, links, frame, spacing, longestMove) {
  const shape = frame.width / frame.height;
  const pull = (node) => ({ x: (CENTRING * (frame.width / 2 - node.x)) / shape, y: CENTRING * (frame.height / 2 - node.y) * shape });
  const moves = new Map(nodes.map((node) => [node, pull(node)]));

  function push(one, other, force) {
    const [x, y] = [one.x - other.x, one.y - other.y];
    const distance = Math.hypot(x, y) || 1;
    const scale = force(distance) / distance;
    for (const [node, sign] of [[one, 1], [other, -1]]) {
      moves.get(node).x += sign * scale * x;
      moves.get(node).y += sign * scale * y;
    }
  }

  // The push fades fast, or a large group would drive the small ones to the edges.
  forEachPair(nodes, (one, other) => push(one, other, (distance) => spacing ** 3 / distance ** 2));
  links.forEach(([one, other]) => push(one, other, (distance) => -distance / 2));
  for (const [node, { x, y }] of moves) {
    const scale = Math.min(1, longestMove / Math.hypot(x, y));
    node.x += scale * x;
    node.y += scale * y;
  }
}

/** Fills the frame. */
function stretch(nodes, frame) {
  for (const [axis, size] of [["x", "width"], ["y", "height"]]) {
    const places = nodes.map((node) => node[axis]);
    const [low, high] = [Math.min(...places), Math.max(...places)];
    const margin = Math.max(...nodes.map((node) => node[size])) / 2;
    for (const node of nodes) node[axis] = margin + (frame[size] - 2 * margin) * (high > low ? (node[axis] - low) / (high - low) : 0.5);
  }
}

/** Moves two boxes that overlap apart, the shorter way. */
function separate(one, other) {
  const overlap = (axis, size) => (one[size] + other[size]) / 2 + GAP - Math.abs(one[axis] - other[axis]);
  const overlaps = { x: overlap("x", "width"), y: overlap("y", "height") };
  if (overlaps.x <= 0 || overlaps.y <= 0) return;
  const axis = overlaps.x < overlaps.y ? "x" : "y";
  const move = (overlaps[axis] / 2) * (one[axis] < other[axis] ? -1 : 1);
  one[axis] += move;
  other[axis] -= move;
}

function keepWithin(node, frame) {
  node.x = Math.max(node.width / 2 + 1, Math.min(node.x, frame.width - node.width / 2 - 1));
  node.y = Math.max(node.height / 2 + 1, Math.min(node.y, frame.height - node.height / 2 - 1));
}
