// The report is markup already. This filters it, lists a rule's cases when the rule is opened, and
// keeps the reader's place while a case is shown.

import { all, html, link, one, say, words } from "page/dom.js";

/**
 * A rule's known mistakes, and its cases as places in the list of cases.
 * @typedef {{ mistakes: string[], failing: number[], testing: number[] }} RuleIndex
 */

export class Report {
  /** @type {{ scroll: number, focus: Element | null } | undefined} */
  left = undefined;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.cases = all(element, "#cases a");
    this.filter = /** @type {HTMLInputElement} */ (one(element, "#filter"));
    /** @type {Record<string, RuleIndex>} */
    this.rules = JSON.parse(element.dataset.rules ?? "{}");
    for (const rule of all(element, "[data-rule]")) {
      rule.addEventListener("toggle", () => this.listCases(rule), { once: true });
    }
    this.filter.addEventListener("input", () => this.applyFilter());
    this.filter.addEventListener("change", () => history.replaceState(null, "", this.address()));
  }

  address() {
    return this.filter.value ? link({ filter: this.filter.value }) : "#";
  }

  hide() {
    if (!this.element.hidden) this.left = { scroll: scrollY, focus: document.activeElement };
    this.element.hidden = true;
  }

  /** Coming back from a case, the reader finds all as it was. @param {URLSearchParams} place */
  show(place) {
    const { left, filter } = this;
    const wanted = place.get("filter") ?? "";
    this.left = undefined;
    this.element.hidden = false;
    if (wanted !== filter.value) {
      filter.value = wanted;
      this.applyFilter();
      filter.focus({ preventScroll: true });
      filter.scrollIntoView();
    } else if (left) {
      const wasInside = left.focus instanceof HTMLElement && this.element.contains(left.focus);
      /** @type {HTMLElement} */ (wasInside ? left.focus : filter).focus({ preventScroll: true });
      scrollTo(0, left.scroll);
    }
  }

  /** @param {HTMLElement} rule */
  listCases(rule) {
    const { failing, testing } = this.rules[rule.dataset.rule ?? ""];
    /** @type {(heading: string, places: number[]) => HTMLElement[]} */
    const listed = (heading, places) => {
      const chips = places.map((place) => {
        const { dataset, lastElementChild } = this.cases[place];
        const [id, status] = [dataset.case ?? "", dataset.status ?? ""];
        const title = `${status.toUpperCase()} ${lastElementChild?.textContent}`;
        return html("a", { href: link({ case: id }), "data-status": status, title }, [id]);
      });
      return chips.length ? [html("h3", {}, [heading]), html("p", { class: "chips" }, chips)] : [];
    };
    const lists = [...listed(words.failing, failing), ...listed(words.testing, testing)];
    one(rule, ".details").append(...lists);
  }

  /**
   * A whole id or name means just that rule, and anything else is looked for as text.
   * @param {string} wanted
   */
  rulesFor(wanted) {
    const entries = Object.entries(this.rules);
    const names = entries.map(([id, { mistakes }]) => ({ id, names: [id, ...mistakes] }));
    const exact = names.filter(({ names }) => names.includes(wanted));
    const partial = names.filter(({ names }) => names.some((name) => name.includes(wanted)));
    return new Set((exact.length ? exact : partial).map(({ id }) => id));
  }

  applyFilter() {
    const { element } = this;
    const wanted = this.filter.value.trim().toLowerCase();
    const ids = this.rulesFor(wanted);
    /** @param {HTMLElement} part */
    const mentions = (part) => part.textContent.toLowerCase().includes(wanted);

    for (const finding of all(element, ".finding")) {
      const rules = finding.dataset.rules?.split(" ") ?? [];
      finding.hidden = !(rules.some((id) => ids.has(id)) || mentions(finding));
    }
    for (const row of all(element, "details[data-row]")) {
      const rules = all(row, "[data-rule], [data-of-rule]");
      for (const rule of rules)
        rule.hidden = !ids.has(rule.dataset.rule ?? rule.dataset.ofRule ?? "");
      row.hidden = rules.every((rule) => rule.hidden);
      row.toggleAttribute("open", wanted !== "" && !row.hidden);
    }
    for (const rule of all(element, "[data-rule]")) {
      rule.toggleAttribute("open", ids.size === 1 && !rule.hidden);
    }
    const indices = [...ids].map((id) => this.rules[id]);
    const places = new Set(indices.flatMap(({ failing, testing }) => [...failing, ...testing]));
    this.cases.forEach((row, place) => (row.hidden = !(places.has(place) || mentions(row))));

    for (const section of all(element, "section")) {
      const parts = all(section, ".finding, details[data-row], #cases a");
      section.hidden = wanted !== "" && parts.every((part) => part.hidden);
    }
    const counts = { rules: ids.size, cases: this.cases.filter((row) => !row.hidden).length };
    one(element, "#matches").textContent = wanted ? say("matches", counts) : "";
  }
}
