// The matrices are markup already. This links their cases, and lists a rule's when it is opened.

import { all, html, link, one, words } from "page/dom.js";

/** @param {HTMLElement} report */
export function enliven(report) {
  const cases = all(report, "#cases a");
  for (const row of cases) row.setAttribute("href", link({ case: row.dataset.case ?? "" }));

  /** @type {(heading: string, places?: string) => HTMLElement[]} */
  const listed = (heading, places = "[]") => {
    const chips = /** @type {number[]} */ (JSON.parse(places)).map((place) => {
      const { case: id = "", status = "" } = cases[place].dataset;
      const title = cases[place].lastElementChild?.textContent ?? "";
      return html("a", { href: link({ case: id }), "data-status": status, title }, [id]);
    });
    return chips.length ? [html("h3", {}, [heading]), html("p", {}, chips)] : [];
  };
  for (const rule of all(report, "[data-rule]")) {
    const fill = () => {
      const { failing, reaching } = one(report, `data[value="${rule.dataset.rule}"]`).dataset;
      rule.append(
        html("div", { class: "chips" }, [
          ...listed(words.blamed, failing),
          ...listed(words.reaching, reaching),
        ]),
      );
    };
    rule.addEventListener("toggle", fill, { once: true });
  }

  const filter = /** @type {HTMLInputElement} */ (one(report, "#filter"));
  filter.addEventListener("input", () => {
    for (const row of cases)
      row.hidden = !row.textContent.toLowerCase().includes(filter.value.toLowerCase());
  });
}
