// The strongest rules as a graph. Arrows lead from the items of "if" to a rule's circle, and on to the items of "then".
import { itemNames, itemsOf, rules } from "data.js";
import { byId, element, svgElement } from "elements.js";
import { layOut } from "graph_layout.js";
import { deepShade, shading } from "shading.js";
import { STRENGTH, strengths, strongest } from "strongest.js";
import { brief, titleOf, whole } from "wording.js";

const WIDTH_PER_RULE = 48; // so a phone gets fewer
const WIDTH_PER_ITEM = 32;
const RADIUS = { least: 4, most: 12 };

const sidesOf = (row) => rules.sides.map((sets) => itemsOf(sets[row]));

/** The strongest rules, for as long as there is room for them and for their items. */
function rulesThatFit(width) {
  const [rows, items] = [[], new Set()];
  for (const row of strongest.subarray(0, width / WIDTH_PER_RULE)) {
    const more = new Set(sidesOf(row).flat().filter((item) => !items.has(item)));
    if (rows.length && items.size + more.size > width / WIDTH_PER_ITEM) break;
    rows.push(row);
    more.forEach((item) => items.add(item));
  }
  return { rows, items: [...items] };
}

function ruleNodes(rows) {
  const supports = rules.values("support");
  const largest = Math.max(...rows.map((row) => supports[row] || 0));
  const { share } = shading(rows);
  return rows.map((row) => {
    const radius = RADIUS.least + (RADIUS.most - RADIUS.least) * (Math.sqrt(supports[row] / largest) || 0);
    const title = `${titleOf(rules, row)}\nsupport ${brief(supports[row])}, ${STRENGTH} ${brief(strengths[row])}`;
    const shape = svgElement("circle", { r: radius, style: `fill: ${deepShade(share(row))}` }, svgElement("title", {}, title));
    return { row, shape, width: 2 * radius, height: 2 * radius, items: sidesOf(row).flat() };
  });
}

/** Where the line from the middle of `node` towards `other` leaves its box. */
function edgeOf(node, other) {
  const [x, y] = [other.x - node.x, other.y - node.y];
  const scale = Math.min((node.width / 2 + 1) / Math.abs(x), (node.height / 2 + 1) / Math.abs(y), 0.5);
  return [node.x + scale * x, node.y + scale * y];
}

function arrow([from, to]) {
  const [[x1, y1], [x2, y2]] = [edgeOf(from, to), edgeOf(to, from)];
  return svgElement("line", { x1, y1, x2, y2, "marker-end": "url(#arrowhead)" });
}

function arrowhead() {
  const size = { viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 7, markerHeight: 7 };
  return svgElement("marker", { id: "arrowhead", orient: "auto", ...size }, svgElement("path", { d: "M0 1 8 4 0 7z" }));
}

/** Returns the chart. Choosing an item sets the `picker`, and the graph shows what the picker has. */
export function graphChart(picker) {
  let [itemNodes, drawnRules] = [new Map(), []];

  function showChoice() {
    itemNodes.forEach(({ button }, item) => (button.ariaPressed = String(picker.chosen.has(item))));
    for (const { items, group } of drawnRules) {
      group.classList.toggle("faded", ![...picker.chosen].every((item) => items.includes(item)));
    }
  }

  /** Its button is put on the page at once, to be measured. */
  function itemNode(item) {
    const onclick = () => picker.choose(picker.chosen.has(item) ? [] : [item]);
    const button = byId("graph").appendChild(element("button", { className: "text", onclick }, itemNames[item]));
    return { button, width: button.offsetWidth, height: button.offsetHeight };
  }

  function draw(width) {
    const { rows, items } = rulesThatFit(width);
    const frame = { width, height: Math.min(520, 140 + 16 * (rows.length + items.length)) };
    byId("graph").replaceChildren();
    itemNodes = new Map(items.map((item) => [item, itemNode(item)]));
    drawnRules = ruleNodes(rows);
    for (const rule of drawnRules) {
      const [left, right] = sidesOf(rule.row).map((side) => side.map((item) => itemNodes.get(item)));
      rule.links = [...left.map((node) => [node, rule]), ...right.map((node) => [rule, node])];
    }
    layOut([...itemNodes.values(), ...drawnRules], drawnRules.flatMap(({ links }) => links), frame);

    itemNodes.forEach(({ button, x, y }) => Object.assign(button.style, { left: `${x}px`, top: `${y}px` }));
    for (const rule of drawnRules) {
      rule.shape.setAttribute("transform", `translate(${rule.x} ${rule.y})`);
      rule.group = svgElement("g", {}, rule.links.map(arrow), rule.shape);
    }
    byId("graph").prepend(svgElement("svg", frame, arrowhead(), drawnRules.map(({ group }) => group)));
    byId("graph-note").textContent =
      `The first ${whole(rows.length)} by ${STRENGTH}. Arrows lead from “if” through a rule's circle to “then”. ` +
      `A larger circle has more support, and a darker one more ${STRENGTH}.`;
    showChoice();
  }

  picker.node.addEventListener("input", showChoice);
  return { id: "graph", draw };
}
