// The banner of a failing case: one cause at a time, with both sides and its finding.

import { all, html, one, reveal, say, words } from "page/dom.js";
import { marked, speltFields } from "page/values.js";

/** @import { Cause } from "./types.d.ts" */
/** @import { Chart } from "page/timeline.js" */

/** @type {(cause: Cause, side: 0 | 1) => (Node | string)[]} */
function reading({ readings, wrong_key }, side) {
  const [own, other] = [readings[side], readings[1 - side]];
  if (!own) return [html("i", {}, [words.nothing])];
  if (wrong_key === null) return marked(speltFields(own));
  return speltFields(own, new Map([[wrong_key, other?.[wrong_key]]]));
}

export class Causes {
  index = 0;

  /** @param {HTMLElement} page @param {Cause[]} list @param {Chart} [chart] */
  constructor(page, list, chart) {
    this.page = page;
    this.list = list;
    this.chart = chart;
    this.banner = one(page, ".banner");
    this.banner.hidden = list.length === 0;
    for (const button of all(this.banner, ".of-several")) button.hidden = list.length < 2;
  }

  /** Goes round at either end. @param {number} index */
  describe(index) {
    const { banner, list } = this;
    if (list.length === 0) return undefined;
    this.index = ((index % list.length) + list.length) % list.length;
    const cause = list[this.index];
    const count = { number: this.index + 1, count: list.length };
    one(banner, "h2").textContent = list.length > 1 ? say("cause_of", count) : words.cause;
    one(banner, ".says").textContent = say("at_tick", { tick: cause.tick, says: cause.says });
    one(banner, ".hidden-cause").hidden = !cause.is_hidden;
    const [expected, actual] = all(banner, ".readings dd");
    expected.replaceChildren(...reading(cause, 0));
    actual.replaceChildren(...reading(cause, 1));
    const finding = document.querySelector(`template[data-finding="${cause.finding}"]`);
    const content = finding instanceof HTMLTemplateElement ? [finding.content.cloneNode(true)] : [];
    one(banner, ".explanation").replaceChildren(...content);
    return cause;
  }

  /** Describes it, and shows it in the chart and the inspector. @param {number} index */
  goTo(index) {
    const cause = this.describe(index);
    if (!cause || !this.chart) return;
    this.chart.choose(cause.tick, this.chart.laneOf(cause.actor));
    this.chart.revealDifferences();
    const inspector = one(this.page, ".inspector");
    const row = all(inspector, "tr").find(({ dataset }) => dataset.field === cause.signal);
    inspector.scrollTop = 0;
    if (row) reveal(inspector, row);
  }
}
