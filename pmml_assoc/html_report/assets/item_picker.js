// A filter for exact items: type to get suggestions, and choose any number of them.
import { itemNames, itemsOf } from "data.js";
import { control, element, labelled, span } from "elements.js";
import { hasItem } from "filters.js";
import { whole } from "wording.js";

const SUGGESTIONS = 8;

/** For each item, how often it stands on one of these sides. */
function itemCounts(sides) {
  const uses = new Map();
  for (const sets of sides) sets.forEach((set) => uses.set(set, (uses.get(set) ?? 0) + 1));
  const counts = new Uint32Array(itemNames.length);
  uses.forEach((count, set) => itemsOf(set).forEach((item) => (counts[item] += count)));
  return counts;
}

/** A row must have every chosen item on one of the `sides`. `where` says so in words. */
export class ItemPicker {
  chosen = new Set();
  #sides;
  #where;
  #counts;
  #suggested = [];
  #active = 0;
  #chips = span("chosen");
  #list = element("ul", { className: "suggestions", role: "listbox", hidden: true });
  #input = control("input", { role: "combobox", ariaExpanded: "false", placeholder: "Choose an item", spellcheck: false });

  constructor(title, sides, where = "") {
    [this.#sides, this.#where] = [sides, where];
    Object.assign(this.#input, {
      ariaLabel: title,
      onfocus: () => this.#suggest(),
      onclick: () => this.#suggest(),
      onblur: () => this.#close(),
      onkeydown: (event) => this.#press(event),
      oninput: (event) => {
        event.stopPropagation(); // typing changes no filter until an item is chosen
        this.#suggest();
      },
    });
    this.#list.onmousedown = (event) => event.preventDefault(); // or the input loses its focus before the click
    this.node = labelled(title, element("div", { className: "picker" }, this.#input, this.#list), this.#chips);
  }

  conditions() {
    return [...this.chosen].map((item) => ({
      test: hasItem(this.#sides, (_, other) => other === item),
      words: `with “${itemNames[item]}”${this.#where}`,
    }));
  }

  clear() {
    this.choose([]);
  }

  /** These items take the place of those chosen so far. */
  choose(items) {
    this.chosen = new Set(items);
    this.#input.value = "";
    this.#close();
    this.#chips.replaceChildren(...items.map((item) => this.#chip(item)));
    this.node.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #chip(item) {
    const onclick = () => this.choose([...this.chosen].filter((other) => other !== item));
    return element("button", { ariaLabel: `Remove ${itemNames[item]}`, onclick }, span("text", itemNames[item]));
  }

  /** The very name that was typed comes first, and then the items of the most rows. */
  #suggest() {
    const counts = (this.#counts ??= itemCounts(this.#sides));
    const typed = this.#input.value.trim().toLowerCase();
    const isExact = (item) => itemNames[item].toLowerCase() === typed;
    this.#suggested = [...itemNames.keys()]
      .filter((item) => !this.chosen.has(item) && itemNames[item].toLowerCase().includes(typed))
      .filter((item) => counts[item] > 0 || isExact(item))
      .sort((one, other) => isExact(other) - isExact(one) || counts[other] - counts[one])
      .slice(0, SUGGESTIONS);
    this.#active = 0;
    this.#open();
  }

  #open() {
    const options = this.#suggested.map((item, at) =>
      element("li", { role: "option", ariaSelected: String(at === this.#active), onclick: () => this.choose([...this.chosen, item]) },
        span("text", itemNames[item]), span("quiet", whole(this.#counts[item]))));
    this.#list.replaceChildren(...(options.length ? options : [element("li", { className: "quiet" }, "No such item here")]));
    this.#list.hidden = false;
    this.#input.ariaExpanded = "true";
    this.#input.ariaActiveDescendantElement = options[this.#active] ?? null;
  }

  #close() {
    this.#list.hidden = true;
    this.#input.ariaExpanded = "false";
  }

  #press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") this.#close();
    else if (this.#list.hidden && step) this.#suggest();
    else if (this.#list.hidden) return;
    else if (event.key === "Enter") this.#list.children[this.#active].click();
    else if (step) {
      event.preventDefault();
      this.#active = Math.max(0, Math.min(this.#active + step, this.#suggested.length - 1));
      this.#open();
    }
  }
}
