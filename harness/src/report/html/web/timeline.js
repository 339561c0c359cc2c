// The chart: which ticks and lanes are in view, and where the cursor is.
// Only what is in view is drawn.

import { clamp, html, one, reveal, roundBelow, say, svg, words } from "page/dom.js";
import { drawLane, nameOf } from "page/lane.js";
import { layOut } from "page/rows.js";

/** @import { Scale, Side, Timeline } from "./types.d.ts" */

const FEWEST_TICKS = 10;
const MOST_PIXELS_PER_LABEL = 140;

/** Fires `look` when the cursor moves, and `show` when other ticks come into view. */
export class Chart extends EventTarget {
  /** The tick and the lane that a click or a key chose. */
  tick = 0;
  lane = 0;
  /** Where the cursor is: the same, unless the pointer is over the chart. */
  cursor = { tick: 0, lane: 0 };
  from = 0;
  /** @type {Set<number>} */
  visible = new Set();

  /**
   * @param {HTMLElement} page
   * @param {Timeline} timeline
   * @param {Side[]} sides
   * @param {AbortSignal} signal ends when the page shows something else
   */
  constructor(page, timeline, sides, signal) {
    super();
    this.timeline = timeline;
    this.span = timeline.ticks;
    this.scroller = one(page, ".lanes");
    this.overlay = one(page, ".overlay");
    this.axis = one(page, ".axis");
    this.pan = /** @type {HTMLInputElement} */ (one(page, ".pan"));
    this.scroller.ariaValueMax = String(timeline.ticks - 1);
    this.layouts = timeline.lanes.map((lane) => layOut(timeline, lane, sides));
    const sheet = one(page, ".sheet");
    this.shells = timeline.lanes.map((lane, index) => {
      if (lane.peer !== null && lane.peer !== timeline.lanes[index - 1]?.peer) {
        sheet.append(html("p", { class: "peer" }, [`${words.peer} ${lane.peer}`]));
      }
      const shell = html("div", { class: "lane", "data-lane": index });
      shell.style.height = `${this.layouts[index].height}px`;
      return sheet.appendChild(shell);
    });
    this.watch(signal);
  }

  /** @param {AbortSignal} signal */
  watch(signal) {
    /** @type {IntersectionObserverCallback} */
    const drawEntering = (entries) => {
      for (const { target, isIntersecting } of entries) {
        const index = Number(target.getAttribute("data-lane"));
        this.visible[isIntersecting ? "add" : "delete"](index);
        target.replaceChildren(...(isIntersecting ? this.drawn(index) : []));
      }
    };
    const scrolled = new IntersectionObserver(drawEntering, {
      root: this.scroller,
      rootMargin: "400px",
    });
    for (const shell of this.shells) scrolled.observe(shell);
    const resized = new ResizeObserver(() => this.show(this.from, this.span));
    resized.observe(this.overlay);
    signal.addEventListener("abort", () => {
      scrolled.disconnect();
      resized.disconnect();
    });
  }

  /** @param {string | null} name */
  laneOf(name) {
    const index = this.timeline.lanes.findIndex((lane) => lane.name === name);
    return Math.max(index, 0);
  }

  /** The tick at a place on the screen. @param {number} clientX */
  tickAt(clientX) {
    const { left, width } = this.overlay.getBoundingClientRect();
    return this.from + clamp(Math.floor(((clientX - left) / width) * this.span), 0, this.span - 1);
  }

  /** Leaves the cursor there, and brings it into view. @param {number} tick @param {number} lane */
  choose(tick, lane) {
    this.tick = clamp(tick, 0, this.timeline.ticks - 1);
    this.lane = clamp(lane, 0, this.shells.length - 1);
    reveal(this.scroller, this.shells[this.lane]);
    if (this.tick < this.from || this.tick >= this.from + this.span) {
      this.show(this.tick - this.span / 2, this.span);
    }
    this.look(this.tick, this.lane);
  }

  /** Centres the chosen lane's differences, if the lane is too tall to be seen whole. */
  revealDifferences() {
    const { rows, height } = this.layouts[this.lane];
    const row = rows.find(({ name }) => name === "differences");
    const room = this.scroller.clientHeight;
    if (!row || height <= room) return;
    this.scroller.scrollTop = this.shells[this.lane].offsetTop + Math.max(row.top - room / 2, 0);
  }

  /** @param {number} tick @param {number} lane */
  look(tick, lane) {
    this.shells[this.cursor.lane].classList.remove("chosen");
    this.shells[lane].classList.add("chosen");
    this.cursor = { tick, lane };
    this.scroller.ariaValueNow = String(tick);
    const actor = nameOf(this.timeline.lanes[lane]);
    this.scroller.ariaValueText = say("place", { tick, actor });
    this.placeCursor();
    this.dispatchEvent(new Event("look"));
  }

  placeCursor() {
    const { style } = one(this.overlay, "div");
    style.left = `${((this.cursor.tick - this.from) / this.span) * 100}%`;
    style.width = `${100 / this.span}%`;
  }

  /** @param {number} factor @param {number} tick stays where it is */
  zoom(factor, tick) {
    const span = this.fitted(this.span * factor);
    this.show(tick - ((tick - this.from) * span) / this.span, span);
  }

  /** @param {number} span */
  fitted(span) {
    return Math.min(Math.max(Math.round(span), FEWEST_TICKS), this.timeline.ticks);
  }

  /** @param {number} from @param {number} span */
  show(from, span) {
    const { ticks } = this.timeline;
    this.span = this.fitted(span);
    this.from = clamp(Math.round(from), 0, ticks - this.span);
    this.pan.max = String(ticks - this.span);
    this.pan.valueAsNumber = this.from;
    this.axis.replaceChildren(...drawAxis(this.scale()));
    for (const index of this.visible) this.shells[index].replaceChildren(...this.drawn(index));
    this.placeCursor();
    this.dispatchEvent(new Event("show"));
  }

  /** @returns {Scale} */
  scale() {
    const { from, span } = this;
    const width = this.overlay.clientWidth;
    return { from, to: from + span, width, x: (tick) => ((tick - from) / span) * width };
  }

  /** @param {number} index */
  drawn(index) {
    const { timeline, layouts } = this;
    return drawLane(timeline, timeline.lanes[index], layouts[index].rows, this.scale());
  }
}

/** Round tick numbers, as many as fit. @param {Scale} scale */
function drawAxis({ from, to, width, x }) {
  const stride = roundBelow(Math.max(1, ((to - from) * MOST_PIXELS_PER_LABEL) / (width || 1)));
  const parts = [];
  for (let tick = Math.ceil(from / stride) * stride; tick < to; tick += stride) {
    parts.push(svg("path", { d: `M${x(tick) + 0.5} 4v18` }));
    parts.push(svg("text", { x: x(tick) + 4, y: 11 }, [String(tick)]));
  }
  return parts;
}
