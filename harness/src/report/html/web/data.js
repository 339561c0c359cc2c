// Unpacking a timeline, and looking things up in it by tick.

/** @import { Lane, PackedColumn, Side, Step, Stretch, Timeline, Track } from "./types.d.ts" */

/**
 * @param {string} packed gzip, in base64
 * @returns {Promise<Timeline>}
 */
export function unpack(packed) {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).json();
}

/**
 * How many items of a sorted list have come by a tick, that tick included.
 * @template T
 * @param {T[]} items
 * @param {number} tick
 * @param {(item: T) => number} tickOf
 */
export function countBy(items, tick, tickOf) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (tickOf(items[middle]) <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @param {(number | null)[]} steps */
function sums(steps) {
  let sum = 0;
  return steps.map((step) => (step === null ? NaN : (sum += step)));
}

const FOUR_BYTES = new DataView(new ArrayBuffer(4));

/**
 * The shortest decimal that is the same 32-bit float, as a trace spells it.
 * @param {number} bits
 */
function float(bits) {
  FOUR_BYTES.setUint32(0, bits);
  const exact = FOUR_BYTES.getFloat32(0);
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(exact.toPrecision(digits));
    if (Math.fround(short) === exact) return short;
  }
  return Number(exact.toPrecision(9));
}

/** @param {PackedColumn} column */
function valuesOf({ bits, points, thousandths, plain }) {
  if (bits) return sums(bits).map(float);
  if (thousandths) return sums(thousandths).map((sum) => (isNaN(sum) ? undefined : sum / 1000));
  if (!points) return plain ?? [];
  const [xs, ys, zs] = points.map((steps) => sums(steps).map(float));
  return xs.map((x, index) => [x, ys[index], zs[index]]);
}

/** @type {WeakMap<PackedColumn, { ticks: number[], values: unknown[] }>} */
const unpacked = new WeakMap();

/**
 * The ticks in which a column changes, and what to.
 * @param {PackedColumn} column
 */
export function changesOf(column) {
  const changes = unpacked.get(column) ?? { ticks: sums(column.gaps), values: valuesOf(column) };
  unpacked.set(column, changes);
  return changes;
}

/**
 * @param {PackedColumn | null | undefined} column
 * @param {number} tick
 * @returns {unknown} undefined if nothing has been reported by then
 */
export function valueAt(column, tick) {
  if (!column) return undefined;
  const { ticks, values } = changesOf(column);
  return values[countBy(ticks, tick, Number) - 1];
}

/** @type {(lane: Lane, side: Side) => Track} */
export const trackOf = (lane, side) => lane[side.key] ?? lane.golden;

/** @type {(lane: Lane, side: Side, field: string) => PackedColumn | null | undefined} */
export function columnOf(lane, side, field) {
  const own = trackOf(lane, side).columns[field];
  return own === null ? lane.golden.columns[field] : own;
}

/** @type {(stretch: Stretch, tick: number) => boolean} */
export const covers = ({ from, to }, tick) => from <= tick && tick < (to ?? Infinity);

/**
 * A state field at the end of a tick, or undefined while the actor is not there.
 * @type {(lane: Lane, side: Side, field: string, tick: number) => unknown}
 */
export function stateAt(lane, side, field, tick) {
  const isPresent = trackOf(lane, side).presence.some((stay) => covers(stay, tick));
  return isPresent ? valueAt(columnOf(lane, side, field), tick) : undefined;
}

/** @type {(step: Step, tick: number) => boolean} */
export const runsAt = (step, tick) =>
  tick >= step.tick &&
  tick <= (step.until ?? step.tick) &&
  (tick - step.tick) % (step.every ?? 1) === 0;

/**
 * The seconds that have passed by the end of a tick.
 * @type {(deltas: number[], tick: number) => number}
 */
export function secondsBy(deltas, tick) {
  const total = (/** @type {number[]} */ list) => list.reduce((sum, delta) => sum + delta, 0);
  const cycles = Math.floor((tick + 1) / deltas.length);
  return (cycles * total(deltas) + total(deltas.slice(0, (tick + 1) % deltas.length))) / 1000;
}

/** @param {Track} track @param {number} tick */
export function barAt({ bars }, tick) {
  const bar = bars[countBy(bars, tick, ({ entry }) => entry) - 1];
  return bar && tick < (bar.exit ?? Infinity) ? bar : undefined;
}
