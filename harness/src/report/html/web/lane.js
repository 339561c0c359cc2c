// Drawing one actor's rows. Tick N covers x(N) to x(N + 1).

import { barAt, trackOf, valueAt } from "page/data.js";
import { html, svg, words } from "page/dom.js";
import { box, path, shape } from "page/marks.js";
import { kindOfRecord, kindOfStep } from "page/rows.js";

/** @import { Fields, Lane, Row, Scale, Timeline, Track } from "./types.d.ts" */
/** @typedef {{ kind: string, tick: number, label: string }} Mark */

/** In pixels, of a caption. */
const CHARACTER_WIDTH = 6.7;
const RAMP_HEIGHT = 9;

/** @param {Fields} record */
function labelOf({ type, kind, victim, target, file, what, packet, func, on }) {
  const labels = new Map([
    ["sound", [String(file).replace(/.*\//, "")]],
    ["send", [packet, func ?? victim ?? target]],
    ["event", [kind]],
    ["hit", [victim]],
    ["notify", [what]],
    ["impact", [victim ?? on]],
    ["rewind", []],
    ["correction", []],
  ]);
  return (labels.get(String(type)) ?? [type]).join(" ").trim();
}

/**
 * As much of a text as fits.
 * @type {(text: string, x: number, y: number, room: number) => SVGElement[]}
 */
function caption(text, x, y, room) {
  const fits = Math.floor(room / CHARACTER_WIDTH);
  if (text === "" || fits < Math.min(5, text.length)) return [];
  return [svg("text", { x, y }, [text.length > fits ? `${text.slice(0, fits - 1)}…` : text])];
}

/**
 * The stretches in view, in pixels, without those that would cover no new pixel.
 * @template T
 * @param {T[]} items in order
 * @param {(item: T) => [number, number | null]} ticksOf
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

/** @type {(marks: Mark[], row: Row, scale: Scale) => SVGElement[]} */
function drawMarks(marks, row, scale) {
  const y = row.top + row.height / 2;
  const seen = inView(marks, ({ tick }) => [tick, tick + 1], scale);
  return seen.flatMap(({ item, left, width }, index) => {
    const [x, next] = [left + width / 2, seen[index + 1]];
    const room = (next ? next.left + next.width / 2 - 6 : scale.width) - x - 9;
    return [shape(item.kind, x, y), ...caption(item.label, x + 9, y, room)];
  });
}

/** @type {(track: Track, row: Row, scale: Scale) => SVGElement[]} */
function drawRecords(track, row, scale) {
  const marks = [];
  for (const [tick, record] of track.records) {
    const kind = kindOfRecord(record);
    if (kind && row.kinds.includes(kind)) marks.push({ tick, kind, label: labelOf(record) });
  }
  return drawMarks(marks, row, scale);
}

/**
 * A hit-stop is too short to hold its label, which therefore follows it.
 * @type {(track: Track, row: Row, scale: Scale) => SVGElement[]}
 */
function drawBands(track, { kinds, top, height }, scale) {
  return kinds.flatMap((kind) => {
    const bands = track.bands.filter((band) => band.kind === kind);
    const seen = inView(bands, ({ from, to }) => [from, to], scale);
    return seen.flatMap(({ item, left, width }, index) => {
      const [start, end] =
        kind === "hit_stop"
          ? [left + width, seen[index + 1]?.left ?? scale.width]
          : [left, left + width];
      return [
        box(kind, left, top + 1.5, width, height - 3),
        ...caption(item.label, start + 4, top + height / 2, end - start - 6),
      ];
    });
  });
}

/**
 * The normalised time, rising along the bar's foot, and again for each lap of a loop.
 * @type {(track: Track, foot: number, scale: Scale) => SVGElement[]}
 */
function drawRamp(track, foot, { from, to, width, x }) {
  const stride = Math.max(1, Math.floor((to - from) / width));
  let outline = "";
  for (let tick = from; tick < to; tick += stride) {
    const bar = barAt(track, tick);
    const share = Number(valueAt(track.normalised, tick));
    if (!(bar && share > 0)) continue;
    const height = RAMP_HEIGHT * (bar.once ? Math.min(share, 1) : share % 1);
    outline += `M${x(tick)} ${foot}v${-height}H${x(tick + stride)}v${height}z`;
  }
  return outline ? [path("ramp", outline)] : [];
}

/** @type {(track: Track, row: Row, scale: Scale) => SVGElement[]} */
function drawBars(track, { top, height }, scale) {
  const seen = inView(track.bars, ({ entry, exit }) => [entry, exit], scale);
  return [
    ...seen.flatMap(({ item, left, width }) => [
      box(item.once ? "once" : "loop", left, top, width, height),
      ...caption(item.motion.replace(/.*\//, ""), left + 5, top + 10, width - 8),
    ]),
    ...drawRamp(track, top + height, scale),
  ];
}

/** @type {(timeline: Timeline, lane: Lane, row: Row, scale: Scale) => SVGElement[]} */
function drawSteps(timeline, lane, row, scale) {
  const [kind] = row.kinds;
  /** @type {[Mark[], Mark[]]} */
  const [firsts, repeats] = [[], []];
  for (const step of lane.steps.filter((step) => kindOfStep(step, timeline) === kind)) {
    const { tick: first, until = first, every = 1 } = step;
    firsts.push({ kind, tick: first, label: [step.do, step.func ?? []].flat().join(" ") });
    for (let tick = first + every; tick <= Math.min(until, scale.to); tick += every) {
      repeats.push({ kind: "repeat", tick, label: "" });
    }
  }
  for (const marks of [firsts, repeats]) marks.sort((a, b) => a.tick - b.tick);
  const foot = { ...row, top: row.top + row.height - 2, height: 2 };
  return [...drawMarks(repeats, foot, scale), ...drawMarks(firsts, row, scale)];
}

/** @type {(lane: Lane, row: Row, scale: Scale) => SVGElement[]} */
function drawDifferences({ differences }, row, scale) {
  const consequences = differences.filter(({ is_cause }) => !is_cause);
  const causes = differences.filter(({ is_cause }) => is_cause);
  const foot = row.top + row.height - 1;
  const lines = inView(consequences, ({ tick, until }) => [tick, until + 1], scale).map(
    ({ left, width }) => `M${left} ${foot}h${Math.max(width, 2)}`,
  );
  const marks = causes.map(({ tick, signal, wrong_field }) => {
    return { kind: "cause", tick, label: wrong_field ? `${signal}.${wrong_field}` : signal };
  });
  const lasting = inView(causes, ({ tick, until }) => [tick, until + 1], scale);
  return [
    ...(lines.length ? [path("consequence", lines.join(""))] : []),
    ...lasting.map(({ left, width }) => box("cause", left, foot - 6, width, 3)),
    ...drawMarks(marks, { ...row, top: row.top - 4 }, scale),
  ];
}

/** @type {(timeline: Timeline, lane: Lane, row: Row, scale: Scale) => SVGElement[]} */
function drawRow(timeline, lane, row, scale) {
  if (row.name === "differences") return drawDifferences(lane, row, scale);
  if (!row.side) return drawSteps(timeline, lane, row, scale);
  const track = trackOf(lane, row.side);
  const drawBackground = row.name === "motion" ? drawBars : drawBands;
  return [...drawBackground(track, row, scale), ...drawRecords(track, row, scale)];
}

/** @param {Lane} lane */
export const nameOf = ({ actor }) => (actor === "" ? words.session : (actor ?? words.no_actor));

/**
 * The name, the gutter and the plot.
 * @type {(timeline: Timeline, lane: Lane, rows: Row[], scale: Scale) => Element[]}
 */
export function drawLane(timeline, lane, rows, scale) {
  const labels = rows.map(({ name, side, top, height }) =>
    svg("text", { "data-row": name, x: "100%", y: top + height / 2 }, [
      name === "motion" && side ? side.label : words[`row_${name}`],
    ]),
  );
  const plots = rows.map((row) => {
    const attributes = { "data-row": row.name, "data-side": row.side?.key ?? "both" };
    return svg("g", attributes, drawRow(timeline, lane, row, scale));
  });
  return [
    html("b", { class: "name" }, [nameOf(lane)]),
    svg("svg", { class: "gutter" }, labels),
    svg("svg", { class: "plot" }, plots),
  ];
}
