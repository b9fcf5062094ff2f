// A stored measure against the one that the data gives.
import { byId } from "elements.js";
import { axis, colour, hover, LEGEND, MARGIN, markers, plot } from "plotting.js";
import { points } from "strongest.js";
import { precise } from "wording.js";

/** The first of the `rows` are drawn for certain. Each of the `kinds` of point has a test of a row. */
export function agreementChart({ table, measure, title, newTitle, rows: all, kinds }, width) {
  const [stored, values] = [table.stored(measure), table.values(measure)];
  const { rows, note } = points(all.filter((row) => Number.isFinite(stored[row]) && Number.isFinite(values[row])));
  byId("agreement-note").textContent = note;

  const numbers = rows.flatMap((row) => [stored[row], values[row]]);
  const ends = [Math.min(...numbers), Math.max(...numbers)];
  const line = { color: "#b4bcc6", width: 1 };
  const diagonal = { type: "scatter", mode: "lines", x: ends, y: ends, line, hoverinfo: "skip", showlegend: false };
  const text = (row) => hover(table, row, `stored ${precise(stored[row])}`, `${newTitle.toLowerCase()} ${precise(values[row])}`);
  const size = rows.length > 300 ? 6 : 10;
  const traces = kinds.map(({ name, tone, symbol, test }) => ({
    name,
    ...markers(rows.filter(test), stored, values, text, { color: colour(tone), symbol, size, opacity: 0.7 }),
  }));
  const axes = { xaxis: axis(`Stored ${title}`), yaxis: axis(newTitle) };
  plot("agreement", [diagonal, ...traces], { width, height: 340, margin: MARGIN, ...axes, ...LEGEND });
}
