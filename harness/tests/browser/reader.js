// What a reader can do with a page, and see of it.

import { all, one } from "page/dom.js";

/** The codes without which a browser does not act on a key. @type {Record<string, number>} */
const KEY_CODES = { Tab: 9, Enter: 13, End: 35, Home: 36 };
const SHIFT = 8;

/**
 * Has chromium.rs call a DevTools method.
 * @param {string} method
 * @param {object} parameters
 */
async function ask(method, parameters) {
  const answered = new Promise((resolve) => addEventListener("answer", resolve, { once: true }));
  Reflect.get(globalThis, "askBrowser")(JSON.stringify([method, parameters]));
  await answered;
}

/** Until the page has been drawn again. */
export async function drawn() {
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
}

/** @param {string} key @param {boolean} [withShift] */
export async function press(key, withShift) {
  const event = { key, windowsVirtualKeyCode: KEY_CODES[key], modifiers: withShift ? SHIFT : 0 };
  const text = key === "Enter" ? "\r" : undefined;
  await ask("Input.dispatchKeyEvent", { type: "keyDown", text, ...event });
  await ask("Input.dispatchKeyEvent", { type: "keyUp", ...event });
}

/** In place of what the field holds. @param {string} selector @param {string} text */
export async function type(selector, text) {
  const field = /** @type {HTMLInputElement} */ (one(document, selector));
  field.focus();
  field.select();
  await ask("Input.insertText", { text });
  await drawn();
}

/** @param {number} width @param {"light" | "dark"} scheme */
export async function useWindow(width, scheme) {
  const size = { width, height: 800, deviceScaleFactor: 1, mobile: false };
  await ask("Emulation.setDeviceMetricsOverride", size);
  const features = [{ name: "prefers-color-scheme", value: scheme }];
  await ask("Emulation.setEmulatedMedia", { features });
  await drawn();
}

/** @param {string} what @param {() => unknown} holds */
export async function until(what, holds) {
  for (let tries = 0; !holds(); tries++) {
    if (tries > 1500) throw new Error(`waited in vain for ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

/** @type {(selector: string) => HTMLElement[]} */
export const visible = (selector) => all(document, selector).filter((it) => it.checkVisibility());
/** @type {(selector: string) => string[]} */
export const texts = (selector) => visible(selector).map((element) => element.textContent);
/** @type {(selector: string) => number} */
export const count = (selector) => visible(selector).length;

/** @param {string} selector */
export async function shown(selector) {
  await until(selector, () => count(selector));
  await drawn();
  return visible(selector)[0];
}

/** Follows a link to a case, by way of the report. @param {string} address */
export async function openCase(address) {
  location.hash = "";
  await shown("#report");
  location.hash = address;
  await shown(".plot");
}

/** Whether its middle is on the screen, with nothing over it. @param {Element} element */
export function isInView(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return document.elementsFromPoint(left + width / 2, top + height / 2).includes(element);
}

/** @param {unknown} actual @param {unknown} expected */
export function same(actual, expected) {
  const [got, wanted] = [actual, expected].map((value) => JSON.stringify(value));
  if (got !== wanted) throw new Error(`expected ${wanted}, got ${got}`);
}

/** @param {string} text @param {string} part */
export function has(text, part) {
  if (!text.includes(part)) throw new Error(`expected "${part}" in ${JSON.stringify(text)}`);
}
