// The chart: which ticks and lanes are in view, and where the cursor is.
// Only what is in view is drawn.

import { all, html, link, one, svg, words } from "page/dom.js";
import { inspect } from "page/inspector.js";
import { drawLane, heightOf, rowsOf } from "page/lane.js";

/** @import { Scale, Side, Timeline } from "./types.d.ts" */

const FEWEST_TICKS = 10;
const PIXELS_PER_LABEL = 60;

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

export class Chart {
  /** The tick and the lane that a click or a key chose. Hovering only looks elsewhere. */
  tick = 0;
  lane = 0;
  from = 0;
  /** @type {Set<number>} */
  visible = new Set();

  /**
   * @param {HTMLElement} page
   * @param {Timeline} timeline
   * @param {Side[]} sides
   * @param {AbortSignal} signal
   */
  constructor(page, timeline, sides, signal) {
    this.page = page;
    this.timeline = timeline;
    this.sides = sides;
    this.span = timeline.ticks;
    this.area = one(page, ".lanes");
    this.overlay = one(page, ".overlay");
    this.pan = /** @type {HTMLInputElement} */ (one(page, ".pan"));
    this.area.setAttribute("aria-valuemax", String(timeline.ticks - 1));
    this.rows = timeline.lanes.map((lane) => rowsOf(lane, sides));
    this.shells = timeline.lanes.map((lane, index) => {
      if (lane.peer !== null && lane.peer !== timeline.lanes[index - 1]?.peer) {
        this.area.append(html("h2", { class: "peer" }, [`${words.peer} ${lane.peer}`]));
      }
      const shell = html("div", { class: "lane", "data-lane": index });
      shell.style.height = `${heightOf(this.rows[index], sides)}px`;
      return this.area.appendChild(shell);
    });
    this.watch(signal);
    this.listen(signal);
  }

  /**
   * Starts where the address says, or else at the first divergence.
   * @param {URLSearchParams} place
   */
  open(place) {
    const { tick = 0, actor } = this.timeline.outcome;
    this.choose(
      Math.trunc(Number(place.get("tick") ?? tick)) || 0,
      this.laneOf(place.get("actor") ?? actor),
    );
    this.area.focus({ preventScroll: true });
  }

  /** @param {string | undefined} name */
  laneOf(name) {
    return Math.max(
      0,
      this.timeline.lanes.findIndex((lane) => lane.name === (name ?? null)),
    );
  }

  /** @param {AbortSignal} signal */
  watch(signal) {
    const scrolled = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) {
          const index = Number(target.getAttribute("data-lane"));
          this.visible[isIntersecting ? "add" : "delete"](index);
          target.replaceChildren(...(isIntersecting ? this.drawn(index) : []));
        }
      },
      { rootMargin: "400px" },
    );
    for (const shell of this.shells) scrolled.observe(shell);
    const resized = new ResizeObserver(() => this.show(this.from, this.span));
    resized.observe(this.overlay);
    signal.addEventListener("abort", () =>
      [scrolled, resized].forEach((observer) => observer.disconnect()),
    );
  }

  /** @param {AbortSignal} signal */
  listen(signal) {
    /** @type {(event: MouseEvent) => [number, number]} */
    const under = ({ clientX, target }) => {
      const { left, width } = this.overlay.getBoundingClientRect();
      const tick =
        this.from + clamp(Math.floor(((clientX - left) / width) * this.span), 0, this.span - 1);
      return [
        tick,
        Number(
          /** @type {Element} */ (target).closest(".lane")?.getAttribute("data-lane") ?? this.lane,
        ),
      ];
    };
    this.area.addEventListener("pointermove", (event) => this.look(...under(event)));
    this.area.addEventListener("pointerleave", () => this.look(this.tick, this.lane));
    this.area.addEventListener("click", (event) => {
      this.choose(...under(event));
      this.remember();
    });
    this.area.addEventListener("wheel", (event) => {
      const sideways = event.shiftKey ? event.deltaX + event.deltaY : event.deltaX;
      if (event.ctrlKey) this.zoom(event.deltaY > 0 ? 1.25 : 0.8, under(event)[0]);
      else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) {
        this.show(
          this.from + Math.sign(sideways) * Math.ceil(Math.abs(sideways * this.span) / 1000),
          this.span,
        );
      } else return;
      event.preventDefault();
    });
    this.pan.addEventListener("input", () => this.show(this.pan.valueAsNumber, this.span));
    for (const button of all(this.page, "[data-key]")) {
      button.addEventListener("click", () => this.press(button.dataset.key ?? "", 1));
    }
    const pressed = (/** @type {KeyboardEvent} */ event) => {
      const isOurs = !(event.ctrlKey || event.altKey || event.metaKey || event.target === this.pan);
      if (isOurs && this.press(event.key, event.shiftKey ? 10 : 1)) event.preventDefault();
    };
    addEventListener("keydown", pressed, { signal });
    addEventListener("keyup", () => this.remember(), { signal });
  }

  /** Says whether the key is one of ours. @param {string} key @param {number} stride */
  press(key, stride) {
    const { tick, lane } = this;
    const { outcome, ticks } = this.timeline;
    /** @type {Record<string, () => void>} */
    const actions = {
      arrowleft: () => this.choose(tick - stride, lane),
      arrowright: () => this.choose(tick + stride, lane),
      arrowup: () => this.choose(tick, lane - stride),
      arrowdown: () => this.choose(tick, lane + stride),
      home: () => this.choose(0, lane),
      end: () => this.choose(ticks - 1, lane),
      d: () => outcome.tick !== undefined && this.choose(outcome.tick, this.laneOf(outcome.actor)),
      "+": () => this.zoom(0.5, tick),
      "=": () => this.zoom(0.5, tick),
      "-": () => this.zoom(2, tick),
      0: () => this.show(0, ticks),
    };
    const action = actions[key.toLowerCase()];
    action?.();
    return action !== undefined;
  }

  remember() {
    const { outcome, lanes } = this.timeline;
    const place = { case: outcome.id, tick: String(this.tick), actor: lanes[this.lane].name ?? "" };
    history.replaceState(null, "", link(place));
  }

  /** @param {number} tick @param {number} lane */
  choose(tick, lane) {
    this.tick = clamp(tick, 0, this.timeline.ticks - 1);
    this.lane = clamp(lane, 0, this.shells.length - 1);
    this.shells[this.lane].scrollIntoView({ block: "nearest" });
    if (this.tick < this.from || this.tick >= this.from + this.span)
      this.show(this.tick - this.span / 2, this.span);
    this.look(this.tick, this.lane);
  }

  /** @param {number} tick @param {number} lane */
  look(tick, lane) {
    this.place(one(this.overlay, ".cursor"), tick);
    this.area.setAttribute("aria-valuenow", String(tick));
    this.area.querySelector(".chosen")?.classList.remove("chosen");
    this.shells[lane].classList.add("chosen");
    one(this.page, ".inspector").replaceChildren(
      ...inspect(this.timeline, this.timeline.lanes[lane], this.sides, tick),
    );
  }

  /** @param {HTMLElement} line @param {number} tick */
  place(line, tick) {
    line.style.left = `${((tick - this.from) / this.span) * 100}%`;
    line.style.width = `${100 / this.span}%`;
    line.hidden = false;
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
    const { outcome, ticks } = this.timeline;
    this.span = this.fitted(span);
    this.from = clamp(Math.round(from), 0, ticks - this.span);
    this.pan.max = String(ticks - this.span);
    this.pan.valueAsNumber = this.from;
    this.pan.hidden = this.span === ticks;
    one(this.page, ".axis").replaceChildren(...axis(this.scale()));
    for (const index of this.visible) this.shells[index].replaceChildren(...this.drawn(index));
    if (outcome.tick !== undefined) this.place(one(this.overlay, ".first"), outcome.tick);
    this.place(one(this.overlay, ".cursor"), Number(this.area.getAttribute("aria-valuenow")));
  }

  /** @returns {Scale} */
  scale() {
    const { from, span } = this;
    const width = this.overlay.clientWidth;
    return { from, to: from + span, width, x: (tick) => ((tick - from) / span) * width };
  }

  /** @param {number} index */
  drawn(index) {
    return drawLane(this.timeline.lanes[index], this.rows[index], this.sides, this.scale());
  }
}

/** Round tick numbers, as many as fit. @param {Scale} scale */
function axis({ from, to, width, x }) {
  const least = Math.max(1, ((to - from) * PIXELS_PER_LABEL) / Math.max(width, 1));
  const power = 10 ** Math.floor(Math.log10(least));
  const stride = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const parts = [];
  for (let tick = Math.ceil(from / stride) * stride; tick < to; tick += stride) {
    parts.push(svg("path", { d: `M${x(tick) + 0.5} 12v22` }));
    parts.push(
      svg("text", { x: x(tick) + 4, y: 22 }, [tick === 0 ? `${words.tick} 0` : String(tick)]),
    );
  }
  return parts;
}
