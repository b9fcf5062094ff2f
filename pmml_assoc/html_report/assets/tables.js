// Tables to sort and search, and the detail that a rule opens to.
"use strict";

const MEASURES = Object.keys(MEANINGS);
const collator = new Intl.Collator("en", { numeric: true });

/**
 * A column has a `title`, a `key` to sort by and a `cell` to show. The class "number" sorts it highest first, and
 * "minor" hides it on a phone. `rows` keep their order until a heading is clicked.
 */
function table(rows, columns, { noun, first = 20 }) {
  let [limit, sorted] = [first, rows];
  const search = element("input", { type: "search", className: "search", placeholder: "Search by item or id" });
  search.ariaLabel = `Search ${noun}`;
  const [body, count] = [element("tbody"), element("p", { className: "count" })];

  const headings = columns.map((column) => {
    const heading = element("th", { className: column.kind ?? "", scope: "col" }, element("button", {}, column.title));
    heading.onclick = () => {
      const down = heading.ariaSort ? heading.ariaSort === "ascending" : heading.classList.contains("number");
      headings.forEach((other) => (other.ariaSort = null));
      heading.ariaSort = down ? "descending" : "ascending";
      sorted = sortedBy(rows, column.key, down ? -1 : 1);
      draw();
    };
    return heading;
  });

  function draw() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = (row) => (word) => row.id.toLowerCase() === word || titleOf(row).toLowerCase().includes(word);
    const found = sorted.filter((row) => words.every(matches(row)));
    body.replaceChildren(...found.slice(0, limit).map((row) => tableRow(row, columns)));
    const matching = words.length ? ` that match “${search.value.trim()}”` : "";
    count.replaceChildren(`Showing ${whole(body.rows.length)} of ${whole(found.length)} ${noun}${matching}.`);
    const more = (label, upTo) => element("button", { onclick: () => ((limit = upTo), draw()) }, label);
    if (found.length > limit) count.append(more("Show more", limit + 100), more("Show all", Infinity));
  }

  search.oninput = draw;
  draw();
  const head = element("thead", {}, element("tr", {}, headings));
  return [search, element("div", { className: "scrolls" }, element("table", { className: noun }, head, body)), count];
}

/** Rows without a value come last in either direction. */
function sortedBy(rows, key, direction) {
  const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
  return rows
    .map((row) => [key(row), row])
    .sort(([a], [b]) => (a == null || b == null ? (a == null) - (b == null) : direction * compare(a, b)))
    .map(([, row]) => row);
}

function tableRow(row, columns) {
  const line = element("tr", {}, columns.map(({ kind, cell }) => element("td", { className: kind ?? "" }, cell(row))));
  const opener = line.querySelector("button");
  if (opener) {
    line.className = "opens";
    line.onclick = () => {
      const wasOpen = opener.ariaExpanded === "true";
      opener.ariaExpanded = String(!wasOpen);
      if (wasOpen) line.nextElementSibling.remove();
      else line.after(element("tr", { className: "detail" }, element("td", { colSpan: columns.length }, detail(row))));
    };
  }
  return line;
}

function detail(rule) {
  const sentences = MEASURES.map((measure) => [
    element("dt", {}, capital(measure)),
    element("dd", {}, meaning(rule, measure), rule.wrong.includes(measure) && [" ", claim(rule, measure)]),
  ]);
  return element("div", { className: "beside" }, twoByTwo(rule), element("dl", {}, sentences));
}

const claim = (row, measure) =>
  element("span", { className: "bad" }, `The model says ${telling(row, measure, precise)(row.stored[measure])}.`);

function twoByTwo({ counts }) {
  if (!counts) return element("p", { className: "quiet" }, "No counts follow from the model's numbers. They need the data.");
  const [both, antecedent, consequent] = counts;
  const line = (title, withIt, all) =>
    element("tr", {}, element("th", { scope: "row" }, title),
      [withIt, all - withIt, all].map((count) => element("td", { className: "number" }, whole(count))));
  const headings = ["With “then”", "Without", "All"].map((title) => element("th", { className: "number" }, title));
  return element("table", {},
    element("caption", {}, data.recounted ? "Transactions, counted in the data." : "Transactions, as the stored numbers imply."),
    element("thead", {}, element("tr", {}, element("th"), headings)),
    element("tbody", {}, line("With “if”", both, antecedent), line("Without", consequent - both, data.n - antecedent), line("All", consequent, data.n)));
}

const itemsColumn = (title, side) => ({ title, kind: "side", key: (row) => listed(row[side]), cell: (row) => chips(row[side]) });
const numberColumn = (title, key, format, kind = "") => ({ title, key, cell: (row) => format(key(row)), kind: `number ${kind}` });

function measureColumn(measure) {
  const stored = (row) => telling(row, measure, brief, precise)(row.stored[measure]);
  const cell = (row) => [
    element(data.recounted || row.stored[measure] != null ? "span" : "i", {}, brief(row.value[measure])),
    row.wrong.includes(measure) && element("small", { className: "bad" }, stored(row)),
  ];
  const minor = ["leverage", "affinity"].includes(measure) ? "minor" : "";
  return { ...numberColumn(capital(measure), (row) => row.value[measure], brief, minor), cell };
}

const RULE = [
  { title: "Id", key: (rule) => rule.id, cell: (rule) => element("button", { ariaExpanded: "false" }, rule.id) },
  itemsColumn("If", "antecedent"),
  itemsColumn("Then", "consequent"),
];
const ITEMSET = [{ title: "Id", key: (itemset) => itemset.id, cell: (itemset) => itemset.id }, itemsColumn("Items", "items")];
const HOLDS = {
  title: "Holds",
  kind: "flag",
  key: (row) => Number(row.holds),
  cell: (row) => (row.holds ? "yes" : element("span", { className: "bad" }, "no")),
};

onComparison(({ title, measure, rows }) => {
  const gap = (row) => (row.value[measure] == null ? null : row.value[measure] - row.stored[measure]);
  const size = (row) => (row.wrong.includes(measure) ? Math.abs(gap(row) ?? Number.MAX_VALUE) : 0);
  const marked = (row, text) => element("span", { className: size(row) ? "bad" : "" }, text);
  const spelt = (row, side) => telling(row, measure, precise)(row[side][measure]);
  const columns = [
    ...(measure === title ? RULE : ITEMSET),
    { ...numberColumn("Stored", (row) => row.stored[measure]), cell: (row) => marked(row, spelt(row, "stored")) },
    { ...numberColumn("Recomputed", (row) => row.value[measure]), cell: (row) => spelt(row, "value") },
    { ...numberColumn("Difference", size, brief, "minor"), cell: (row) => marked(row, size(row) ? brief(gap(row)) : "agrees") },
    ...("holds" in rows[0] ? [HOLDS] : []),
  ];
  byId("gaps").replaceChildren(
    element("h3", {}, capital(title), rows.some(size) ? ", the largest disagreements first" : ": nothing disagrees"),
    ...table(sortedBy(rows, size, -1), columns, { noun: measure === title ? "rules" : "itemsets", first: 10 }),
  );
});

byId("rules")?.append(...table(data.rules, [...RULE, ...MEASURES.map(measureColumn)], { noun: "rules" }));

const itemsetColumns = [
  ...ITEMSET,
  numberColumn("Size", (itemset) => itemset.items.length, whole),
  ...(data.recounted ? [numberColumn("Transactions", (itemset) => itemset.count, whole)] : []),
  measureColumn("support"),
];
byId("itemsets").append(...table(data.itemsets, itemsetColumns, { noun: "itemsets" }));
