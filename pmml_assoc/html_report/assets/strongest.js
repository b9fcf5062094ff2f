// The rules that the pictures show.
import { isCounted, itemsOf, range, rules } from "data.js";
import { whole } from "wording.js";

const MOST_POINTS = 2000; // each is an element for the browser to draw

/** Rules are ranked by lift, or by confidence where the model gives none. */
export const STRENGTH = rules.values("lift").some((lift) => lift > 0) ? "lift" : "confidence";
export const strengths = rules.values(STRENGTH);
const [supports, confidences] = [rules.values("support"), rules.values("confidence")];

/** The rules from the strongest down, without those that do not occur or that the findings reject. */
export const strongest = range(rules.count)
  .filter((row) => Number.isFinite(strengths[row]) && !rules.isRejected(row) && (!isCounted || supports[row] > 0))
  .sort((one, other) => strengths[other] - strengths[one] || confidences[other] - confidences[one] || one - other);

/** A rule to explain the idea by. The greatest lift may rest on one transaction, so this has the greatest leverage. */
export function exampleRule() {
  const leverages = rules.values("leverage");
  let best;
  for (const row of strongest) {
    const isBetter = best === undefined || leverages[row] > leverages[best];
    if (isBetter && !Number.isNaN(confidences[row]) && itemsOf(rules.sides[0][row]).length) best = row;
  }
  return best;
}

/** As many of these rows as a chart can hold: the first ones, and an even sample of the rest. */
export function points(rows) {
  const first = MOST_POINTS / 4;
  if (rows.length <= MOST_POINTS) return { rows: [...rows], note: "" };
  const step = (rows.length - first) / (MOST_POINTS - first);
  const sample = Array.from({ length: MOST_POINTS - first }, (_, at) => rows[first + Math.floor(at * step)]);
  return { rows: [...rows.slice(0, first), ...sample], note: `The chart shows ${whole(MOST_POINTS)} of ${whole(rows.length)}.` };
}
