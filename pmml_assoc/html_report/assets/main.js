// Fills in the page, and keeps its charts as wide as the window or the paper.
import { showComparison } from "comparison.js";
import { isCounted, rules, source } from "data.js";
import { byId, span } from "elements.js";
import { graphChart } from "graph.js";
import { heldOutCharts } from "held_out_charts.js";
import { meaning } from "meanings.js";
import { overviewCharts } from "overview_charts.js";
import { exampleRule, strongest } from "strongest.js";
import { showItemsets, showRules } from "tables.js";

const PRINT_WIDTH = 660; // fits A4 and Letter inside the page's margins

/** Each has the `id` of its element and `draw(width)`. One that is printed beside something has a `printedShare`. */
const charts = source === "held-out" ? heldOutCharts() : showComparison();

if (rules.count) {
  const picker = showRules();
  if (strongest.length) charts.push(...overviewCharts, graphChart(picker));
  else document.querySelectorAll(".of-strongest").forEach((figure) => (figure.hidden = true));
}
showItemsets();

const example = exampleRule();
if (example !== undefined) {
  const opening = isCounted ? "In the data, for example, " : "It claims, for example, that ";
  byId("example").append(span("", opening, meaning("confidence", example)));
}

const drawOnScreen = ({ id, draw }) => draw(byId(id).clientWidth);
let drawnAt = document.body.clientWidth;
addEventListener("resize", () => {
  if (matchMedia("print").matches || drawnAt === document.body.clientWidth) return;
  drawnAt = document.body.clientWidth;
  charts.forEach(drawOnScreen);
});

// Paper cannot be clicked, so it gets the findings that the screen folds away.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  folded.forEach((details) => (details.open = true));
  charts.forEach(({ draw, printedShare = 1 }) => draw(PRINT_WIDTH * printedShare));
});
addEventListener("afterprint", () => {
  folded.forEach((details) => (details.open = false));
  charts.forEach(drawOnScreen);
});

// The charts come one at a time, so that the tables answer meanwhile.
for (const chart of charts) {
  await new Promise((resolve) => setTimeout(resolve));
  drawOnScreen(chart);
}
document.body.ariaBusy = "false";
