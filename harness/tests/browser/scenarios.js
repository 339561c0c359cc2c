// Runs inside the pages that main.rs writes, as a reader would use them.

import { all, one } from "page/dom.js";
import { tooFaint } from "./contrast.js";
import * as reader from "./reader.js";

const { count, drawn, has, isInView, openCase, press, same, shown, texts, until, visible } = reader;

const MARKUP = '</script><img src=x onerror=alert(1)> &amp; "{{ 7 }}';
const CONTROLS = "a[href], button, input, summary, [tabindex='0']";

const tick = () => Number(one(document, ".lanes").ariaValueNow);
const focused = () => /** @type {HTMLElement} */ (document.activeElement);
const caseLinks = () => all(document, "#cases a").map((link) => link.getAttribute("href") ?? "");
/** @type {(side: string, row: string, part: string) => string} */
const inRow = (side, row, part) => `.plot [data-side=${side}][data-row=${row}] ${part}`;

/** @param {Element} element */
function middleOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

/** The kinds of mark in a card that its legend lacks. @param {HTMLElement} card */
function withoutLegend(card) {
  const explained = all(card, ".legend li").map((entry) => entry.dataset.mark);
  const marks = all(card, ":is(.plot, .map > svg) :is(path, rect, circle)");
  return marks.map((mark) => mark.classList[0]).filter((kind) => !explained.includes(kind));
}

/** Tabs once through all that can be used, and gives what was passed over or showed no focus. */
async function missedByTab() {
  const controls = visible(CONTROLS);
  const missed = new Set(controls);
  for (let times = 0; times < controls.length + 2; times++) {
    await press("Tab");
    const { outlineStyle, opacity } = getComputedStyle(focused());
    if (outlineStyle === "solid" && opacity === "1") missed.delete(focused());
  }
  return [...missed].map((control) => control.textContent || control.className);
}

/** @type {Record<string, () => Promise<void>>} */
const scenarios = {
  async findings_come_first() {
    has(texts(".state")[0], "3 findings");
    same(texts("#report h2")[0], "Findings, in the order to mend them");
    same(isInView(one(document, ".finding h3")), true);
    const findings = visible(".finding");
    same(findings.map((it) => it.dataset.rules).sort(), [
      "event.effect",
      "loop.count",
      "travel.move",
    ]);
    const counts = texts(".finding h3 small").map((text) => parseInt(text));
    same(
      counts,
      counts.toSorted((a, b) => b - a),
    );
    for (const [index, finding] of findings.entries()) {
      has(finding.textContent, "known mistake");
      const id = one(finding, ".simplest code").textContent;
      await openCase(one(finding, ".simplest").getAttribute("href") ?? "");
      same(texts(".id"), [id]);
      has(texts(".explanation")[0], `Finding ${index + 1}: ${finding.dataset.rules}`);
    }
  },

  async cause_is_in_view() {
    for (const width of [1400, 400]) {
      await reader.useWindow(width, "light");
      await openCase("case=event/effects");
      has(texts(".explanation")[0], "effect-not-turned");
      const parts = [".says", ".readings mark", ".explanation b", ".chosen .cause.shape"];
      same(
        parts.filter((part) => !isInView(visible(part)[0])),
        [],
      );
    }
    // Of the effect's record, only the coordinates that differ are marked.
    for (const marks of [".readings mark", "[data-field=records] mark"]) {
      same(
        texts(marks).map((text) => isFinite(Number(text))),
        [true, true, true, true],
      );
    }
    await openCase("case=loop/count");
    same([count(".plot .cause.shape") > 0, count(".plot .consequence")], [true, 1]);
    await press("End");
    same([count("[data-differs=cause]"), count("[data-differs=consequence]") > 0], [0, true]);
  },

  async link_restores_the_view() {
    await shown(".plot");
    const view = () => [tick(), texts(".axis text"), texts(".chosen .name")];
    same([tick(), texts(".axis text").at(0), texts(".axis text").at(-1)], [20, "10", "28"]);
    one(document, "[data-key=d]").click();
    one(document, "[data-key='+']").click();
    await until("the address", () => location.hash.includes("tick=51"));
    const [before, address] = [view(), location.hash];
    same(address, "#case=loop/count&tick=51&actor=hero&from=46&to=55");
    await openCase(address);
    same(view(), before);
  },

  async filter() {
    for (const wanted of ["loop.count", "extra-loop"]) {
      await reader.type("#filter", wanted);
      same(
        visible("[data-rule]").map((it) => it.dataset.rule),
        ["loop.count"],
      );
      same(
        visible(".finding").map((it) => it.dataset.rules),
        ["loop.count"],
      );
      const cases = all(document, "#cases a:not([hidden])").map((it) => it.dataset.case);
      same(cases, ["loop/count", "loop/speed"]);
      has(texts("[data-rule] .chips")[0], "loop/count");
    }
    await reader.type("#filter", "hit from the front");
    same(
      all(document, "#cases a:not([hidden])").map((it) => it.dataset.case),
      ["hit/front"],
    );
  },

  async hit_stop_has_its_length() {
    await shown(".plot");
    // The motion's StiffenTime is 0.08, and stops both actors.
    same(texts(inRow("golden", "hit_stop", "text")), ["80 ms", "80 ms"]);
    same(texts(".gutter [data-row=hit_stop]")[0], "hit-stop");
    const kinds = ["sweep", "combo", "buffer", "hit_stop", "queue", "hit", "event", "sound"];
    same(
      kinds.filter((kind) => count(`.plot [data-side=golden] .${kind}`) === 0),
      [],
    );
  },

  async keyboard_alone() {
    same(await missedByTab(), []);
    const link = one(document, ".finding[data-rules='travel.move'] .simplest");
    while (focused() !== link) await press("Tab");
    await press("Enter");
    await shown(".plot");
    same([focused().className, getComputedStyle(focused()).outlineStyle], ["lanes", "solid"]);
    for (const key of ["+", "ArrowDown", "End", "0", "d"]) await press(key);
    same(focused().className, "lanes");
    same(await missedByTab(), []);

    while (!focused().matches(".map button")) await press("Tab");
    await press("Enter");
    same(focused().ariaPressed, "true");
    while (!focused().matches(".back")) await press("Tab", true);
    await press("Enter");
    await shown("#report");
    same([focused() === link, isInView(link)], [true, true]);
  },

  async narrow_light_and_dark() {
    const sideways = () =>
      document.documentElement.scrollWidth - document.documentElement.clientWidth;
    for (const scheme of /** @type {const} */ (["light", "dark"])) {
      await reader.useWindow(400, scheme);
      location.hash = "";
      await shown("#report");
      for (const part of all(document, "details")) part.toggleAttribute("open", true);
      await drawn();
      same([scheme, sideways(), tooFaint()], [scheme, 0, []]);
      for (const part of all(document, "details")) part.toggleAttribute("open", false);
      for (const link of caseLinks()) {
        await openCase(link);
        await press("End");
        const unexplained = visible(".chart, .map").flatMap(withoutLegend);
        same([scheme, link, sideways(), tooFaint(), unexplained], [scheme, link, 0, [], []]);
      }
    }
  },

  async map() {
    await shown(".map .facing");
    /** @param {string} side */
    const runner = (side) => middleOf(visible(`.map [data-side=${side}] .facing`)[1]);
    const apart = () =>
      Math.hypot(
        runner("golden").x - runner("subject").x,
        runner("golden").y - runner("subject").y,
      );
    await press("Home");
    const start = runner("golden");
    same([apart() < 1, count(".map > svg .destination")], [true, 0]);
    // The port's character runs off along an axis, and the client's arrives at the flag's foot.
    for (let times = 0; times < 3; times++) await press("ArrowRight", true);
    same(apart() > 20, true);
    await press("End");
    const flag = one(document, ".map > svg .destination").getBoundingClientRect();
    const end = runner("golden");
    same(Math.hypot(end.x - flag.left, end.y - flag.bottom) < 15, true);
    same(Math.hypot(end.x - start.x, end.y - start.y) > 20, true);
    same(
      [count(".map [data-side=golden] .body") > 0, count(".map > svg .subject_path") > 0],
      [true, true],
    );

    await openCase("case=walk/wall");
    same(count(".map > svg .blocked"), 1);
    await openCase("case=flight/arrow");
    const seen = new Set();
    for (let times = 0; times < Number(one(document, ".lanes").ariaValueMax); times++) {
      await press("ArrowRight");
      seen.add(["fly", "impact"].map((it) => count(`.map [data-side=golden] .${it}`)).join());
    }
    same([...seen].slice(0, 3), ["0,0", "1,0", "0,1"]);
    await openCase("case=hit/front");
    same(count(".map"), 0);
  },

  async packets() {
    await shown(".plot");
    same(texts(inRow("both", "packets_in", "text")), ["gc_add"]);
    same(count(inRow("both", "input", ".input")) > 0, true);
    for (const side of ["golden", "subject"]) {
      has(texts(inRow(side, "packets_out", "text")).join(), "move move");
    }
    await openCase("case=remote/wait");
    has(texts(inRow("both", "packets_in", "text")).join(), "gc_move wait");
  },

  async chinese() {
    /** Three words in a row, or one that only a sentence has. @param {string} text */
    const english = (text) =>
      text.match(/\b[A-Z]?[a-z]+ [a-z]+ [a-z]+\b|(?<![\w./-])(the|of|is|and|not)(?![\w./-])/g) ??
      [];
    const englishInView = () => {
      const parts = visible("main :not(pre, .inspector td *, .plot *, .readings dd *)");
      const own = parts.flatMap((it) => [...it.childNodes].filter((node) => node instanceof Text));
      const labels = all(document, "[aria-label], [title]").map((it) => it.ariaLabel ?? it.title);
      return [...own.map((node) => node.data), ...labels].flatMap(english);
    };
    for (const part of all(document, "details")) part.toggleAttribute("open", true);
    await drawn();
    same([document.documentElement.lang, englishInView()], ["zh-CN", []]);
    for (const link of caseLinks()) {
      await openCase(link);
      same([link, englishInView()], [link, []]);
    }
  },

  async timeline() {
    const plot = (await shown(".plot")).getBoundingClientRect();
    same(texts(".origin"), ["captured from the client's code"]);
    const motions = (/** @type {string} */ side) => texts(inRow(side, "motion", "text"));
    same([motions("golden"), motions("subject")], [["SKILL_1", "WAIT"], ["SKILL_1"]]);
    const rewinds = ["golden", "subject"].map((side) => visible(inRow(side, "motion", ".rewind")));
    same(
      rewinds.map((it) => it.length),
      [2, 3],
    );
    same(
      Math.abs(middleOf(rewinds[1][2]).x - middleOf(one(document, ".plot .cause.shape")).x) < 1,
      true,
    );
    same(texts("[data-differs] th"), ["records", "time", "frame", "loops"]);
    same(texts("[data-field=time] td"), ["0.43099996", "0.216"]);
    has(texts(".explanation")[0], "extra-loop");

    const ticks = [];
    for (const key of ["ArrowLeft", "End", "ArrowRight", "Home", "ArrowRight", "d"]) {
      await press(key);
      ticks.push(tick());
    }
    same(ticks, [50, 79, 79, 0, 1, 51]);
    await press("ArrowLeft", true);
    same([tick(), count("[data-differs]")], [41, 0]);

    const lanes = one(document, ".lanes");
    const clientX = plot.left + (plot.width * 70.5) / 80;
    lanes.dispatchEvent(new PointerEvent("pointermove", { clientX }));
    same([tick(), texts("[data-field=motion] td")], [70, ["GENERAL/WAIT", "GENERAL/SKILL_1"]]);
    lanes.dispatchEvent(new PointerEvent("pointerleave"));
    same(tick(), 41);
    await press("+");
    same(motions("golden"), ["SKILL_1"]);
  },

  async markup() {
    same(texts(".remark"), [MARKUP, "javascript:alert(1)", "src/a loop.gd:7"]);
    same(
      visible("a.remark").map((it) => it.getAttribute("href")),
      ["src/a%20loop.gd#L7"],
    );
    has(texts(".finding")[0], MARKUP);
    same(one(document, "#cases a").lastElementChild?.textContent, MARKUP);
    await openCase(caseLinks()[0]);
    same([texts(".id"), texts("#case h1"), texts(".name")], [["a&b #1"], [MARKUP], [MARKUP]]);
    same(texts("[data-field=motion] td"), ["null", MARKUP]);
    same([all(document, "img").length, texts(".origin")], [0, ["of unknown origin"]]);
  },

  async peers() {
    await shown("[data-lane='2'] .plot");
    same(texts(".peer, .name").slice(0, 5), ["Node ann", "hero", "hound", "Node bob", "hero"]);
    /** @type {(lane: number, part: string) => string} */
    const inLane = (lane, part) => `[data-lane='${lane}'] [data-side=golden] ${part}`;
    same([count(inLane(0, ".correction")), count(inLane(2, ".correction"))], [1, 0]);
    same([texts(inLane(2, "text")).includes("novelty"), count(inLane(2, ".sweep"))], [true, 1]);
  },

  async crowd() {
    await shown(".plot");
    same([count(".lane"), count(".plot") < 30, count("[data-side=golden]")], [200, true, 0]);
    same(texts(".gutter [data-row=motion]")[0], "Engine");
    same(texts(".origin"), ["none: nothing here was captured from the client"]);
    for (let times = 0; times < 20; times++) await press("ArrowDown", true);
    await shown("[data-lane='199'].chosen .plot");
    same(count("[data-lane='0'] .plot"), 0);
  },
};

/** @param {string} name */
export async function play(name) {
  await scenarios[name]();
  return "passed";
}
