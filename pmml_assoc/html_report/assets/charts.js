// The three charts, drawn with Plotly.
"use strict";

const style = getComputedStyle(document.body);
const colour = (name) => style.getPropertyValue(`--${name}`);
const SHADES = [[0, "#d9e8b0"], [0.35, "#6fbfb0"], [0.7, "#2a7ab0"], [1, "#182c66"]];
const PALE_SHADES = [[0, "#e2edc4"], [0.5, "#9bd6c6"], [1, "#5ea9dc"]]; // to print numbers on
const MATRIX = { rows: 15, columns: 10, cell: 78 };
const LETTER = 5.8; // the usual width of one in a label
const MARGIN = { l: 68, r: 12, t: 28, b: 52, autoexpand: false }; // fitting them would draw every point twice
const PRINT_WIDTH = 660; // fits A4 and Letter inside the page's margins

/** Plotly reads tags and entities in its labels. */
const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** A label of at most `lines` lines of `width` characters. */
function label(text, width, lines) {
  const parts = text.match(new RegExp(`.{1,${width}}(?:[ =/_-]|$)|.{${width}}`, "gsu")) ?? [];
  return parts.slice(0, lines).map((part) => asText(part.trimEnd())).join("<br>") + (parts.length > lines ? "…" : "");
}

const hover = (row, ...facts) => [`<b>${label(titleOf(row), 50, 6)}</b>`, ...facts].join("<br>");
const hoverMeasures = (rule) => hover(rule, ...MEASURES.slice(0, 3).map((name) => `${name} ${brief(rule.value[name])}`));
const axis = (text, more) => ({
  title: { text, standoff: 10 }, gridcolor: "#eceef1", zeroline: false, exponentformat: "none", ticklabelstandoff: 5, ...more,
});

/** Colours for these rules. Lifts that span a power of ten or more get a logarithmic scale. */
function shading(rules) {
  const values = rules.map((rule) => rule.value[STRENGTH]);
  const [low, high] = [Math.min(...values.filter((value) => value > 0)), Math.max(...values)];
  const colorbar = { title: { text: capital(STRENGTH), side: "right" }, thickness: 10, outlinewidth: 0, lenmode: "pixels", len: 190, y: 1, yanchor: "top" };
  const logarithmic = high >= 10 * low;
  if (logarithmic) {
    const ticks = Array.from({ length: 16 }, (_, n) => (high > 1000 * low ? [1] : [1, 3]).map((step) => step * 10 ** (n - 6))).flat();
    Object.assign(colorbar, { tickvals: ticks.map(Math.log10), ticktext: ticks.map(precise) });
  }
  const shade = (rule) => (logarithmic ? Math.log10(Math.max(rule.value[STRENGTH], low)) : rule.value[STRENGTH]);
  return { shade, scale: { colorscale: SHADES, colorbar } };
}

const points = (rows, x, y, text, marker) => ({
  type: "scatter", mode: "markers", x: rows.map(x), y: rows.map(y), text: rows.map(text), hoverinfo: "text", cliponaxis: false,
  marker: { size: rows.length > 300 ? 6 : 10, opacity: 0.85, ...marker },
});

function agreement() {
  const { title, measure, rows: all } = comparison();
  const rows = all.filter((row) => row.value[measure] != null);
  const [stored, recomputed] = [(row) => row.stored[measure], (row) => row.value[measure]];
  const text = (row) => hover(row, `stored ${precise(stored(row))}`, `recomputed ${precise(recomputed(row))}`);
  const kind = (row) => (row.holds === false ? 2 : Number(row.wrong.includes(measure)));
  const kinds = [
    ["agrees", { color: colour("accent") }],
    ["disagrees", { color: "#d9822b", symbol: "diamond" }],
    ["does not hold", { color: colour("bad"), symbol: "x" }],
  ];
  const numbers = [...rows.map(stored), ...rows.map(recomputed)];
  const ends = [Math.min(...numbers), Math.max(...numbers)];
  const diagonal = { type: "scatter", mode: "lines", x: ends, y: ends, line: { color: "#b4bcc6", width: 1 }, hoverinfo: "skip", showlegend: false };
  const traces = kinds.map(([name, marker], n) => ({ name, ...points(rows.filter((row) => kind(row) === n), stored, recomputed, text, marker) }));
  const legend = { orientation: "h", x: 0, y: 1, yanchor: "bottom" };
  return [[diagonal, ...traces], { height: 340, margin: MARGIN, xaxis: axis(`Stored ${title}`), yaxis: axis("Recomputed"), showlegend: true, legend }];
}

function scatter(width) {
  const rules = strongest.toReversed(); // so that the strongest are drawn on top
  const { shade, scale } = shading(rules);
  const supports = rules.map((rule) => rule.value.support);
  const type = Math.min(...supports) > 0 && Math.max(...supports) > 10 * Math.min(...supports) ? "log" : "linear";
  const marker = { color: rules.map(shade), line: { color: "#1c243066", width: 0.5 }, ...scale };
  const trace = points(rules, (rule) => rule.value.support, (rule) => rule.value.confidence, hoverMeasures, marker);
  const margin = { ...MARGIN, l: 62, r: 76, t: 12 };
  const xaxis = axis("Support", { type, tickformat: ".3~p", rangemode: "nonnegative", ...(type === "log" && { dtick: "D2" }) });
  return [[trace], { height: Math.max(290, width * 0.42), margin, xaxis, yaxis: axis("Confidence", { tickformat: ".3~p", rangemode: "nonnegative" }) }];
}

/** Takes sides from the strongest rules down while there is room, and every rule between those sides. */
function strongestCells(mostColumns) {
  const [rows, columns, cells] = [new Map(), new Map(), []];
  const key = (items) => String(items.toSorted());
  const fits = (sides, items, room) => sides.has(key(items)) || sides.size < room;
  const place = (sides, items) => {
    if (!sides.has(key(items))) sides.set(key(items), { at: sides.size, name: listed(items) });
    return sides.get(key(items)).at;
  };
  for (const rule of strongest) {
    if (fits(rows, rule.antecedent, MATRIX.rows) && fits(columns, rule.consequent, mostColumns)) {
      cells.push({ rule, y: place(rows, rule.antecedent), x: place(columns, rule.consequent) });
    }
  }
  return { rows: [...rows.values()], columns: [...columns.values()], cells };
}

function matrix(width) {
  const longest = Math.max(...strongestCells(MATRIX.columns).rows.map(({ name }) => name.length));
  const side = Math.min(longest * LETTER + 24, width / 3);
  const { rows, columns, cells } = strongestCells(Math.min(MATRIX.columns, Math.floor((width - side) / MATRIX.cell)));
  const cell = Math.min(1.5 * MATRIX.cell, (width - side) / columns.length);
  byId("matrix-note").textContent =
    `The ${STRENGTH} of ${whole(cells.length)} of them: “if” down the side, “then” across the top.`;
  const grid = (value, empty) => {
    const lines = rows.map(() => columns.map(() => empty));
    cells.toReversed().forEach(({ rule, x, y }) => (lines[y][x] = value(rule)));
    return lines;
  };
  const trace = {
    type: "heatmap", z: grid(shading(cells.map(({ rule }) => rule)).shade, null), xgap: 2, ygap: 2,
    text: grid((rule) => brief(rule.value[STRENGTH]), ""), texttemplate: "%{text}", textfont: { size: 12, color: colour("ink") },
    hovertext: grid(hoverMeasures, ""), hoverinfo: "text", hoverongaps: false, colorscale: PALE_SHADES, showscale: false,
  };
  const ticks = (sides, pixels, lines) => ({
    tickvals: sides.map(({ at }) => at), ticktext: sides.map(({ name }) => label(name, Math.floor(pixels / LETTER), lines)),
    tickfont: { size: 11 }, ticks: "", ticklabelstandoff: 6, tickangle: 0, showgrid: false, zeroline: false,
  });
  return [[trace], {
    height: 56 + 29 * rows.length,
    margin: { l: side, r: width - side - cell * columns.length, t: 52, b: 4 },
    xaxis: { ...ticks(columns, cell, 3), side: "top" },
    yaxis: { ...ticks(rows, side - 12, 2), autorange: "reversed" },
    plot_bgcolor: colour("wash"), dragmode: false,
  }];
}

function draw(chart, width = Math.max(byId(chart.name).clientWidth, 280)) {
  const [traces, layout] = chart(width);
  const base = {
    width, font: { family: style.fontFamily, size: 12, color: colour("ink") },
    hovermode: "closest", hoverlabel: { align: "left", bgcolor: "white", bordercolor: colour("quiet"), font: { color: colour("ink") } },
  };
  Plotly.newPlot(chart.name, traces, { ...base, ...layout }, { displayModeBar: false });
}

const charts = strongest.length ? [scatter, matrix] : [];
if (!strongest.length) byId("overview")?.querySelectorAll("figure").forEach((figure) => (figure.hidden = true));
charts.forEach((chart) => draw(chart));
onComparison(() => draw(agreement));
if (document.querySelector("[name=measure]:checked")) charts.push(agreement);

// Plotly draws at a fixed size, so a new width, paper's included, needs a new drawing.
let drawnAt = document.body.clientWidth;
const redraw = () => charts.forEach((chart) => draw(chart));
addEventListener("resize", () => {
  if (matchMedia("print").matches || drawnAt === document.body.clientWidth) return;
  drawnAt = document.body.clientWidth;
  redraw();
});
addEventListener("beforeprint", () => charts.forEach((chart) => draw(chart, PRINT_WIDTH * (chart === agreement ? 0.56 : 1))));
addEventListener("afterprint", redraw);
