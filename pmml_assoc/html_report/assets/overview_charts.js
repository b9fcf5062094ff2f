// The overview: support against confidence, and the matrix of the strongest rules.
import { cached, itemsOf, rules } from "data.js";
import { byId, element } from "elements.js";
import { axis, hover, MARGIN, markers, plot } from "plotting.js";
import { paleShade, shading, SHADES } from "shading.js";
import { points, STRENGTH, strengths, strongest } from "strongest.js";
import { brief, capital, listed, precise, titleOf, whole } from "wording.js";

const MATRIX = { rows: 15, columns: 10, cellWidth: 78 };
const TICK_WIDTH = 80;

/** Ticks for a logarithmic scale, as fine as there is room for. */
function roundNumbers(low, high, room) {
  const powers = Array.from({ length: 20 }, (_, power) => 10 ** (power - 10));
  const ticks = (steps) => powers.flatMap((power) => steps.map((step) => step * power)).filter((tick) => low <= tick && tick <= high);
  return [ticks([1, 2, 5]), ticks([1, 3])].find(({ length }) => length <= room) ?? ticks([1]);
}

function colourBar({ isLogarithmic, low, high }) {
  const title = { text: capital(STRENGTH), side: "right" };
  const bar = { title, thickness: 10, outlinewidth: 0, lenmode: "pixels", len: 190, y: 1, yanchor: "top" };
  if (!isLogarithmic) return bar;
  const ticks = roundNumbers(low, high, 7);
  return { ...bar, tickvals: ticks.map(Math.log10), ticktext: ticks.map(precise) };
}

function supportAxis(supports, width) {
  const [low, high] = [Math.min(...supports), Math.max(...supports)];
  const isLogarithmic = low > 0 && high > 10 * low;
  const scale = isLogarithmic ? { type: "log", tickvals: roundNumbers(low, high, width / TICK_WIDTH) } : {};
  return axis("Support", { tickformat: ".3~p", rangemode: "nonnegative", ...scale });
}

function scatter(width) {
  const { rows, note } = points(strongest);
  rows.reverse(); // so that the strongest are drawn on top
  byId("scatter-note").textContent = note;
  const shades = shading(rows);
  const marker = { color: rows.map(shades.level), colorscale: SHADES, colorbar: colourBar(shades), line: { color: "#1c243066", width: 0.5 } };
  const text = (row) => hover(rules, row, ...["support", "confidence", "lift"].map((name) => `${name} ${brief(rules.values(name)[row])}`));
  const trace = markers(rows, rules.values("support"), rules.values("confidence"), text, marker);
  plot("scatter", [trace], {
    width,
    height: Math.max(290, width * 0.42),
    margin: { ...MARGIN, l: 62, r: 84, t: 12 },
    xaxis: supportAxis(trace.x, width),
    yaxis: axis("Confidence", { tickformat: ".3~p", rangemode: "nonnegative" }),
  });
}

/** Takes sides from the strongest rules down while there is room, and every rule between those sides. */
function strongestCells(mostColumns) {
  const [lefts, rights, cells] = [new Map(), new Map(), new Map()];
  const key = cached((set) => String(itemsOf(set).sort()));
  const fits = (sides, set, room) => sides.size < room || sides.has(key(set));
  for (const row of strongest) {
    const [left, right] = rules.sides.map((sets) => sets[row]);
    if (!fits(rights, right, mostColumns) || !fits(lefts, left, MATRIX.rows)) continue;
    lefts.set(key(left), left);
    rights.set(key(right), right);
    const cell = `${key(left)}→${key(right)}`;
    if (!cells.has(cell)) cells.set(cell, row);
  }
  const ruleAt = (left, right) => cells.get(`${key(left)}→${key(right)}`);
  return { lefts: [...lefts.values()], rights: [...rights.values()], rows: [...cells.values()], ruleAt };
}

/** A name such as "fruit/vegetables" or "size=large" may wrap at its sign. */
const breakable = (text) => text.split(/(?<=[/=_])/).map((part) => [part, element("wbr")]);

/** A table and not a chart, so that long names wrap and are never cut. */
function matrix(width) {
  const room = Math.floor((width * 2) / 3 / MATRIX.cellWidth);
  const { lefts, rights, rows, ruleAt } = strongestCells(Math.min(MATRIX.columns, room));
  byId("matrix-note").textContent = `The ${STRENGTH} of ${whole(rows.length)} of them: “if” down the side, “then” across the top.`;
  const { share } = shading(rows);
  const heading = (set, scope) => element("th", { scope, className: "text" }, breakable(listed(set)));
  const cell = (row) => {
    if (row === undefined) return element("td");
    return element("td", { title: titleOf(rules, row), style: `background: ${paleShade(share(row))}` }, brief(strengths[row]));
  };
  const lines = lefts.map((left) => element("tr", {}, heading(left, "row"), rights.map((right) => cell(ruleAt(left, right)))));
  const head = element("thead", {}, element("tr", {}, element("th"), rights.map((right) => heading(right, "col"))));
  byId("matrix").replaceChildren(element("table", { className: "matrix" }, head, element("tbody", {}, lines)));
}

export const overviewCharts = [
  { id: "scatter", draw: scatter },
  { id: "matrix", draw: matrix },
];
