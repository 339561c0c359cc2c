// A case from above, as of the timeline's cursor.

import { one, roundBelow, svg } from "page/dom.js";
import { legendEntry, path, shape } from "page/marks.js";
import { destinationsOf, flightsOf, flownBy, pathsOf, poseAt } from "page/places.js";

/** @import { Lane, Point, Side } from "./types.d.ts" */
/** @import { Chart } from "page/timeline.js" */

/** In centimetres. */
const CLOSE_UP_REACH = 220;
const LEAST_REACH = 100;
/** In pixels. */
const MARGIN = 34;
const LONGEST_SCALE_BAR = 90;
/** With more actors than this, only the chosen one is named. */
const MOST_NAMES = 12;
/** How long a projectile's way stays on the map after its last impact. */
const FLIGHT_LINGERS_TICKS = 30;

/** @type {(points: Point[]) => string} */
const lineThrough = (points) => (points.length ? `M${points.join("L")}` : "");

export class GroundMap {
  /** @type {Point} */
  centre = [0, 0];
  pixelsPerCentimetre = 1;

  /** @param {HTMLElement} card @param {Chart} chart @param {Side[]} sides */
  constructor(card, chart, sides) {
    const { lanes, map } = chart.timeline;
    this.chart = chart;
    this.sides = sides;
    this.picture = one(card, "svg");
    this.closeUp = one(card, "button");
    this.blocked = map?.blocked ?? [];
    this.actors = lanes.map((lane) => ({
      lane,
      destinations: destinationsOf(lane),
      traces: sides.map((side) => {
        return { side, paths: pathsOf(lane, side), flights: flightsOf(lane, side) };
      }),
    }));
    this.bounds = this.boundsInView();
    one(card, ".legend").append(...this.legend());
    new ResizeObserver(() => this.draw()).observe(this.picture);
    chart.addEventListener("look", () => this.draw());
    chart.addEventListener("show", () => {
      this.bounds = this.boundsInView();
      this.draw();
    });
    this.closeUp.addEventListener("click", () => {
      this.closeUp.ariaPressed = String(this.closeUp.ariaPressed !== "true");
      this.draw();
    });
  }

  legend() {
    const traces = this.actors.flatMap((actor) => actor.traces);
    const kinds = [
      "facing",
      ...(this.actors.some(({ lane }) => lane.body.length) ? ["body"] : []),
      ...(this.blocked.length ? ["blocked"] : []),
      ...(this.actors.some(({ destinations }) => destinations.length) ? ["destination"] : []),
      ...(traces.some(({ flights }) => flights.length) ? ["fly", "flight", "impact"] : []),
    ];
    const paths = this.sides.map(({ key, label }) => legendEntry(`${key}_path`, label));
    return [...paths, ...kinds.map((kind) => legendEntry(kind))];
  }

  /** Around all that happens in the ticks that the timeline shows. */
  boundsInView() {
    const { from, to } = this.chart.scale();
    const [low, high] = [Infinity, -Infinity].map((limit) => [limit, limit]);
    /** @param {Point | undefined} point */
    const include = (point) =>
      point?.forEach((value, axis) => {
        low[axis] = Math.min(low[axis], value);
        high[axis] = Math.max(high[axis], value);
      });
    for (const { lane, destinations, traces } of this.actors) {
      const sightings = traces.flatMap(({ paths, flights }) => [
        ...paths.flat(),
        ...flights.flatMap(({ impacts }) => impacts),
      ]);
      for (const { tick, at } of sightings.concat(destinations)) {
        if (from <= tick && tick < to) include(at);
      }
      for (const side of this.sides) include(poseAt(lane, side, from)?.at);
    }
    if (low[0] > high[0]) include([0, 0]);
    const centre = /** @type {Point} */ ([0, 1].map((axis) => (low[axis] + high[axis]) / 2));
    return {
      centre,
      reach: [0, 1].map((axis) => Math.max(high[axis] - centre[axis], LEAST_REACH)),
    };
  }

  /** Fits the bounds, or in a close-up the chosen actor, into the picture. */
  aim() {
    const { tick, lane } = this.chart.cursor;
    const poses = this.sides.flatMap((side) => poseAt(this.actors[lane].lane, side, tick) ?? []);
    const isCloseUp = this.closeUp.ariaPressed === "true" && poses.length > 0;
    const { centre, reach } = isCloseUp
      ? { centre: poses[0].at, reach: [CLOSE_UP_REACH, CLOSE_UP_REACH] }
      : this.bounds;
    const { clientWidth: width, clientHeight: height } = this.picture;
    this.centre = centre;
    this.pixelsPerCentimetre = Math.min(
      Math.max(width / 2 - MARGIN, 1) / reach[0],
      Math.max(height / 2 - MARGIN, 1) / reach[1],
    );
    this.picture.setAttribute("viewBox", `${-width / 2} ${-height / 2} ${width} ${height}`);
  }

  /** @type {(point: Point) => Point} */
  pixel = ([x, y]) => [
    Math.round((x - this.centre[0]) * this.pixelsPerCentimetre * 10) / 10,
    Math.round((y - this.centre[1]) * this.pixelsPerCentimetre * 10) / 10,
  ];

  draw() {
    this.aim();
    const { tick, lane: chosen } = this.chart.cursor;
    const flags = this.actors.flatMap(({ destinations }) => {
      const latest = destinations.findLast((destination) => destination.tick <= tick);
      return latest ? [shape("destination", ...this.pixel(latest.at))] : [];
    });
    const named = this.actors.filter((_, index, { length }) => {
      return index === chosen || length <= MOST_NAMES;
    });
    this.picture.replaceChildren(
      ...this.blocked.map((rectangle) => this.drawBlocked(rectangle)),
      ...this.sides.map((_, index) => this.drawSide(index)),
      ...flags,
      ...named.flatMap(({ lane }) => this.drawName(lane)),
      this.drawScaleBar(),
    );
  }

  /** @param {number[]} rectangle on the axes of `at` */
  drawBlocked([x0, y0, x1, y1]) {
    const [[left, top], [right, bottom]] = [this.pixel([x0, -y1]), this.pixel([x1, -y0])];
    return path("blocked", `M${left} ${top}H${right}V${bottom}H${left}z`);
  }

  /** @param {number} index */
  drawSide(index) {
    const side = this.sides[index];
    const { tick } = this.chart.cursor;
    const parts = [];
    for (const { lane, traces } of this.actors) {
      const { paths, flights } = traces[index];
      const lines = paths.map((sightings) => {
        const passed = sightings.filter((sighting) => sighting.tick <= tick);
        return lineThrough(passed.map(({ at }) => this.pixel(at)));
      });
      parts.push(path(`${side.key}_path`, lines.join("")));
      parts.push(...flights.flatMap((flight) => this.drawFlight(flight)));
      const pose = poseAt(lane, side, tick);
      if (!pose) continue;
      for (const { centre, radius } of pose.spheres) {
        const [cx, cy] = this.pixel(centre);
        parts.push(svg("circle", { class: "body", cx, cy, r: radius * this.pixelsPerCentimetre }));
      }
      parts.push(shape("facing", ...this.pixel(pose.at), -pose.facing));
    }
    return svg("g", { "data-side": side.key }, parts);
  }

  /** @param {import("page/places.js").Flight} flight */
  drawFlight(flight) {
    const { tick } = this.chart.cursor;
    const end = flight.impacts.at(-1) ?? flight.launch;
    if (tick < flight.launch.tick || tick > end.tick + FLIGHT_LINGERS_TICKS) return [];
    const points = flownBy(flight, tick).map(this.pixel);
    const impacts = flight.impacts.filter((impact) => impact.tick <= tick);
    const [head, ahead] = [points[points.length - 1], this.pixel(end.at)];
    const degrees = (Math.atan2(ahead[1] - head[1], ahead[0] - head[0]) * 180) / Math.PI;
    const hasLanded = impacts.length > 0 && tick >= end.tick;
    return [
      path("flight", lineThrough(points)),
      ...impacts.map(({ at }) => shape("impact", ...this.pixel(at))),
      ...(hasLanded ? [] : [shape("fly", ...head, degrees)]),
    ];
  }

  /** A horse goes by its rider's name. @param {Lane} lane */
  drawName(lane) {
    const [pose] = this.sides.flatMap((side) => poseAt(lane, side, this.chart.cursor.tick) ?? []);
    if (!pose || lane.is_horse) return [];
    const [x, y] = this.pixel(pose.at);
    return [svg("text", { x, y: y - 20, "text-anchor": "middle" }, [lane.name ?? ""])];
  }

  drawScaleBar() {
    const centimetres = roundBelow(LONGEST_SCALE_BAR / this.pixelsPerCentimetre);
    const length = centimetres * this.pixelsPerCentimetre;
    const [left, foot] = [10 - this.picture.clientWidth / 2, this.picture.clientHeight / 2 - 8];
    const right = left + length;
    const points = [left, foot - 5, left, foot, right, foot, right, foot - 5].join();
    return svg("g", { class: "scale" }, [
      svg("polyline", { points }),
      svg("text", { x: right + 6, y: foot - 3 }, [`${centimetres} cm`]),
    ]);
  }
}
