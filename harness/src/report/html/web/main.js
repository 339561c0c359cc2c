// Shows what the address names: `#case=ID`, with a place in it, or else the report.

import { showCase } from "page/case.js";
import { unpack } from "page/data.js";
import { all, html, one, say, words } from "page/dom.js";
import { Report } from "page/report.js";

const reportElement = document.getElementById("report");
const report = reportElement && new Report(reportElement);
const page = one(document, "#case");
const scripts = all(document, "script[data-case]");
const packed = new Map(scripts.map((script) => [script.dataset.case, script]));
let shown = new AbortController();

/** @param {string} id */
function showMissing(id) {
  const back = html("a", { href: "#" }, [words.back]);
  page.replaceChildren(html("h1", {}, [say("no_such_case", { id })]), back);
  back.focus();
}

async function route() {
  shown.abort();
  const { signal } = (shown = new AbortController());
  const place = new URLSearchParams(location.hash.slice(1));
  const id = place.get("case") ?? (report ? undefined : scripts[0].dataset.case);
  if (id === undefined) {
    page.hidden = true;
    document.title = words.title;
    report?.show(place);
    return;
  }
  const script = packed.get(id);
  const timeline = script && (await unpack(script.textContent));
  if (signal.aborted) return;

  report?.hide();
  page.hidden = false;
  document.title = id;
  scrollTo(0, 0);
  if (timeline) showCase(page, timeline, place, signal);
  else showMissing(id);
  page.querySelector(".back")?.setAttribute("href", report?.address() ?? "#");
}

history.scrollRestoration = "manual";
addEventListener("hashchange", route);
await route();
