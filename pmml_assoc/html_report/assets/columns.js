// The columns of the tables. Each has a `title`, a `cell` to show for a row, and `keys` that give the numbers to sort by.
// Its `kind` is its class: "number" sorts the highest first, and "minor" is hidden on a phone.
import { isCounted, itemsOf, rules } from "data.js";
import { element, span } from "elements.js";
import { brief, capital, chips, listed, precise, telling, whole } from "wording.js";

const collator = new Intl.Collator("en", { numeric: true });

/** Each text's place in alphabetical order. */
function ranks(texts) {
  const rankOf = new Map([...new Set(texts)].sort(collator.compare).map((text, rank) => [text, rank]));
  return texts.map((text) => rankOf.get(text));
}

export function numberColumn(title, values, format, kind = "") {
  return { title, kind: `number ${kind}`, keys: () => values, cell: (row) => format(values[row]) };
}

/** The id, and the items of each side. A rule's id is the button that opens it. */
export function nameColumns(table) {
  const ids = table.columns.id;
  const idCell = (row) => (table === rules ? element("button", { ariaExpanded: "false" }, ids[row]) : ids[row]);
  const titles = table === rules ? ["If", "Then"] : ["Items"];
  const sideColumns = table.sides.map((sets, at) => ({
    title: titles[at],
    kind: "side",
    keys: () => ranks(Array.from(sets, listed)),
    cell: (row) => chips(sets[row]),
  }));
  return [{ title: "Id", kind: "id", keys: () => ranks(ids), cell: idCell }, ...sideColumns];
}

export function measureColumn(table, measure, kind) {
  const [values, stored] = [table.values(measure), table.stored(measure)];
  const cell = (row) => {
    if (table.isRejected(row)) return element("s", { title: "The findings reject this row's numbers" }, brief(values[row]));
    const isImplied = !isCounted && Number.isNaN(stored[row]);
    const claim = () => element("small", { className: "bad" }, telling(table, measure, row, brief, precise)(stored[row]));
    return [element(isImplied ? "i" : "span", {}, brief(values[row])), table.isWrong(measure, row) && claim()];
  };
  return { ...numberColumn(capital(measure), values, brief, kind), cell };
}

export function sizeColumn({ sides: [sets] }) {
  const size = (set) => itemsOf(set).length;
  return { title: "Size", kind: "number", keys: () => Array.from(sets, size), cell: (row) => whole(size(sets[row])) };
}

export function flagColumn(title, flags) {
  return { ...numberColumn(title, flags), cell: (row) => (flags[row] ? span("good", "yes") : span("quiet", "no")) };
}

/** None for a model that came from no file. */
export function lineColumns({ columns: { line } }) {
  return line ? [numberColumn("Line", line, String, "quiet")] : [];
}
