// Shows what the address names: `#case=ID&tick=N&actor=NAME`, or else the matrices.

import { showCase } from "page/case.js";
import { unpack } from "page/data.js";
import { all, html, one, words } from "page/dom.js";
import { enliven } from "page/report.js";

const report = document.getElementById("report");
const page = one(document, "#case");
const packed = new Map(
  all(document, "script[data-case]").map((script) => [script.dataset.case, script]),
);
let shown = new AbortController();
let reportScroll = 0;

async function route() {
  shown.abort();
  const { signal } = (shown = new AbortController());
  const place = new URLSearchParams(location.hash.slice(1));
  const id = place.get("case") ?? (report ? undefined : [...packed.keys()][0]);
  const script = packed.get(id);
  const timeline = script && (await unpack(script.textContent));
  if (signal.aborted) return;

  if (report && !report.hidden) reportScroll = scrollY;
  if (report) report.hidden = id !== undefined;
  page.hidden = id === undefined;
  document.title = id ?? words.title;
  scrollTo(0, page.hidden ? reportScroll : 0);
  if (timeline) showCase(page, timeline, place, signal);
  else
    page.replaceChildren(
      html("h1", {}, [`${words.no_such_case}: ${id}`]),
      html("a", { href: "#" }, [words.back]),
    );
}

history.scrollRestoration = "manual";
if (report) enliven(report);
addEventListener("hashchange", route);
await route();
