// Both states of one actor at the end of one tick, with the steps and records of that tick.

import { barAt, countBy, runsAt, secondsBy, stateAt, trackOf, valueAt } from "page/data.js";
import { html, say, words } from "page/dom.js";
import { nameOf } from "page/lane.js";
import { marked, spelt, speltAgainst, speltFields } from "page/values.js";

/** @import { Difference, Lane, Side, Step, Timeline, Track } from "./types.d.ts" */
/** @import { Parts } from "page/values.js" */

/**
 * @param {string} field
 * @param {string} label
 * @param {Parts[]} cells
 * @param {Difference[]} differences
 */
function row(field, label, cells, differences = []) {
  const kind = differences.some(({ is_cause }) => is_cause) ? "cause" : "consequence";
  const attributes = { "data-field": field, ...(differences.length && { "data-differs": kind }) };
  return html("tr", attributes, [
    html("th", { scope: "row" }, [label]),
    ...cells.map((parts) => html("td", {}, parts)),
  ]);
}

/** @type {(lane: Lane, sides: Side[], tick: number) => HTMLElement} */
function recordsRow(lane, sides, tick) {
  /** @type {Difference[]} */
  const found = [];
  const cells = sides.map((side) => {
    const [own, other] = side.key === "golden" ? [0, 1] : [1, 0];
    const { records } = trackOf(lane, side);
    const otherRecords = (own === 0 ? (lane.subject ?? lane.golden) : lane.golden).records;
    const [first, end] = [tick - 1, tick].map((by) => countBy(records, by, ([at]) => at));
    return records.slice(first, end).map(([, record], offset) => {
      const differences = lane.differences.filter((it) => it.records?.[own] === first + offset);
      found.push(...differences);
      const others = new Map();
      for (const { wrong_field, records: places } of differences) {
        if (!wrong_field) return html("p", {}, marked(speltFields(record)));
        others.set(wrong_field, otherRecords[places?.[other] ?? -1]?.[1][wrong_field]);
      }
      return html("p", {}, speltFields(record, others));
    });
  });
  return row("records", words.records, cells, found);
}

/** @type {(lane: Lane, sides: Side[], tick: number) => HTMLElement[]} */
function stateRows(lane, sides, tick) {
  const now = lane.differences.filter((it) => !it.records && it.tick <= tick && tick <= it.until);
  const fields = new Set(sides.flatMap((side) => Object.keys(trackOf(lane, side).columns)));
  return [...fields].map((field) => {
    const differences = now.filter(({ signal }) => signal === field);
    const values = sides.map((side) => stateAt(lane, side, field, tick));
    const cells = values.map((value, index) =>
      differences.length ? speltAgainst(value, values[1 - index]) : spelt(value),
    );
    return row(field, field, cells, differences);
  });
}

/** @type {(tracks: Track[], tick: number) => HTMLElement[]} */
function motionRows(tracks, tick) {
  if (tracks.every((track) => track.bars.length === 0)) return [];
  const bars = tracks.map((track) => barAt(track, tick));
  const shares = tracks.map((track, index) => bars[index] && valueAt(track.normalised, tick));
  const stays = bars.map((bar) => {
    const stay = bar && `${bar.entry} → ${bar.exit ?? "…"}`;
    return bar?.completed ? `${stay} (${words.completed})` : stay;
  });
  const files = bars.map((bar) => bar?.file?.split("/").slice(-2).join("/"));
  return [
    row("normalised", words.mark_ramp, shares.map(spelt)),
    row("stay", words.stay, stays.map(spelt)),
    row("file", ".msa", files.map(spelt)),
  ];
}

/** @param {Step} step */
function speltStep(step) {
  const timing = ["tick", "until", "every", "actor", "do"];
  const rest = Object.entries(step).filter(([key]) => !timing.includes(key));
  return html("p", {}, speltFields({ type: step.do, ...Object.fromEntries(rest) }));
}

/** @type {(timeline: Timeline, lane: Lane, sides: Side[], tick: number) => HTMLElement[]} */
export function inspect(timeline, lane, sides, tick) {
  const seconds = secondsBy(timeline.deltas, tick).toFixed(3);
  const race = lane.race === null ? "" : ` ${say("race", { race: lane.race })}`;
  const steps = lane.steps.filter((step) => runsAt(step, tick)).map(speltStep);
  const stepsRow = html("tr", { "data-field": "steps" }, [
    html("th", { scope: "row" }, [words.row_steps]),
    html("td", { colspan: sides.length }, steps),
  ]);
  const heads = sides.map((side) => html("th", { scope: "col" }, [side.label]));
  const tracks = sides.map((side) => trackOf(lane, side));
  return [
    html("h2", {}, [
      html("span", {}, [lane.name ?? nameOf(lane), html("small", {}, [race])]),
      html("span", {}, [`tick ${tick} · ${seconds} s`]),
    ]),
    html("table", {}, [
      html("thead", {}, [html("tr", {}, [html("td"), ...heads])]),
      html("tbody", {}, [...(steps.length ? [stepsRow] : []), recordsRow(lane, sides, tick)]),
      html("tbody", {}, motionRows(tracks, tick)),
      html("tbody", {}, stateRows(lane, sides, tick)),
    ]),
  ];
}
