// The charts of held-out data.
import { agreementChart } from "agreement_chart.js";
import { hitRates, itemsets, range, rules } from "data.js";
import { byId } from "elements.js";
import { axis, colour, LEGEND, MARGIN, plot } from "plotting.js";
import { percent } from "wording.js";

function storedAgainstNew(width) {
  const [table, measure] = rules.count ? [rules, "confidence"] : [itemsets, "support"];
  const { holds } = table.columns;
  const kinds = [
    { name: "does not hold", tone: "contrast", symbol: "x", test: (row) => !holds[row] },
    { name: "holds", tone: "accent", symbol: "circle", test: (row) => holds[row] },
  ];
  agreementChart({ table, measure, title: measure, newTitle: `New ${measure}`, rows: range(table.count), kinds }, width);
}

/** The hit rate of the rules or of the best sellers, on the band of its interval. */
function curve(side, name, tone, dash) {
  const lengths = hitRates.map(({ length }) => length);
  const along = (end) => hitRates.map((rate) => rate[side][end]);
  const band = {
    x: [...lengths, ...lengths.toReversed()],
    y: [...along("high"), ...along("low").toReversed()],
    mode: "none",
    fill: "toself",
    fillcolor: `${colour(tone)}26`,
    hoverinfo: "skip",
    showlegend: false,
  };
  const text = hitRates.map((rate) => `${name}, list of ${rate.length}: ${percent(rate[side].value)}`);
  return [band, { name, x: lengths, y: along("value"), mode: "lines+markers", line: { color: colour(tone), dash }, text, hoverinfo: "text" }];
}

function hitRatesByLength(width) {
  const traces = [...curve("model", "rules", "accent", "solid"), ...curve("baseline", "best sellers", "contrast", "dot")];
  const axes = { xaxis: axis("Length of the list", { dtick: 1 }), yaxis: axis("Hit rate", { tickformat: ".3~p", rangemode: "tozero" }) };
  plot("hit-rates", traces, { width, height: 300, margin: MARGIN, ...axes, ...LEGEND });
}

export function heldOutCharts() {
  const charts = [
    { id: "agreement", draw: storedAgainstNew },
    { id: "hit-rates", draw: hitRatesByLength, printedShare: 0.47 },
  ];
  return charts.filter(({ id }) => byId(id));
}
