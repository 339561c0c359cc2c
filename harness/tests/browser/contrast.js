// The contrast of WCAG 2, level AA, between what is drawn and what it lies on.

import { all } from "page/dom.js";

const FOR_TEXT = 4.5;
const FOR_MARKS = 3;

/** Nothing for `none` and for what is transparent. @param {string} colour */
function channelsOf(colour) {
  const [red, green, blue, alpha = 1] = colour.match(/[\d.]+/g)?.map(Number) ?? [0, 0, 0, 0];
  return alpha === 1 ? [red, green, blue] : undefined;
}

/** @param {number[]} channels */
function luminance(channels) {
  const [red, green, blue] = channels.map((channel) => {
    const share = channel / 255;
    return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** @type {(colour: string, background: number[]) => number} */
function ratio(colour, background) {
  const [low, high] = [channelsOf(colour) ?? background, background]
    .map(luminance)
    .sort((a, b) => a - b);
  return (high + 0.05) / (low + 0.05);
}

/** @type {(element: Element | null) => number[]} */
function backgroundOf(element) {
  if (!element) throw new Error("the page has no background");
  return (
    channelsOf(getComputedStyle(element).backgroundColor) ?? backgroundOf(element.parentElement)
  );
}

/** A caption may lie on any band of its row. @param {Element} text */
function backgroundsOf(text) {
  const bands =
    text instanceof SVGElement && text.parentElement
      ? all(text.parentElement, "rect:not(.cause)")
      : [];
  const own = text.getBoundingClientRect();
  const under = bands.filter((band) => {
    const { left, right } = band.getBoundingClientRect();
    return left < own.right - 1 && own.left + 1 < right;
  });
  const fills = under.map((band) => channelsOf(getComputedStyle(band).fill));
  return [backgroundOf(text), ...fills.filter((fill) => fill !== undefined)];
}

/** The texts and the marks of a legend that are too faint. */
export function tooFaint() {
  const faint = new Set();
  for (const element of all(document, "main *").filter((it) => it.checkVisibility())) {
    const { color, fill, stroke } = getComputedStyle(element);
    const own = [...element.childNodes].filter((node) => node instanceof Text);
    const text = own
      .map((node) => node.data)
      .join("")
      .trim();
    const ink = element instanceof SVGElement ? fill : color;
    if (text && backgroundsOf(element).some((it) => ratio(ink, it) < FOR_TEXT)) faint.add(text);
    if (element.matches(".legend path, .map path, .map circle")) {
      const best = Math.max(...[fill, stroke].map((it) => ratio(it, backgroundOf(element))));
      if (best < FOR_MARKS) faint.add(element.classList[0]);
    }
  }
  return [...faint];
}
