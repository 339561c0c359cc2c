// Making and finding elements. Data only ever becomes text nodes and attribute values.

/** @typedef {Record<string, string | number>} Attributes */

/** @type {Record<string, string>} */
export const words = JSON.parse(document.body.dataset.words ?? "{}");

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) element.append(child);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, children?: (Node | string)[]) => HTMLElement} */
export const html = (tag, attributes = {}, children = []) =>
  filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, children?: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes = {}, children = []) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(root: ParentNode, selector: string) => HTMLElement[]} */
export const all = (root, selector) =>
  /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @type {(root: ParentNode, selector: string) => HTMLElement} */
export const one = (root, selector) => /** @type {HTMLElement} */ (root.querySelector(selector));

/** @type {(place: Record<string, string>) => string} */
export const link = (place) => `#${new URLSearchParams(place)}`.replaceAll("%2F", "/");
