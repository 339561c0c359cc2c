// What the pointer, the buttons and the keys do to a case's view.

import { all } from "page/dom.js";

/** @import { Causes } from "page/causes.js" */
/** @import { Chart } from "page/timeline.js" */

/** @type {(chart: Chart, moved: () => void) => void} */
function listenToPointer(chart, moved) {
  const { scroller } = chart;
  /** @param {MouseEvent} event */
  const laneUnder = ({ target }) => {
    const shell = /** @type {Element} */ (target).closest(".lane");
    return Number(shell?.getAttribute("data-lane") ?? chart.lane);
  };
  scroller.addEventListener("pointermove", (event) => {
    chart.look(chart.tickAt(event.clientX), laneUnder(event));
  });
  scroller.addEventListener("pointerleave", () => chart.look(chart.tick, chart.lane));
  scroller.addEventListener("click", (event) => {
    chart.choose(chart.tickAt(event.clientX), laneUnder(event));
    moved();
  });
  scroller.addEventListener("wheel", (event) => {
    const sideways = event.shiftKey ? event.deltaX + event.deltaY : event.deltaX;
    if (event.ctrlKey) {
      chart.zoom(event.deltaY > 0 ? 1.25 : 0.8, chart.tickAt(event.clientX));
    } else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) {
      const ticks = Math.sign(sideways) * Math.ceil(Math.abs(sideways * chart.span) / 1000);
      chart.show(chart.from + ticks, chart.span);
    } else return;
    event.preventDefault();
    moved();
  });
  chart.pan.addEventListener("input", () => {
    chart.show(chart.pan.valueAsNumber, chart.span);
    moved();
  });
}

/** @type {(chart: Chart, causes: Causes, stride: number) => Map<string, () => void>} */
function actionsByKey(chart, causes, stride) {
  const { tick, lane } = chart;
  const { ticks } = chart.timeline;
  return new Map([
    ["arrowleft", () => chart.choose(tick - stride, lane)],
    ["arrowright", () => chart.choose(tick + stride, lane)],
    ["arrowup", () => chart.choose(tick, lane - stride)],
    ["arrowdown", () => chart.choose(tick, lane + stride)],
    ["home", () => chart.choose(0, lane)],
    ["end", () => chart.choose(ticks - 1, lane)],
    ["d", () => causes.goTo(causes.index)],
    ["n", () => causes.goTo(causes.index + 1)],
    ["p", () => causes.goTo(causes.index - 1)],
    ["+", () => chart.zoom(0.5, tick)],
    ["=", () => chart.zoom(0.5, tick)],
    ["-", () => chart.zoom(2, tick)],
    ["0", () => chart.show(0, ticks)],
  ]);
}

/**
 * @param {HTMLElement} page
 * @param {Chart} chart
 * @param {Causes} causes
 * @param {() => void} moved is called whenever the reader has changed the place or the zoom
 * @param {AbortSignal} signal
 */
export function listen(page, chart, causes, moved, signal) {
  /** Says whether the key is one of ours. @param {string} key @param {number} stride */
  const press = (key, stride) => {
    const action = actionsByKey(chart, causes, stride).get(key.toLowerCase());
    action?.();
    if (action) moved();
    return action !== undefined;
  };
  /** @param {KeyboardEvent} event */
  const pressed = (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    // The arrows, Home and End belong to whatever else scrolls.
    const scrolls = /** @type {Element} */ (event.target).matches(".pan, .scrolls");
    if (scrolls && event.key.length > 1) return;
    if (press(event.key, event.shiftKey ? 10 : 1)) event.preventDefault();
  };
  listenToPointer(chart, moved);
  for (const button of all(page, "[data-key]")) {
    button.addEventListener("click", () => press(button.dataset.key ?? "", 1));
  }
  addEventListener("keydown", pressed, { signal });
}
