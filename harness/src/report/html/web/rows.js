// Which rows a lane has, and which marks belong in each.

import { trackOf } from "page/data.js";

/** @import { Fields, Lane, Row, Side, Step, Timeline, Track } from "./types.d.ts" */

const NAME_HEIGHT = 24;
const BAR_HEIGHT = 28;
const ROW_HEIGHT = 16;
const DIFFERENCES_HEIGHT = 23;
const GAP = 5;

const STEP_ROWS = { steps: ["step"], packets_in: ["packet_in"], input: ["input"] };
const BAR_KINDS = ["once", "loop", "ramp", "rewind", "correction"];
const TRACK_ROWS = {
  hit_stop: ["hit_stop"],
  combo: ["buffer", "combo"],
  hits: ["sweep", "splash", "hit"],
  projectiles: ["fly", "impact"],
  queue: ["queue"],
  events: ["event"],
  sounds: ["sound"],
  packets_out: ["packet_out"],
  other: ["other"],
};
const OWN_MARKS = ["hit", "event", "sound", "fly", "impact", "rewind", "correction"];

/** @type {(step: Step, timeline: Timeline) => string} */
export function kindOfStep(step, { is_game }) {
  if (!is_game) return "step";
  return step.do.startsWith("gc_") ? "packet_in" : "input";
}

/** A `play` has no mark, since it is the bar itself. @param {Fields} record */
export function kindOfRecord({ type }) {
  if (type === "play") return undefined;
  if (type === "send") return "packet_out";
  return OWN_MARKS.find((kind) => kind === type) ?? "other";
}

/** @param {Track} track */
const kindsInTrack = ({ bars, bands, records }) => [
  ...bars.flatMap((bar) => [bar.once ? "once" : "loop", "ramp"]),
  ...bands.map((band) => band.kind),
  ...records.flatMap(([, record]) => kindOfRecord(record) ?? []),
];

/** @type {(timeline: Timeline, lane: Lane, sides: Side[]) => Set<string>} */
function kindsInLane(timeline, lane, sides) {
  return new Set([
    ...lane.steps.map((step) => kindOfStep(step, timeline)),
    ...lane.steps.flatMap((step) => ((step.until ?? 0) > step.tick ? ["repeat"] : [])),
    ...lane.differences.map(({ is_cause }) => (is_cause ? "cause" : "consequence")),
    ...sides.flatMap((side) => kindsInTrack(trackOf(lane, side))),
  ]);
}

/**
 * The marks that a case has, in the order of their rows.
 * @type {(timeline: Timeline, sides: Side[]) => string[]}
 */
export function kindsInCase(timeline, sides) {
  const used = new Set(timeline.lanes.flatMap((lane) => [...kindsInLane(timeline, lane, sides)]));
  const [ofSteps, ofTracks] = [STEP_ROWS, TRACK_ROWS].map((rows) => Object.values(rows).flat());
  const inOrder = ["cause", "consequence", ...ofSteps, "repeat", ...BAR_KINDS, ...ofTracks];
  return inOrder.filter((kind) => used.has(kind));
}

/**
 * Both sides get the rows that either uses, so that the two line up. The differences lie between.
 * @type {(timeline: Timeline, lane: Lane, sides: Side[]) => { rows: Row[], height: number }}
 */
export function layOut(timeline, lane, sides) {
  const used = kindsInLane(timeline, lane, sides);
  /** @type {Row[]} */
  const rows = [];
  let top = NAME_HEIGHT;
  /** @type {(table: Record<string, string[]>, side?: Side) => void} */
  const addUsed = (table, side) => {
    for (const [name, kinds] of Object.entries(table)) {
      if (!kinds.some((kind) => used.has(kind))) continue;
      const height = name === "differences" ? DIFFERENCES_HEIGHT : ROW_HEIGHT;
      rows.push({ name, kinds, side, top, height });
      top += height;
    }
  };
  addUsed(STEP_ROWS);
  for (const side of sides) {
    if (side.key === "subject") addUsed({ differences: ["cause", "consequence"] });
    rows.push({ name: "motion", kinds: BAR_KINDS, side, top: top + 2, height: BAR_HEIGHT });
    top += BAR_HEIGHT + 4;
    addUsed(TRACK_ROWS, side);
    top += GAP;
  }
  return { rows, height: top + GAP };
}
