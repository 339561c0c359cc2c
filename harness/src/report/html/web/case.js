// One case: what it is, where its traces came from, and its place in the address.

import { Causes } from "page/causes.js";
import { listen } from "page/controls.js";
import { link, one, words } from "page/dom.js";
import { inspect } from "page/inspector.js";
import { GroundMap } from "page/map.js";
import { legendEntry } from "page/marks.js";
import { kindsInCase } from "page/rows.js";
import { Chart } from "page/timeline.js";

/** @import { Side, Timeline } from "./types.d.ts" */

/** A long case that fails opens zoomed in on its cause, so that a tick is this wide. */
const LEAST_PIXELS_PER_TICK = 3;
/** Browsers limit how often the address may change. */
const ADDRESS_DELAY_MS = 50;

/** @type {(page: HTMLElement, timeline: Timeline) => void} */
function showHeader(page, { id, title, status, remark, origin, source, yaml }) {
  const isInReport = document.getElementById("report") !== null;
  one(page, ".back").hidden = !isInReport;
  one(page, ".id").textContent = id;
  one(page, "h1").textContent = title;
  one(page, ".origin").textContent = words[`origin_${origin}`];
  one(page, ".origin").title = source ?? "";
  one(page, ".notice").textContent = remark;
  one(page, ".notice").dataset.status = status;
  one(page, ".notice").hidden = remark === null;
  one(page, ".source pre").textContent = yaml;
  const badge = one(page, ".status");
  badge.textContent = status.toUpperCase();
  badge.dataset.status = status;
  // Agreeing with our engine is no verdict.
  badge.hidden = origin === "no_golden" && !isInReport;
}

/** @type {(page: HTMLElement, timeline: Timeline) => Side[]} */
function sidesOf(page, { origin, has_golden, has_subject }) {
  const standIns = { first_run: words.first_run, deviating: words.engine, no_golden: words.engine };
  const upper = new Map(Object.entries(standIns)).get(origin) ?? words.golden;
  const lower = has_golden ? words.subject : (one(page, ".stage").dataset.subject ?? "");
  /** @type {Side[]} */
  const sides = [];
  if (has_golden) sides.push({ key: "golden", label: upper });
  if (has_subject) sides.push({ key: "subject", label: lower });
  return sides;
}

/**
 * Goes where the address says, or else to a cause.
 * @type {(chart: Chart, causes: Causes, place: URLSearchParams) => void}
 */
function restore(chart, causes, place) {
  /** @param {string} name */
  const numberOf = (name) => {
    const number = Number.parseInt(place.get(name) ?? "");
    return Number.isNaN(number) ? undefined : number;
  };
  const ofFinding = causes.list.findIndex(({ finding }) => finding === numberOf("finding"));
  const cause = causes.describe((numberOf("cause") ?? Math.max(ofFinding, 0) + 1) - 1);
  const tick = numberOf("tick") ?? cause?.tick ?? 0;
  const span = cause ? chart.scale().width / LEAST_PIXELS_PER_TICK : chart.span;
  chart.show(tick - span / 2, span);
  causes.goTo(causes.index);
  if (place.has("tick") || place.has("actor") || !cause) {
    chart.choose(tick, place.has("actor") ? chart.laneOf(place.get("actor")) : chart.lane);
  }
  const [from, to] = [numberOf("from"), numberOf("to")];
  if (from !== undefined && to !== undefined) chart.show(from, to + 1 - from);
}

/** @type {(chart: Chart, causes: Causes) => string} */
function addressOf({ timeline, tick, lane, from, span }, causes) {
  const actor = timeline.lanes[lane].name;
  return link({
    case: timeline.id,
    ...(causes.index > 0 && { cause: String(causes.index + 1) }),
    tick: String(tick),
    ...(actor !== null && { actor }),
    from: String(from),
    to: String(from + span - 1),
  });
}

/**
 * @param {HTMLElement} page
 * @param {Timeline} timeline
 * @param {URLSearchParams} place
 * @param {AbortSignal} signal ends when the page shows something else
 */
export function showCase(page, timeline, place, signal) {
  const template = /** @type {HTMLTemplateElement} */ (one(document, "#case-template"));
  page.replaceChildren(template.content.cloneNode(true));
  showHeader(page, timeline);
  const sides = sidesOf(page, timeline);
  if (timeline.lanes.length === 0) {
    one(page, ".stage").hidden = one(page, ".banner .buttons").hidden = true;
    new Causes(page, timeline.causes).describe(0);
    one(page, "h1").focus();
    return;
  }

  const chart = new Chart(page, timeline, sides, signal);
  const causes = new Causes(page, timeline.causes, chart);
  one(page, ".stage").classList.toggle("resources", timeline.lanes[0].name === null);
  const kinds = [...kindsInCase(timeline, sides), "cursor"];
  one(page, ".chart .legend").append(...kinds.map((kind) => legendEntry(kind)));
  chart.addEventListener("look", () => {
    const { tick, lane } = chart.cursor;
    const parts = inspect(timeline, timeline.lanes[lane], sides, tick);
    one(page, ".inspector").replaceChildren(...parts);
  });
  one(page, ".map").hidden = timeline.map === null;
  if (timeline.map) new GroundMap(one(page, ".map"), chart, sides);

  let pending = 0;
  const moved = () => {
    clearTimeout(pending);
    const address = location.hash;
    const remember = () => {
      // The reader may have gone elsewhere since, and the page not yet have heard of it.
      if (location.hash === address) history.replaceState(null, "", addressOf(chart, causes));
    };
    pending = setTimeout(remember, ADDRESS_DELAY_MS);
  };
  signal.addEventListener("abort", () => clearTimeout(pending));
  listen(page, chart, causes, moved, signal);
  restore(chart, causes, place);
  chart.scroller.focus({ preventScroll: true });
}
