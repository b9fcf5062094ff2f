// The tables of all the rules and of all the itemsets.
import { flagColumn, measureColumn, nameColumns, numberColumn, sizeColumn } from "columns.js";
import { isCounted, itemsets, rules, source } from "data.js";
import { byId, control, element } from "elements.js";
import { choiceFilter, rangeFilter, searchFilter } from "filters.js";
import { FURTHER_MEASURES } from "formulas.js";
import { ItemPicker } from "item_picker.js";
import { Listing } from "listing.js";
import { brief, capital, whole } from "wording.js";

const MAIN_MEASURES = ["support", "confidence", "lift"];
const OTHER_MEASURES = ["leverage", "affinity", ...FURTHER_MEASURES];

/** The verdicts that rows can be chosen by. */
function verdictTests(table) {
  const { holds, confirmed, rejected } = table.columns;
  if (holds) {
    return { "that hold": (row) => holds[row], "that do not hold": (row) => !holds[row], "that are confirmed": (row) => confirmed[row] };
  }
  if (source === "recount") return { "that disagree": (row) => table.measures.some((measure) => table.isWrong(measure, row)) };
  return rejected ? { "that the findings reject": table.isRejected } : {};
}

/** On held-out data: one stored measure to compare with, and the two verdicts. */
function heldOutColumns(table, measure) {
  const { holds, confirmed } = table.columns;
  if (!holds) return [];
  const stored = numberColumn(`Stored ${measure}`, table.stored(measure), brief, "quiet");
  return [stored, flagColumn("Holds", holds), flagColumn("Confirmed", confirmed)];
}

/** The filter by verdict. On held-out data, a link further up sets it too. */
function verdictFilters(table) {
  const tests = verdictTests(table);
  if (!Object.keys(tests).length) return [];
  const filter = choiceFilter(table.noun, tests);
  if (table.columns.holds) byId("show-holding").onclick = () => filter.choose("that hold");
  return [filter];
}

function ruleColumns(chosenMeasure) {
  const others = source === "held-out" ? [] : rules.measures.filter((measure) => !MAIN_MEASURES.includes(measure));
  const measures = new Set([...MAIN_MEASURES, ...others, ...(chosenMeasure ? [chosenMeasure] : [])]);
  const kind = (measure) => (others.includes(measure) && measure !== chosenMeasure ? "minor" : "");
  return [
    ...nameColumns(rules),
    ...[...measures].map((measure) => measureColumn(rules, measure, kind(measure))),
    ...heldOutColumns(rules, "confidence"),
  ];
}

/** A range for one more measure, which then gets a column too. */
function otherMeasureFilter(onChoice) {
  const options = OTHER_MEASURES.map((measure) => element("option", { value: measure }, capital(measure)));
  const select = control("select", { ariaLabel: "Another measure" }, options);
  const filter = rangeFilter(select.value, select);
  select.oninput = () => {
    filter.changeTo(select.value);
    onChoice(select.value);
  };
  return filter;
}

/** Returns the picker for an item on either side, which the graph works too. */
export function showRules() {
  const [left, right] = rules.sides;
  const eitherSide = new ItemPicker("Either side has", rules.sides);
  const listing = new Listing([
    new ItemPicker("“If” has", [left], " under “if”"),
    new ItemPicker("“Then” has", [right], " under “then”"),
    eitherSide,
    ...MAIN_MEASURES.map((measure) => rangeFilter(measure)),
    otherMeasureFilter((measure) => {
      listing.show(rules, ruleColumns(measure));
      listing.sortDown(capital(measure));
    }),
    searchFilter(),
    ...verdictFilters(rules),
  ]);
  listing.show(rules, ruleColumns());
  byId("rules").append(...listing.nodes);
  return eitherSide;
}

export function showItemsets() {
  const filters = [new ItemPicker("Has", itemsets.sides), searchFilter(), rangeFilter("support"), ...verdictFilters(itemsets)];
  const listing = new Listing(filters);
  listing.show(itemsets, [
    ...nameColumns(itemsets),
    sizeColumn(itemsets),
    ...(isCounted ? [numberColumn("Transactions", itemsets.columns.count, whole)] : []),
    measureColumn(itemsets, "support"),
    ...heldOutColumns(itemsets, "support"),
  ]);
  byId("itemsets").append(...listing.nodes);
}
