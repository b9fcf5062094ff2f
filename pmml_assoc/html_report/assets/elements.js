// Building the page. Children are appended as nodes or as text, and never parsed as HTML.

export const byId = (id) => document.getElementById(id);

function filled(node, children) {
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

export function element(tag, properties, ...children) {
  return filled(Object.assign(document.createElement(tag), properties), children);
}

export function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return filled(node, children);
}

export const span = (className, ...children) => element("span", { className }, children);

/** A control that the browser does not fill in again after Back, when the page starts afresh. */
export const control = (tag, properties, ...children) => element(tag, { autocomplete: "off", ...properties }, children);

export const labelled = (title, ...children) => element("div", { className: "field" }, span("title", title), children);
