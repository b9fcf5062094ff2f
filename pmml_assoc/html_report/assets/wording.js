// How names and numbers are put into words.
import { itemNames, itemsOf } from "data.js";
import { span } from "elements.js";

function formatter(options) {
  const { format } = new Intl.NumberFormat("en", options);
  return (value) => (Number.isNaN(value) ? "–" : format(value).replace("-", "−"));
}

export const whole = formatter({ maximumFractionDigits: 0 });
export const brief = formatter({ minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
export const precise = formatter({ maximumSignificantDigits: 8 });
export const roughly = formatter({ maximumFractionDigits: 1, maximumSignificantDigits: 2, roundingPriority: "morePrecision" });
const inFull = formatter({ maximumSignificantDigits: 17 });
const rounded = formatter({ style: "percent", maximumSignificantDigits: 3 });

export const percent = (share) => (share < 1 && rounded(share) === "100%" ? "over 99.9%" : rounded(share));
export const capital = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

/** The first of these formats in which a stored number that disagrees does not look like the recomputed one. */
export function telling(table, measure, row, ...formats) {
  if (!table.isWrong(measure, row)) return formats[0];
  const [stored, value] = [table.stored(measure)[row], table.values(measure)[row]];
  return formats.find((format) => format(stored) !== format(value)) ?? inFull;
}

const namesOf = (set) => itemsOf(set).map((item) => itemNames[item]);
export const listed = (set) => namesOf(set).join(", ") || "(no items)";
export const titleOf = (table, row) => table.sides.map((sets) => listed(sets[row])).join(" → ");

export function chips(set, between = " ") {
  const names = namesOf(set);
  if (!names.length) return span("quiet", "(no items)");
  return names.map((name, at) => [at > 0 && between, span("item", name)]);
}
