// "Stored against recomputed": a chart and a table for the measure that is chosen.
import { agreementChart } from "agreement_chart.js";
import { lineColumns, nameColumns, numberColumn } from "columns.js";
import { itemsets, range, rules } from "data.js";
import { byId, span } from "elements.js";
import { searchFilter } from "filters.js";
import { Listing, sortedBy } from "listing.js";
import { brief, capital, precise, telling } from "wording.js";

const PRINTED_SHARE = 0.56; // of the paper's width, beside the table of measures

/** The rows that store a measure, the largest disagreements first. */
function compared(title) {
  const measure = title.replace("itemset ", "");
  const table = measure === title ? rules : itemsets;
  const [stored, values] = [table.stored(measure), table.values(measure)];
  // A number that the data leaves undefined disagrees most of all.
  const gap = (row) => (Number.isNaN(values[row]) ? Number.MAX_VALUE : Math.abs(values[row] - stored[row]));
  const gaps = new Float64Array(table.count).map((_, row) => (table.isWrong(measure, row) ? gap(row) : 0));
  const rows = sortedBy(range(table.count).filter((row) => !Number.isNaN(stored[row])), gaps, -1);
  return { title, measure, table, stored, values, gaps, rows };
}

function columns({ measure, table, stored, values, gaps }) {
  const marked = (row, text) => span(gaps[row] ? "bad" : "", text);
  const spelt = (row, numbers) => telling(table, measure, row, precise)(numbers[row]);
  const difference = (row) => (gaps[row] ? brief(values[row] - stored[row]) : "agrees");
  return [
    ...nameColumns(table),
    { ...numberColumn("Stored", stored), cell: (row) => marked(row, spelt(row, stored)) },
    { ...numberColumn("Recomputed", values), cell: (row) => spelt(row, values) },
    { ...numberColumn("Difference", gaps, brief, "minor"), cell: (row) => marked(row, difference(row)) },
    ...lineColumns(table),
  ];
}

/** Returns the chart, if the model stores any measure. The first choice is the measure that disagrees most. */
export function showComparison() {
  const choices = [...document.querySelectorAll("[name=measure]:enabled")];
  if (!choices.length) return [];
  const weight = (choice) => Number(choice.dataset.wrong) + (choice.value === "confidence") / 2;
  const first = choices.reduce((best, choice) => (weight(choice) > weight(best) ? choice : best));
  const listing = new Listing([searchFilter()], 10);
  let current;

  function choose(choice) {
    choice.checked = true;
    current = compared(choice.value);
    const verdict = current.gaps.some(Boolean) ? ", the largest disagreements first" : ": nothing disagrees";
    byId("gaps").querySelector("h3").textContent = capital(current.title) + verdict;
    listing.show(current.table, columns(current), current.rows);
  }

  function draw(width) {
    const isWrong = (row) => current.gaps[row] > 0;
    const kinds = [
      { name: "agrees", tone: "accent", symbol: "circle", test: (row) => !isWrong(row) },
      { name: "disagrees", tone: "bad", symbol: "diamond", test: isWrong },
    ];
    agreementChart({ ...current, kinds, newTitle: "Recomputed" }, width);
  }

  for (const choice of choices) {
    choice.onchange = () => {
      choose(choice);
      draw(byId("agreement").clientWidth);
    };
  }
  choose(first);
  byId("gaps").append(...listing.nodes);
  return [{ id: "agreement", draw, printedShare: PRINTED_SHARE }];
}
