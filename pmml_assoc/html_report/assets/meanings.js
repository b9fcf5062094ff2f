// What each measure says of a rule.
import { isCounted, itemsOf, n, rules } from "data.js";
import { brief, chips, percent, roughly } from "wording.js";

function leverage(value) {
  if (Math.abs(value) < 1e-12) return "The two sides meet just as often as if they were unrelated.";
  const more = value < 0 ? "fewer" : "more";
  const size = `${roughly(Math.abs(value) * (n || 100))} ${more} transactions${n ? "" : " per hundred"}`;
  return `The two sides meet in ${size} than if they were unrelated.`;
}

/** Each takes the measure's value and the rule's two sides. */
const SENTENCES = {
  support: (value, left, right) => [percent(value), " of all transactions hold ", right, " together with ", left, "."],
  confidence: (value, left, right) => [percent(value), " of the transactions with ", left, " also hold ", right, "."],
  lift: (value, left, right) => [
    "Transactions with ", left, ` are ${brief(value)} times as likely as the average one to hold `, right, ".",
  ],
  leverage,
  affinity: (value) => `${percent(value)} of the transactions that hold either side hold both.`,
};

export function meaning(measure, row) {
  const value = rules.values(measure)[row];
  if (Number.isNaN(value)) return isCounted ? "The data leaves it undefined." : "The model does not say.";
  const sides = rules.sides.map((sets) => (itemsOf(sets[row]).length ? chips(sets[row], " and ") : "anything"));
  return SENTENCES[measure](value, ...sides);
}

/** How to read each of the further measures. */
export const SCALES = {
  conviction: "1 if unrelated, infinite if never wrong",
  certainty: "0 if unrelated, 1 if never wrong",
  zhang: "from −1 to 1, and 0 if unrelated",
  kulczynski: "the mean confidence of both directions",
  imbalance: "0 if the sides are equally common",
  cosine: "1 if the sides always go together",
  added_value: "confidence less the support of “then”",
  odds_ratio: "1 if unrelated",
  phi: "the correlation of the two sides",
};
