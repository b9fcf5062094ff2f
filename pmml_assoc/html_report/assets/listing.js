// A table on the page, with its filters: to sort, to page through and to open.
import { range, rules } from "data.js";
import { detail } from "detail.js";
import { element, span } from "elements.js";
import { whole } from "wording.js";

const MORE = 100;
const MOST_AT_ONCE = 2000; // more rows than this take seconds to draw

/** The rows by their keys. Those without a key come last in either direction. */
export function sortedBy(rows, keys, direction) {
  const hasKey = (row) => !Number.isNaN(keys[row]);
  const sorted = rows.filter(hasKey).sort((one, other) => direction * (keys[one] - keys[other]) || one - other);
  return Uint32Array.from([...sorted, ...rows.filter((row) => !hasKey(row))]);
}

/**
 * Each of the `filters` has a `node` that fires "input" when it changes, `conditions(table)` and `clear()`.
 * A condition has a `test` of a row, and `words` that say what it asks.
 */
export class Listing {
  #filters;
  #pageSize;
  #limit;
  #table;
  #columns;
  #rows;
  #grid = element("table");
  #count = element("p", { className: "count", role: "status" });
  #more = element("p", { className: "more" });

  constructor(filters, pageSize = 20) {
    this.#filters = filters;
    this.#pageSize = pageSize;
    const controls = element("div", { className: "filters", oninput: () => this.#refresh() }, filters.map(({ node }) => node));
    this.nodes = [controls, this.#count, element("div", { className: "scrolls" }, this.#grid), this.#more];
  }

  /** Shows these rows, in this order until a heading is clicked. The filters stay as they are. */
  show(table, columns, rows = range(table.count)) {
    [this.#table, this.#columns, this.#rows] = [table, columns, rows];
    const headings = columns.map((column) => this.#heading(column));
    this.#grid.className = `listing ${table.noun}`;
    this.#grid.replaceChildren(element("thead", {}, element("tr", {}, headings)), element("tbody"));
    this.#refresh();
  }

  /** Sorts by a column, the highest first. */
  sortDown(title) {
    [...this.#grid.tHead.rows[0].cells].find((heading) => heading.textContent === title).click();
  }

  #clear() {
    this.#filters.forEach((filter) => filter.clear());
    this.#refresh();
  }

  #refresh() {
    this.#limit = this.#pageSize;
    this.#draw();
  }

  #heading(column) {
    const heading = element("th", { className: column.kind, scope: "col" }, element("button", {}, column.title));
    heading.onclick = () => {
      const down = heading.ariaSort ? heading.ariaSort === "ascending" : heading.classList.contains("number");
      for (const other of heading.parentNode.children) other.ariaSort = null;
      heading.ariaSort = down ? "descending" : "ascending";
      this.#rows = sortedBy(this.#rows, column.keys(), down ? -1 : 1);
      this.#draw();
    };
    return heading;
  }

  #draw() {
    const conditions = this.#filters.flatMap((filter) => filter.conditions(this.#table));
    const found = conditions.reduce((rows, { test }) => rows.filter(test), this.#rows);
    const shown = [...found.subarray(0, this.#limit)];
    this.#grid.tBodies[0].replaceChildren(...shown.map((row) => this.#line(row)));

    const clear = element("button", { onclick: () => this.#clear() }, "Clear the filters");
    this.#count.replaceChildren(this.#summary(shown.length, found.length, conditions), conditions.length ? clear : "");
    this.#more.replaceChildren(...this.#offers(found.length - shown.length));
  }

  /** What is said below the table, when so many rows are not showing. */
  #offers(rest) {
    if (!rest) return [];
    const offers = [`and ${whole(rest)} more`];
    if (rest > MORE) offers.push(element("button", { onclick: () => this.#showMore(MORE) }, `Show ${MORE} more`));
    if (rest <= MOST_AT_ONCE) offers.push(element("button", { onclick: () => this.#showMore(rest) }, "Show all"));
    return offers;
  }

  #showMore(count) {
    this.#limit += count;
    this.#draw();
  }

  #summary(shown, found, conditions) {
    const { noun, count, total } = this.#table;
    const asked = conditions.length ? ` ${conditions.map(({ words }) => words).join(", ")}` : "";
    const coverage = count < total ? ` This covers ${whole(count)} of the model's ${whole(total)} ${noun}.` : "";
    return span("text", `Showing ${whole(shown)} of ${whole(found)} ${noun}${asked}.${coverage}`);
  }

  #line(row) {
    const cells = this.#columns.map(({ title, kind, cell }) => {
      const node = element("td", { className: kind }, cell(row));
      node.dataset.title = title; // a phone shows it above the number
      return node;
    });
    const line = element("tr", {}, cells);
    if (this.#table === rules) Object.assign(line, { className: "opens", onclick: () => toggle(line, row) });
    return line;
  }
}

function toggle(line, row) {
  const opener = line.querySelector("button");
  const wasOpen = opener.ariaExpanded === "true";
  opener.ariaExpanded = String(!wasOpen);
  if (wasOpen) line.nextElementSibling.remove();
  else line.after(element("tr", { className: "detail" }, element("td", { colSpan: line.cells.length }, detail(row))));
}
