// The rules and itemsets of the page. A row is a number, and a column is an array with a value for each row.
// A number that is unknown or undefined is NaN.
import { FORMULAS, MEASURES } from "formulas.js";
import { unpacked } from "unpacking.js";

const page = JSON.parse(document.getElementById("data").textContent);
const [setColumns, ruleColumns, itemsetColumns] = await Promise.all(
  [page.sets, page.rules.columns, page.itemsets.columns].map(unpacked),
);

/** `source` says where the numbers come from: "model", "recount" or "held-out". `n` counts its transactions. */
export const { source, n, hitRates } = page;
export const isCounted = source !== "model";

export function range(count) {
  const rows = new Uint32Array(count);
  for (let row = 0; row < count; row++) rows[row] = row;
  return rows;
}

/** A function that works out its result once for each argument. */
export function cached(work) {
  const results = new Map();
  return (key) => {
    if (!results.has(key)) results.set(key, work(key));
    return results.get(key);
  };
}

// Items and sets of items

export const itemNames = setColumns.names;
const starts = new Uint32Array(setColumns.sizes.length + 1);
setColumns.sizes.forEach((size, set) => (starts[set + 1] = starts[set] + size));

export const itemsOf = (set) => [...setColumns.members.subarray(starts[set], starts[set + 1])];

/** For each set, 1 if it has an item that passes the test. */
export function setsWith(test) {
  const passes = itemNames.map(test);
  const found = new Uint8Array(setColumns.sizes.length);
  for (let set = 0; set < found.length; set++) {
    for (let at = starts[set]; at < starts[set + 1]; at++) found[set] |= passes[setColumns.members[at]];
  }
  return found;
}

// Rules and itemsets

function column(count, valueOf) {
  const values = new Float64Array(count);
  for (let row = 0; row < count; row++) values[row] = valueOf(row);
  return values;
}

/** One measure of every rule, from the three columns of counts whose names start with `prefix`. */
function workedOut(measure, prefix, transactions) {
  const [both, antecedent, consequent] = ["both", "antecedent", "consequent"].map((name) => ruleColumns[prefix + name]);
  const formula = FORMULAS[measure];
  return column(both.length, (row) => formula(both[row], antecedent[row], consequent[row], transactions));
}

function storedOfRules(measure) {
  if (!MEASURES.includes(measure)) return new Float64Array(page.rules.count).fill(NaN);
  const [follows, carried] = [ruleColumns[`follows ${measure}`], ruleColumns[`stored ${measure}`]];
  const claimed = workedOut(measure, "claimed ", page.claimedN);
  return column(follows.length, (row) => (follows[row] ? claimed[row] : carried[row]));
}

function valuesOfRules(measure) {
  const fromCounts = workedOut(measure, "", n || 1);
  if (isCounted) return fromCounts;
  const stored = rules.stored(measure);
  return column(stored.length, (row) => (Number.isNaN(stored[row]) ? fromCounts[row] : stored[row]));
}

function supportsOfItemsets() {
  if (!isCounted) return itemsetColumns["stored support"];
  return column(page.itemsets.count, (row) => itemsetColumns.count[row] / n);
}

/**
 * A table has `count` of the model's `total` rows. Its `sides` are the columns that hold sets.
 * `stored(measure)` is what the model says, and `values(measure)` is what the page shows.
 */
const table = ({ count, total }, columns, more) => ({
  count,
  total,
  columns,
  isWrong: (measure, row) => columns[`wrong ${measure}`]?.[row] === 1,
  isRejected: (row) => columns.rejected?.[row] === 1,
  ...more,
});

export const rules = table(page.rules, ruleColumns, {
  noun: "rules",
  sides: [ruleColumns.left, ruleColumns.right],
  measures: MEASURES,
  stored: cached(storedOfRules),
  values: cached(valuesOfRules),
});

export const itemsets = table(page.itemsets, itemsetColumns, {
  noun: "itemsets",
  sides: [itemsetColumns.items],
  measures: ["support"],
  stored: () => itemsetColumns["stored support"],
  values: cached(supportsOfItemsets),
});
