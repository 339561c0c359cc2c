// Spelling a trace's values, with the parts that differ marked.

import { html } from "page/dom.js";

/** @import { Fields } from "./types.d.ts" */
/** @typedef {(Node | string)[]} Parts */

/** @param {unknown} value @returns {value is Fields} */
const isNested = (value) => value !== null && typeof value === "object";

/** @type {(lists: Parts[]) => Parts} */
const withCommas = (lists) => lists.flatMap((parts, index) => (index ? [", ", ...parts] : parts));

/** @type {(parts: Parts) => Parts} */
export const marked = (parts) => [html("mark", {}, parts)];

/** @type {(value: Fields, spell: (item: unknown, key: string) => Parts) => Parts} */
function nested(value, spell) {
  if (!Array.isArray(value)) return ["{", ...listed(value, spell), "}"];
  return ["[", ...withCommas(value.map((item, index) => spell(item, String(index)))), "]"];
}

/** @type {(fields: Fields, spell: (item: unknown, key: string) => Parts) => Parts} */
const listed = (fields, spell) =>
  withCommas(Object.entries(fields).map(([key, item]) => [`${key}: `, ...spell(item, key)]));

/** @type {(value: unknown) => Parts} */
export const spelt = (value) =>
  isNested(value) ? nested(value, spelt) : [value === undefined ? "–" : String(value)];

/**
 * With each part marked that the other value does not share. Numbers are 32-bit floats.
 * @type {(value: unknown, other: unknown) => Parts}
 */
export function speltAgainst(value, other) {
  if (isNested(value) && isNested(other)) {
    return nested(value, (item, key) => speltAgainst(item, other[key]));
  }
  const [mine, theirs] = [value, other].map((it) =>
    typeof it === "number" ? Math.fround(it) : it,
  );
  return mine === theirs ? spelt(value) : marked(spelt(value));
}

/**
 * A record or a step: its name, and then its fields.
 * @param {Fields} fields with the name as `type`, if it has one
 * @param {Map<string, unknown>} others the other side's values of the fields that differ
 * @returns {Parts}
 */
export function speltFields({ type, ...fields }, others = new Map()) {
  const name = type === undefined ? [] : [html("b", {}, spelt(type)), " "];
  /** @type {(value: unknown, key: string) => Parts} */
  const spell = (value, key) =>
    others.has(key) ? speltAgainst(value, others.get(key)) : spelt(value);
  // A field that only the other side has is the difference too.
  for (const key of others.keys()) if (!(key in fields)) fields[key] = undefined;
  return [...name, ...listed(fields, spell)];
}
