// One case: what it is, where its traces came from, and what was found.

import { html, one, words } from "page/dom.js";
import { legend } from "page/lane.js";
import { Chart } from "page/timeline.js";

/** @import { Outcome, Side, Timeline } from "./types.d.ts" */

/** @type {(label: string, text: string) => HTMLElement} */
const finding = (label, text) =>
  html("p", { class: "finding" }, [html("b", {}, [label]), " ", text]);

/** @param {Outcome} outcome */
function findings({ tick, actor, what, expected, actual, error, lacks, not_looked_at }) {
  const found = [];
  if (tick !== undefined) {
    const code = (/** @type {string | null | undefined} */ text) =>
      html("code", {}, [text ?? words.nothing]);
    const where = [`${words.tick} ${tick}`, actor, what].filter(Boolean).join(" · ");
    const parts = [
      ` ${where}: ${words.expected} `,
      code(expected),
      `, ${words.got} `,
      code(actual),
    ];
    found.push(
      html("button", { class: "finding", "data-key": "d" }, [
        html("b", {}, [words.divergence]),
        ...parts,
      ]),
    );
  }
  if (error) found.push(finding([error.file, error.line].filter(Boolean).join(":"), error.cause));
  if (lacks) found.push(finding(words.lacks, lacks));
  if (not_looked_at) found.push(finding(words.not_looked_at, not_looked_at.join(", ")));
  return found;
}

/**
 * @param {HTMLElement} page
 * @param {Timeline} timeline
 * @param {URLSearchParams} place
 * @param {AbortSignal} signal ends when the page shows something else
 */
export function showCase(page, timeline, place, signal) {
  const { outcome, origin } = timeline;
  page.replaceChildren(
    /** @type {HTMLTemplateElement} */ (one(document, "#case-template")).content.cloneNode(true),
  );
  const isStored = origin !== "deviating" && origin !== "first_run" && outcome.golden !== null;
  const source = isStored && outcome.golden?.source;
  one(page, ".back").hidden = !document.getElementById("report");
  one(page, ".id").textContent = outcome.id;
  one(page, "h1").textContent = outcome.title;
  one(page, ".origin").textContent = words[`origin_${origin}`] + (source ? ` (${source})` : "");
  one(page, ".findings").append(...findings(outcome));
  one(page, ".source pre").textContent = timeline.yaml;
  const status = one(page, ".status");
  status.textContent = outcome.status.toUpperCase();
  status.dataset.status = outcome.status;
  // Agreeing with our engine is no verdict.
  status.hidden = origin === "no_golden" && !document.getElementById("report");

  /** @type {Side[]} */
  const sides = [];
  const standIn = origin === "first_run" ? words.first_run : words.engine;
  if (timeline.has_golden) sides.push({ key: "golden", label: isStored ? words.golden : standIn });
  const alone = one(page, ".stage").dataset.subject ?? "";
  if (timeline.has_subject)
    sides.push({ key: "subject", label: timeline.has_golden ? words.subject : alone });
  if (timeline.lanes.length === 0) {
    one(page, ".chart").hidden = one(page, ".inspector").hidden = true;
    return;
  }
  one(page, ".stage").classList.toggle("resources", timeline.lanes[0].name === null);
  one(page, ".legend").append(...legend(timeline.lanes.some((lane) => lane.peer !== null)));
  new Chart(page, timeline, sides, signal).open(place);
}
