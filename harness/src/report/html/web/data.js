// Unpacking a timeline, and looking things up in it by tick.

/** @import { Lane, PackedColumn, Side, Step, Timeline, Track } from "./types.d.ts" */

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

/**
 * The shortest decimal that is the same 32-bit float, as a trace spells it.
 * @param {number} bits
 */
function float(bits) {
  const [exact] = new Float32Array(Uint32Array.of(bits).buffer);
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(exact.toPrecision(digits));
    if (Math.fround(short) === exact) return short;
  }
  return Number(exact.toPrecision(9));
}

/** @type {WeakMap<PackedColumn, { ticks: number[], numbers: number[] }>} */
const summed = new WeakMap();

/**
 * @param {PackedColumn | null | undefined} column
 * @param {number} tick
 * @returns {unknown} undefined if nothing has been reported by then
 */
export function valueAt(column, tick) {
  if (!column) return undefined;
  const found = summed.get(column) ?? {
    ticks: sums(column.gaps),
    numbers: sums(column.bits ?? column.thousandths ?? []),
  };
  summed.set(column, found);
  const index = countBy(found.ticks, tick, Number) - 1;
  if (index < 0 || column.plain) return column.plain?.[index];
  const number = found.numbers[index];
  if (Number.isNaN(number)) return undefined;
  return column.bits ? float(number) : number / 1000;
}

/** @type {(lane: Lane, side: Side) => Track} */
export const trackOf = (lane, side) => lane[side.key] ?? lane.golden;

/** @type {(lane: Lane, side: Side, field: string) => PackedColumn | null | undefined} */
export function columnOf(lane, side, field) {
  const own = trackOf(lane, side).columns[field];
  return own === null ? lane.golden.columns[field] : own;
}

/** @type {(lane: Lane, what: string, tick: number) => boolean} */
export const differsAt = (lane, what, tick) =>
  countBy(lane.differing[what] ?? [], tick, Number) % 2 === 1;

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
