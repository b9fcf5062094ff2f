// The filters of a table, but for the item pickers. listing.js says what a filter has.
import { cached, itemNames, setsWith } from "data.js";
import { control, element, labelled, span } from "elements.js";
import { capital } from "wording.js";

const lowerCase = cached((texts) => texts.map((text) => text.toLowerCase()));

/** A test of whether a row has, on one of these sides, an item that passes `test`. */
export function hasItem(sides, test) {
  const found = setsWith(test);
  return (row) => sides.some((sets) => found[sets[row]]);
}

/** Each word must be part of an item's name, or the row's id. */
export function searchFilter() {
  const input = control("input", { type: "search", className: "search", placeholder: "Name or id", ariaLabel: "Search" });

  function conditions(table) {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    if (!words.length) return [];
    const [names, ids] = [lowerCase(itemNames), lowerCase(table.columns.id)];
    const tests = words.map((word) => {
      const hasWord = hasItem(table.sides, (_, item) => names[item].includes(word));
      return (row) => ids[row] === word || hasWord(row);
    });
    return [{ test: (row) => tests.every((test) => test(row)), words: `that match “${input.value.trim()}”` }];
  }

  return { node: labelled("Search", input), conditions, clear: () => (input.value = "") };
}

/** The least and the greatest value of a measure. `heading` may be a control that changes `filter.measure`. */
export function rangeFilter(measure, heading = capital(measure)) {
  const [least, most] = ["from", "to"].map((end) =>
    control("input", { type: "number", step: "any", placeholder: end, ariaLabel: `${capital(measure)} ${end}` }));

  function bound(table, input, words, isWithin) {
    const limit = input.valueAsNumber;
    if (Number.isNaN(limit)) return [];
    const values = table.values(filter.measure);
    const name = capital(filter.measure).toLowerCase();
    return [{ test: (row) => isWithin(values[row], limit), words: `with ${name} ${words} ${input.value}` }];
  }

  const filter = {
    measure,
    node: labelled(heading, span("ends", least, most)),
    conditions: (table) => [
      ...bound(table, least, "at least", (value, limit) => value >= limit),
      ...bound(table, most, "at most", (value, limit) => value <= limit),
    ],
    clear: () => (least.value = most.value = ""),
    changeTo(other) {
      filter.measure = other;
      filter.clear();
      for (const input of [least, most]) input.ariaLabel = `${capital(other)} ${input.placeholder}`;
    },
  };
  return filter;
}

/** A choice among `tests`, which are named by the words that complete "rules …". */
export function choiceFilter(noun, tests) {
  const options = Object.keys(tests).map((words) => element("option", { value: words }, `${capital(noun)} ${words}`));
  const select = control("select", { ariaLabel: "Show" }, element("option", { value: "" }, `All ${noun}`), options);
  return {
    node: labelled("Show", select),
    conditions: () => (select.value ? [{ test: tests[select.value], words: select.value }] : []),
    clear: () => (select.value = ""),
    choose(words) {
      select.value = words;
      select.dispatchEvent(new Event("input", { bubbles: true }));
    },
  };
}
