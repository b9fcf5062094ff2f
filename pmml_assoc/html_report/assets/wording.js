// The page's data, and how its names and numbers are put into words.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

/** Children are appended as nodes or as text, and never parsed as HTML. */
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

const formatter = (options) => {
  const { format } = new Intl.NumberFormat("en", options);
  return (value) => (value == null ? "–" : format(value).replace("-", "−"));
};
const whole = formatter({ maximumFractionDigits: 0 });
const brief = formatter({ minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const precise = formatter({ maximumSignificantDigits: 8 });
const inFull = formatter({ maximumSignificantDigits: 17 });
const roughly = formatter({ maximumFractionDigits: 1, maximumSignificantDigits: 2, roundingPriority: "morePrecision" });
const rounded = formatter({ style: "percent", maximumSignificantDigits: 3 });
const percent = (share) => (share < 1 && rounded(share) === "100%" ? "over 99.9%" : rounded(share));
const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** The first of these formats in which a stored number that disagrees does not look like the recomputed one. */
function telling(row, measure, ...formats) {
  const shows = (format) => !row.wrong.includes(measure) || format(row.stored[measure]) !== format(row.value[measure]);
  return formats.find(shows) ?? inFull;
}

const names = (items) => items.map((item) => data.items[item]);
const listed = (items) => names(items).join(", ") || "(no items)";
const titleOf = (row) => (row.items ? listed(row.items) : `${listed(row.antecedent)} → ${listed(row.consequent)}`);

function chips(items, between = " ") {
  if (!items.length) return element("span", { className: "quiet" }, "(no items)");
  return names(items).map((name, n) => [n > 0 && between, element("span", { className: "item" }, name)]);
}

/** What each measure says of a rule, given its value and the rule's two sides. */
const MEANINGS = {
  support: (value, a, c) => [percent(value), " of all transactions hold ", c, " together with ", a, "."],
  confidence: (value, a, c) => [percent(value), " of the transactions with ", a, " also hold ", c, "."],
  lift: (value, a, c) => ["Transactions with ", a, ` are ${brief(value)} times as likely as the average one to hold `, c, "."],
  leverage: (value) => {
    if (Math.abs(value) < 1e-12) return "The two sides meet just as often as if they were unrelated.";
    const more = value < 0 ? "fewer" : "more";
    const size = `${roughly(Math.abs(value) * (data.n || 100))} ${more} transactions${data.n ? "" : " per hundred"}`;
    return `The two sides meet in ${size} than if they were unrelated.`;
  },
  affinity: (value) => `${percent(value)} of the transactions that hold either side hold both.`,
};

function meaning(rule, measure) {
  const value = rule.value[measure];
  if (value == null) return data.recounted ? "The data leaves it undefined." : "The model does not say.";
  const side = (items) => (items.length ? chips(items, " and ") : "anything");
  return MEANINGS[measure](value, side(rule.antecedent), side(rule.consequent));
}

/** Rules from the strongest down: by lift, or by confidence where the model gives none. */
const STRENGTH = data.rules.some((rule) => rule.value.lift > 0) ? "lift" : "confidence";
const strongest = data.rules
  .filter((rule) => rule.value[STRENGTH] != null && (!data.recounted || rule.value.support > 0))
  .sort((one, other) => other.value[STRENGTH] - one.value[STRENGTH] || other.value.confidence - one.value.confidence);

// The greatest lift may rest on a single transaction, so the example is the rule of greatest leverage.
const [example] = strongest
  .filter((rule) => rule.antecedent.length && rule.value.confidence != null)
  .sort((one, other) => other.value.leverage - one.value.leverage);
if (example) {
  const source = data.recounted ? "In the data, for example, " : "It claims, for example, that ";
  byId("example").append(element("span", {}, source, meaning(example, "confidence")));
}

/** The measure that is chosen in "Stored against recomputed", and the rows that store it. */
function comparison() {
  const title = document.querySelector("[name=measure]:checked").value;
  const measure = title.replace("itemset ", "");
  const rows = (measure === title ? data.rules : data.itemsets).filter((row) => row.stored[measure] != null);
  return { title, measure, rows };
}

/** Calls `show` now and whenever another measure is chosen. The first choice is the one that disagrees most. */
function onComparison(show) {
  const choices = [...document.querySelectorAll("[name=measure]:enabled")];
  if (!choices.length) return;
  if (!choices.some((choice) => choice.checked)) {
    const weight = (choice) => Number(choice.dataset.wrong) + (choice.value === "confidence") / 2;
    choices.reduce((best, choice) => (weight(choice) > weight(best) ? choice : best)).checked = true;
  }
  choices.forEach((choice) => choice.addEventListener("change", () => show(comparison())));
  show(comparison());
}
