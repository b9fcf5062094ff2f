// What a rule opens to: its counts, and its measures in words.
import { isCounted, n, rules, source } from "data.js";
import { element, span } from "elements.js";
import { FURTHER_MEASURES, MEASURES } from "formulas.js";
import { meaning, SCALES } from "meanings.js";
import { brief, capital, precise, telling, whole } from "wording.js";

const HEADINGS = {
  model: "What the model claims, unchecked",
  recount: "What the data says",
  "held-out": "What the held-out data says",
};

export function detail(row) {
  const line = rules.columns.line?.[row];
  const place = line > 0 && span("quiet place", `line ${line} of the model's file`);
  if (rules.isRejected(row)) return rejection(row, place);
  const sentences = MEASURES.map((measure) => [capital(measure), [meaning(measure, row), claim(measure, row)]]);
  return [
    element("h4", {}, HEADINGS[source], place),
    element("div", { className: "beside" }, twoByTwo(row), definitions("sentences", sentences)),
    furtherMeasures(row),
  ];
}

function definitions(className, pairs) {
  const entries = pairs.map(([term, text]) => element("div", {}, element("dt", {}, term), element("dd", {}, text)));
  return element("dl", { className }, entries);
}

function rejection(row, place) {
  const stored = MEASURES.filter((measure) => !Number.isNaN(rules.stored(measure)[row]));
  const claims = stored.map((measure) => `${measure} ${precise(rules.stored(measure)[row])}`).join(", ");
  return [
    element("h4", {}, span("bad", "The findings reject these numbers"), place),
    element("p", {}, `The model stores ${claims}. With its other numbers, no data could give that, so nothing is worked out from them. `,
      element("a", { href: "#findings" }, "See the findings.")),
  ];
}

/** The stored number, where it is not the one that the sentence gives. */
function claim(measure, row) {
  const stored = rules.stored(measure)[row];
  if (source === "held-out") return !Number.isNaN(stored) && span("quiet", ` The model says ${brief(stored)}.`);
  return rules.isWrong(measure, row) && span("bad", ` The model says ${telling(rules, measure, row, precise)(stored)}.`);
}

function furtherMeasures(row) {
  const known = FURTHER_MEASURES.filter((measure) => !Number.isNaN(rules.values(measure)[row]));
  const pairs = known.map((measure) => {
    const value = rules.values(measure)[row];
    return [capital(measure), [span("value", value === Infinity ? "infinite" : brief(value)), element("small", {}, SCALES[measure])]];
  });
  return known.length > 0 && definitions("further", pairs);
}

function twoByTwo(row) {
  const [both, left, right] = ["both", "antecedent", "consequent"].map((name) => Math.round(rules.columns[name][row]));
  const addsUp = n > 0 && both <= Math.min(left, right) && left + right - both <= n;
  if (!addsUp) return element("p", { className: "quiet" }, "No counts follow from the model's numbers. They need the data.");

  const line = (title, withThen, all) => {
    const cells = [withThen, all - withThen, all].map((count) => element("td", { className: "number" }, whole(count)));
    return element("tr", {}, element("th", { scope: "row" }, title), cells);
  };
  const headings = ["With “then”", "Without", "All"].map((title) => element("th", { className: "number" }, title));
  return element("table", {},
    element("caption", {}, isCounted ? "Transactions, counted in the data." : "Transactions, as the stored numbers imply."),
    element("thead", {}, element("tr", {}, element("th"), headings)),
    element("tbody", {}, line("With “if”", both, left), line("Without", right - both, n - left), line("All", right, n)));
}
