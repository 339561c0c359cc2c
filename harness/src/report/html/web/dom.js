// Making and finding elements. Data only ever becomes text nodes and attribute values.

/** @typedef {Record<string, string | number>} Attributes */

/** @type {Record<string, string>} */
export const words = JSON.parse(document.body.dataset.words ?? "{}");

/** @type {(key: string, values: Record<string, string | number>) => string} */
export const say = (key, values) =>
  words[key].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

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

/**
 * The greatest of 1, 2 and 5 times a power of ten that is no more than the number.
 * @param {number} most
 */
export function roundBelow(most) {
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([5, 2].find((factor) => factor * power <= most) ?? 1);
}

/**
 * Scrolls a box, and never the page, as little as brings one of its parts into view.
 * @param {HTMLElement} box
 * @param {Element} part
 */
export function reveal(box, part) {
  const [outer, inner] = [box, part].map((element) => element.getBoundingClientRect());
  box.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom));
}
