// Drawing one actor: its steps, then a track for each side. Tick N covers x(N) to x(N + 1).

import { barAt, trackOf, valueAt } from "page/data.js";
import { html, svg, words } from "page/dom.js";

/** @import { Fields, Lane, Scale, Side, Track } from "./types.d.ts" */
/** @typedef {{ kind: string, tick: number, label: string }} Mark */

const HEAD = 30;
const BAR = 24;
const ROW = 14;
const GAP = 12;
const CHARACTER = 6.1;

/** The rows under a bar, and the kinds of band and mark in each. Any other kind lies on the bar. */
const ROWS = Object.entries({
  combo: ["buffer", "combo"],
  hits: ["sweep", "splash", "hit"],
  queue: ["queue"],
  events: ["event"],
  sounds: ["sound"],
  other: ["other"],
});

/** @type {Record<string, string>} */
const SHAPES = {
  step: "M-4-4h8l-4 8z",
  hit: "M0-7l1.8 4 4.2-.9-2.3 3.9 2.3 3.9-4.2-.9-1.8 4-1.8-4-4.2.9 2.3-3.9-2.3-3.9 4.2.9z",
  event: "M0-5l5 5-5 5-5-5z",
  sound: "M-4-2h3l4-3v10l-4-3h-3z",
  rewind: "M0-5v10l-6-5zM6-5v10l-6-5z",
  correction: "M2-8l-7 9h4l-1 7 7-9h-4z",
  other: "M-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0",
};

/** @type {(record: Fields) => string} */
const kindOf = ({ type }) =>
  type !== "step" && Object.hasOwn(SHAPES, String(type)) ? String(type) : "other";

/** @param {Fields} record */
function labelOf({ type, kind, victim, file, what }) {
  if (type === "sound") return String(file).replace(/.*\//, "");
  if (type === "rewind" || type === "correction") return "";
  return String(
    (type === "event" && kind) || (type === "hit" && victim) || (type === "notify" && what) || type,
  );
}

/** A `play` is the bar itself. @param {Track} track */
const marked = (track) => track.records.filter(([, record]) => record.type !== "play");

/**
 * The rows that either side uses, so that the two line up.
 * @param {Lane} lane
 * @param {Side[]} sides
 */
export function rowsOf(lane, sides) {
  const tracks = sides.map((side) => trackOf(lane, side));
  const bands = tracks.flatMap((track) => track.bands.map((band) => band.kind));
  const used = new Set(bands.concat(tracks.flatMap(marked).map(([, record]) => kindOf(record))));
  return ROWS.filter(([, kinds]) => kinds.some((kind) => used.has(kind)));
}

/** @type {(rows: typeof ROWS, sides: Side[]) => number} */
export const heightOf = (rows, sides) => HEAD + sides.length * (BAR + 2 + rows.length * ROW + GAP);

/**
 * As much of a text as fits.
 * @type {(text: string, x: number, y: number, room: number, kind?: string) => SVGElement[]}
 */
function caption(text, x, y, room, kind = "") {
  const fits = Math.floor(room / (kind === "motion" ? CHARACTER * 1.1 : CHARACTER));
  if (text === "" || fits < Math.min(5, text.length)) return [];
  return [
    svg("text", { x, y, class: kind }, [text.length > fits ? `${text.slice(0, fits - 1)}…` : text]),
  ];
}

/**
 * The stretches in view, in pixels, without those that would cover no new pixel.
 * @template T
 * @param {T[]} items in order
 * @param {(item: T) => [number, number | null | undefined]} ticksOf
 * @param {Scale} scale
 */
function inView(items, ticksOf, { from, to, x }) {
  const seen = [];
  let reached = -Infinity;
  for (const item of items) {
    const [first, last] = ticksOf(item);
    const [left, right] = [x(Math.max(first, from)), x(Math.min(last ?? to, to))];
    if (right <= left || right < reached + 1) continue;
    reached = right;
    seen.push({ item, left, width: Math.max(right - left, 1) });
  }
  return seen;
}

/** @type {(kind: string, x: number, y: number, width: number, height: number) => SVGElement} */
const box = (kind, x, y, width, height) =>
  svg("rect", { class: kind, x, y, width, height, rx: Math.min(3, height / 4) });

/** @type {(kind: string, x: number, y: number) => SVGElement} */
const shape = (kind, x, y) =>
  svg("path", { class: `mark ${kind}`, d: SHAPES[kind], transform: `translate(${x} ${y})` });

/** @type {(marks: Mark[], y: number, scale: Scale) => SVGElement[]} */
function drawMarks(marks, y, scale) {
  const seen = inView(marks, ({ tick }) => [tick, tick + 1], scale);
  return seen.flatMap(({ item, left, width }, index) => {
    const [x, next] = [left + width / 2, seen[index + 1]];
    const room = (next ? next.left + next.width / 2 - 6 : scale.width) - x - 8;
    return [shape(item.kind, x, y), ...caption(item.label, x + 8, y, room)];
  });
}

/** The normalised time, rising from the bar's foot to its top, and again for each lap of a loop. */
function ramp(
  /** @type {Track} */ track,
  /** @type {number} */ y,
  /** @type {Scale} */ { from, to, width, x },
) {
  const stride = Math.max(1, Math.floor((to - from) / width));
  let path = "";
  for (let tick = from; tick < to; tick += stride) {
    const bar = barAt(track, tick);
    const share = Number(valueAt(track.normalised, tick));
    if (!(bar && share > 0)) continue;
    const height = BAR * (bar.once ? Math.min(share, 1) : share % 1);
    path += `M${x(tick)} ${y + BAR}v${-height}H${x(tick + stride)}v${height}z`;
  }
  return svg("path", { class: "ramp", d: path });
}

/** @type {(track: Track, rows: typeof ROWS, y: number, scale: Scale) => SVGElement[]} */
function drawTrack(track, rows, y, scale) {
  const marks = marked(track).map(([tick, record]) => ({
    tick,
    kind: kindOf(record),
    label: labelOf(record),
  }));
  /** @type {(kind: string, top: number, height: number) => SVGElement[]} */
  const bands = (kind, top, height) =>
    inView(
      track.bands.filter((band) => band.kind === kind),
      ({ from, to }) => [from, to],
      scale,
    ).flatMap(({ item, left, width }) => [
      box(kind, left, top, width, height),
      ...caption(item.label, left + 4, top + height / 2, width - 6),
    ]);
  const bars = inView(track.bars, ({ entry, exit }) => [entry, exit], scale);
  const under = rows.flatMap(([, kinds], index) => {
    const top = y + BAR + 2 + index * ROW;
    const own = marks.filter(({ kind }) => kinds.includes(kind));
    return [
      ...kinds.flatMap((kind) => bands(kind, top + 1, ROW - 2)),
      ...drawMarks(own, top + ROW / 2, scale),
    ];
  });
  return [
    ...bars.map(({ item, left, width }) =>
      box(`bar ${item.once ? "once" : "loop"}`, left, y, Math.max(width - 1, 1), BAR),
    ),
    ramp(track, y, scale),
    ...bands("hit_stop", y + BAR - 6, 6),
    ...bars.flatMap(({ item, left, width }) =>
      caption(item.motion.replace(/.*\//, ""), left + 5, y + 11, width - 8, "motion"),
    ),
    ...["rewind", "correction"].flatMap((on) =>
      drawMarks(
        marks.filter(({ kind }) => kind === on),
        y + BAR / 2,
        scale,
      ),
    ),
    ...under,
  ];
}

/**
 * A mark for each step, and a notch for each repeat.
 * @type {(lane: Lane, scale: Scale) => SVGElement[]}
 */
function drawSteps(lane, scale) {
  const repeats = [];
  for (const { tick: first, until = first, every = 1 } of lane.steps) {
    for (let tick = first + every; tick <= Math.min(until, scale.to); tick += every)
      repeats.push(tick);
  }
  const notches = inView(
    repeats.sort((a, b) => a - b),
    (tick) => [tick, tick + 1],
    scale,
  );
  const firsts = lane.steps.map(({ tick, do: label }) => ({ kind: "step", tick, label }));
  return [
    svg("path", {
      class: "repeats",
      d: notches.map(({ left, width }) => `M${left + width / 2} ${HEAD - 5}v4`).join(""),
    }),
    ...drawMarks(
      firsts.sort((a, b) => a.tick - b.tick),
      HEAD - 12,
      scale,
    ),
  ];
}

/** @type {(lane: Lane, y: number, scale: Scale) => SVGElement[]} */
function drawDiffering(lane, y, scale) {
  /** @type {[number, number | undefined][]} */
  const stretches = [];
  for (const edges of Object.values(lane.differing)) {
    for (let index = 0; index < edges.length; index += 2)
      stretches.push([edges[index], edges[index + 1]]);
  }
  const seen = inView(
    stretches.sort((a, b) => a[0] - b[0]),
    (stretch) => stretch,
    scale,
  );
  return seen.map(({ left, width }) => box("differs", left, y, width, 3));
}

/**
 * The gutter and the plot.
 * @type {(lane: Lane, rows: typeof ROWS, sides: Side[], scale: Scale) => Element[]}
 */
export function drawLane(lane, rows, sides, scale) {
  const tops = sides.map((_, index) => heightOf(rows, sides.slice(0, index)));
  const labels = sides.flatMap((side, index) => [
    svg("text", { class: "side", x: "100%", y: tops[index] + BAR / 2 }, [side.label]),
    ...rows.map(([name], row) =>
      svg("text", { x: "100%", y: tops[index] + BAR + 2 + (row + 0.5) * ROW }, [
        words[`row_${name}`],
      ]),
    ),
  ]);
  const tracks = sides.map((side, index) =>
    svg("g", { class: side.key }, drawTrack(trackOf(lane, side), rows, tops[index], scale)),
  );
  const differing = sides.length > 1 ? drawDiffering(lane, tops[1] - 6, scale) : [];
  return [
    html("b", { class: "name" }, [
      lane.actor === "" ? words.session : (lane.actor ?? words.resources),
    ]),
    svg("svg", { class: "gutter" }, labels),
    svg("svg", { class: "plot" }, [...drawSteps(lane, scale), ...tracks, ...differing]),
  ];
}

/** @param {boolean} hasPeers */
export function legend(hasPeers) {
  const bands = ["once", "loop", "hit_stop", "buffer", "combo", "sweep", "splash", "queue"];
  const marks = Object.keys(SHAPES).filter((kind) => hasPeers || kind !== "correction");
  /** @type {(kind: string, parts: SVGElement[]) => HTMLElement} */
  const entry = (kind, parts) => html("li", {}, [svg("svg", {}, parts), words[kind]]);
  const entries = bands.map((kind) => entry(kind, [box(kind, 0, 2, 18, 12)]));
  entries.splice(
    2,
    0,
    entry("normalised", [
      box("once", 0, 2, 18, 12),
      svg("path", { class: "ramp", d: "M0 14h18V2z" }),
    ]),
  );
  return [
    ...entries,
    ...marks.map((kind) => entry(kind, [shape(kind, 11, 8)])),
    entry("differs", [box("differs", 0, 7, 18, 3)]),
  ];
}
