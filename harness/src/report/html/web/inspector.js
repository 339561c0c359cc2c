// Both states of one actor at the end of one tick, with the steps and records of that tick.

import {
  barAt,
  columnOf,
  countBy,
  differsAt,
  runsAt,
  secondsBy,
  trackOf,
  valueAt,
} from "page/data.js";
import { html, words } from "page/dom.js";

/** @import { Fields, Lane, Side, Timeline, Track } from "./types.d.ts" */

/** @type {(value: unknown) => string} */
function spelt(value) {
  if (Array.isArray(value)) return `[${value.map(spelt).join(", ")}]`;
  if (value !== null && typeof value === "object") return `{${listed(value)}}`;
  return value === undefined ? "–" : String(value);
}

/** @type {(fields: object, omitted?: string[]) => string} */
const listed = (fields, omitted = []) =>
  Object.entries(fields)
    .filter(([name]) => !omitted.includes(name))
    .map(([name, value]) => `${name}: ${spelt(value)}`)
    .join(", ");

/** @type {(name: unknown, fields: Fields, omitted: string[]) => HTMLElement} */
const entry = (name, fields, omitted) =>
  html("p", {}, [html("b", {}, [String(name)]), ` ${listed(fields, omitted)}`]);

/** @param {Track} track @param {number} tick */
function recordsAt({ records }, tick) {
  const [first, end] = [tick - 1, tick].map((by) => countBy(records, by, ([at]) => at));
  return records.slice(first, end).map(([, record]) => entry(record.type, record, ["type"]));
}

/** @type {(timeline: Timeline, lane: Lane, sides: Side[], tick: number) => HTMLElement[]} */
export function inspect(timeline, lane, sides, tick) {
  /**
   * @type {(name: string, cell: (track: Track, side: Side) => (Node | string)[],
   *   label?: string) => HTMLElement}
   */
  const row = (name, cell, label = name) =>
    html("tr", { "data-field": name, class: differsAt(lane, name, tick) ? "differs" : "" }, [
      html("th", { scope: "row" }, [label]),
      ...sides.map((side) => html("td", {}, cell(trackOf(lane, side), side))),
    ]);
  const fields = new Set(sides.flatMap((side) => Object.keys(trackOf(lane, side).columns)));
  const state = [...fields].map((field) =>
    row(field, (_, side) => [spelt(valueAt(columnOf(lane, side, field), tick))]),
  );
  /** @param {Track} track */
  const stay = (track) => {
    const bar = barAt(track, tick);
    return [
      bar
        ? `${bar.entry} → ${bar.exit ?? "…"}${bar.completed ? ` (${words.completed})` : ""}`
        : "–",
    ];
  };
  const motion = [
    row("normalised", (track) => [spelt(valueAt(track.normalised, tick))], words.normalised),
    row("stay", stay, words.stay),
    row(
      "file",
      (track) => [barAt(track, tick)?.file?.split("/").slice(-2).join("/") ?? "–"],
      ".msa",
    ),
  ];
  const steps = lane.steps.filter((step) => runsAt(step, tick));
  const when = `${words.tick} ${tick} · ${secondsBy(timeline.deltas, tick).toFixed(3)} s`;
  const race = lane.race === null ? "" : ` ${words.race} ${lane.race}`;
  return [
    html("h2", {}, [
      html("span", {}, [lane.name ?? words.resources, html("small", {}, [race])]),
      html("span", {}, [when]),
    ]),
    html("table", {}, [
      html("thead", {}, [
        html(
          "tr",
          {},
          ["", ...sides.map((side) => side.label)].map((label) => html("th", {}, [label])),
        ),
      ]),
      html("tbody", {}, fields.size ? motion : []),
      html("tbody", {}, state),
      html("tbody", {}, [row("records", (track) => recordsAt(track, tick), words.records)]),
    ]),
    html(
      "div",
      { class: "steps" },
      steps.map((step) => entry(`▼ ${step.do}`, step, ["tick", "until", "every", "actor", "do"])),
    ),
  ];
}
