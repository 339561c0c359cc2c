// Every mark of the timeline and the map, and their legends. A mark's kind is its class, and its
// words are `mark_KIND`.

import { html, svg, words } from "page/dom.js";

/** @type {Record<string, string>} */
const SHAPES = {
  step: "M-4-4h8l-4 8z",
  packet_in: "M-1.5-5h3v4h3.5l-5 6-5-6h3.5z",
  packet_out: "M-1.5 5h3v-4h3.5l-5-6-5 6h3.5z",
  input: "M-4-4h8v8h-8z",
  repeat: "M-1-3h2v6h-2z",
  hit: "M0-7l1.8 4 4.2-.9-2.3 3.9 2.3 3.9-4.2-.9-1.8 4-1.8-4-4.2.9 2.3-3.9-2.3-3.9 4.2.9z",
  event: "M0-5l5 5-5 5-5-5z",
  sound: "M-4-2h3l4-3v10l-4-3h-3z",
  fly: "M-7-1h8v-3l6 4-6 4v-3h-8z",
  impact: "M-5-3l2-2 3 3 3-3 2 2-3 3 3 3-2 2-3-3-3 3-2-2 3-3z",
  rewind: "M0-5v10l-6-5zM6-5v10l-6-5z",
  correction: "M2-8l-7 9h4l-1 7 7-9h-4z",
  other: "M-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0",
  cause: "M0-7l7 12h-14z",
  destination: "M-1 1v-13l9 3.5-7 3v6.5z",
  facing: "M0 11l-4-11 4 2 4-2z",
};

/**
 * How a mark that is no shape and no plain band looks in a legend.
 * @type {Record<string, string>}
 */
const SAMPLES = {
  ramp: "M-9 4h18v-8z",
  consequence: "M-9 0h18",
  cursor: "M-2-8h4v16h-4z",
  golden_path: "M-9 0h18",
  subject_path: "M-9 0h18",
  flight: "M-9 0h18",
  body: "M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0",
};
const BAND_SAMPLE = "M-9-5h18v10h-18z";

/** @type {(kind: string, x: number, y: number, degrees?: number) => SVGElement} */
export const shape = (kind, x, y, degrees = 0) =>
  svg("path", {
    class: `${kind} shape`,
    d: SHAPES[kind],
    transform: `translate(${x} ${y}) rotate(${degrees})`,
  });

/** @type {(kind: string, x: number, y: number, width: number, height: number) => SVGElement} */
export const box = (kind, x, y, width, height) =>
  svg("rect", { class: kind, x, y, width, height, rx: 2 });

/** @type {(kind: string, d: string) => SVGElement} */
export const path = (kind, d) => svg("path", { class: kind, d });

/** @type {(kind: string, label?: string) => HTMLElement} */
export function legendEntry(kind, label = words[`mark_${kind}`]) {
  const lift = { destination: 5, facing: -5 }[kind] ?? 0;
  const sample = kind in SHAPES ? shape(kind, 0, lift) : path(kind, SAMPLES[kind] ?? BAND_SAMPLE);
  const picture = svg("svg", { viewBox: "-10 -8 20 16", "aria-hidden": "true" }, [sample]);
  return html("li", { "data-mark": kind }, [picture, label]);
}
