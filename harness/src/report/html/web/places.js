// What a timeline says about where things are: paths, bodies, destinations and projectiles.

import { changesOf, columnOf, covers, stateAt, trackOf } from "page/data.js";

/** @import { Lane, Point, Side, Step } from "./types.d.ts" */
/** @typedef {{ tick: number, at: Point }} Sighting */
/** @typedef {{ launch: Sighting, impacts: Sighting[], file: unknown }} Flight */

/** A subject may report anything. @type {(at: unknown) => Point | undefined} */
function pointOf(at) {
  const isPoint = Array.isArray(at) && Number.isFinite(at[0]) && Number.isFinite(at[1]);
  return isPoint ? [at[0], -at[1]] : undefined;
}

/** One line for each stay of the actor. @type {(lane: Lane, side: Side) => Sighting[][]} */
export function pathsOf(lane, side) {
  const column = columnOf(lane, side, "at");
  if (!column) return [];
  const { ticks, values } = changesOf(column);
  const sightings = ticks.flatMap((tick, index) => {
    const at = pointOf(values[index]);
    return at ? [{ tick, at }] : [];
  });
  const stays = trackOf(lane, side).presence;
  return stays.map((stay) => sightings.filter(({ tick }) => covers(stay, tick)));
}

/**
 * Undefined while the actor is not there.
 * @param {Lane} lane
 * @param {Side} side
 * @param {number} tick
 */
export function poseAt(lane, side, tick) {
  const at = pointOf(stateAt(lane, side, "at", tick));
  if (!at) return undefined;
  const facing = Number(stateAt(lane, side, "facing", tick)) || 0;
  const [sin, cos] = [Math.sin, Math.cos].map((of) => of((facing * Math.PI) / 180));
  const spheres = lane.body.map(([x, y, radius]) => {
    const centre = /** @type {Point} */ ([at[0] + x * cos - y * sin, at[1] - x * sin - y * cos]);
    return { centre, radius };
  });
  return { at, facing, spheres };
}

/** @type {(step: Step) => Point | undefined} */
function destinationOf(step) {
  if (step.do === "knock_back") return pointOf(step.to);
  const hasOne = ["gc_move", "gc_sync", "click_ground"].includes(step.do);
  return hasOne ? [Number(step.x), Number(step.y)] : undefined;
}

/**
 * The points that the case's steps send an actor to, in order.
 * @type {(lane: Lane) => Sighting[]}
 */
export function destinationsOf(lane) {
  const destinations = lane.steps.flatMap((step) => {
    const at = destinationOf(step);
    return at ? [{ tick: step.tick, at }] : [];
  });
  return destinations.sort((a, b) => a.tick - b.tick);
}

/**
 * A trace has only launches and impacts. Each impact is taken to be of the oldest projectile of its
 * file that has had none, or else of the latest, which has pierced.
 * @type {(lane: Lane, side: Side) => Flight[]}
 */
export function flightsOf(lane, side) {
  /** @type {Flight[]} */
  const flights = [];
  for (const [tick, { type, file, from, at }] of trackOf(lane, side).records) {
    const [start, end] = [pointOf(from), pointOf(at)];
    if (type === "fly" && start) flights.push({ launch: { tick, at: start }, impacts: [], file });
    if (type !== "impact" || !end) continue;
    const alike = flights.filter((flight) => flight.file === file);
    const flight = alike.find(({ impacts }) => impacts.length === 0) ?? alike.at(-1);
    flight?.impacts.push({ tick, at: end });
  }
  return flights;
}

/**
 * The straight way from its launch through its impacts, as far as it has come by a tick.
 * @type {(flight: Flight, tick: number) => Point[]}
 */
export function flownBy({ launch, impacts }, tick) {
  const passed = [launch, ...impacts].filter((sighting) => sighting.tick <= tick);
  const [last, next] = [passed.at(-1), impacts.find((impact) => impact.tick > tick)];
  const points = passed.map(({ at }) => at);
  if (!last || !next) return points;
  const share = (tick - last.tick) / (next.tick - last.tick);
  const [x, y] = last.at.map((start, axis) => start + (next.at[axis] - start) * share);
  return [...points, [x, y]];
}
