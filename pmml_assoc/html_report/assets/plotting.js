// What the charts share. They are drawn with Plotly.
import { titleOf } from "wording.js";

const style = getComputedStyle(document.body);
export const colour = (name) => style.getPropertyValue(`--${name}`);

export const MARGIN = { l: 68, r: 12, t: 28, b: 52, autoexpand: false }; // fitting them would draw every point twice
export const LEGEND = { showlegend: true, legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" } };

/** Plotly reads tags and entities in its labels. */
const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** A label of at most `lines` lines of `width` characters. */
function label(text, width, lines) {
  const parts = text.match(new RegExp(`.{1,${width}}(?:[ =/_-]|$)|.{${width}}`, "gsu")) ?? [];
  return parts.slice(0, lines).map((part) => asText(part.trimEnd())).join("<br>") + (parts.length > lines ? "…" : "");
}

export const hover = (table, row, ...facts) => [`<b>${label(titleOf(table, row), 40, 6)}</b>`, ...facts].join("<br>");

export function axis(text, more) {
  return { title: { text, standoff: 10 }, gridcolor: "#eceef1", zeroline: false, exponentformat: "none", ticklabelstandoff: 5, ...more };
}

/** A point for each row. `x` and `y` are columns, and `text` gives a row's label. */
export function markers(rows, x, y, text, marker) {
  return {
    type: "scatter",
    mode: "markers",
    x: rows.map((row) => x[row]),
    y: rows.map((row) => y[row]),
    text: rows.map(text),
    hoverinfo: "text",
    cliponaxis: false,
    marker: { size: rows.length > 300 ? 6 : 10, opacity: 0.85, ...marker },
  };
}

export function plot(id, traces, layout) {
  const base = {
    font: { family: style.fontFamily, size: 12, color: colour("ink") },
    hovermode: "closest",
    hoverlabel: { align: "left", bgcolor: "white", bordercolor: colour("quiet"), font: { color: colour("ink") } },
  };
  Plotly.newPlot(id, traces, { ...base, ...layout }, { displayModeBar: false });
}
