// Runs inside the pages that main.rs writes, as a reader would use them.

import { all, one } from "page/dom.js";

const MARKUP = '</script><img src=x onerror=alert(1)> &amp; "{{ 7 }}';

/** @type {(selector: string) => string[]} */
const texts = (selector) => all(document, selector).map((element) => element.textContent);
/** @type {(selector: string) => number} */
const count = (selector) => all(document, selector).length;
/** @type {(key: string, shiftKey?: boolean) => boolean} */
const press = (key, shiftKey) =>
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, bubbles: true }));
const tick = () => Number(one(document, ".lanes").ariaValueNow);

/** @param {unknown} actual @param {unknown} expected */
function same(actual, expected) {
  const [got, wanted] = [actual, expected].map((value) => JSON.stringify(value));
  if (got !== wanted) throw new Error(`expected ${wanted}, got ${got}`);
}

/** @param {string} selector */
async function shown(selector) {
  for (let tries = 0; count(selector) === 0; tries++) {
    if (tries > 3000) throw new Error(`there is no ${selector}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return one(document, selector);
}

/** @type {Record<string, () => Promise<void>>} */
const scenarios = {
  async divergence() {
    await shown(".plot");
    same(texts(".origin")[0].startsWith("captured from the client's code"), true);
    same([texts(".golden .motion"), texts(".subject .motion")], [["SKILL_1", "WAIT"], ["SKILL_1"]]);
    same([count(".golden .rewind"), count(".subject .rewind")], [2, 3]);
    same(texts("tr.differs th"), ["time", "frame", "loops", "records"]);
    same(texts("[data-field=time] td"), ["0.43099996", "0.216"]);
    const [first, extra, golden] = [".first", ".subject .rewind", ".golden"].map((selector) =>
      all(document, selector).slice(-1)[0].getBoundingClientRect(),
    );
    const middle = extra.left + extra.width / 2;
    same([first.left < middle && middle < first.right, golden.bottom < extra.top], [true, true]);
  },

  async keyboard() {
    const plot = (await shown(".plot")).getBoundingClientRect();
    const ticks = ["ArrowLeft", "End", "ArrowRight", "Home", "ArrowRight", "d"].map(
      (key) => (press(key), tick()),
    );
    same(ticks, [50, 79, 79, 0, 1, 51]);
    press("ArrowLeft", true);
    same([tick(), count("tr.differs")], [41, 0]);

    const lanes = one(document, ".lanes");
    lanes.dispatchEvent(
      new PointerEvent("pointermove", { clientX: plot.left + (plot.width * 70.5) / 80 }),
    );
    same([tick(), texts("[data-field=motion] td")], [70, ["GENERAL/WAIT", "GENERAL/SKILL_1"]]);
    lanes.dispatchEvent(new PointerEvent("pointerleave"));
    same(tick(), 41);
    press("+");
    same(texts(".golden .motion"), ["SKILL_1"]);
  },

  async matrices() {
    await shown("#cases a[href]");
    same(count(".equivalence > details"), 9);
    const row = one(document, "[data-row=loops]");
    same(one(row, ".status").textContent, "FAIL");
    one(row, "summary").click();
    one(row, "[data-rule='loop.count'] summary").click();
    (await shown(".chips a[data-status=fail]")).click();
    await shown(".plot");
    same([location.hash, tick(), one(document, "#report").hidden], ["#case=loop/count", 51, true]);

    location.hash = "case=hit/front&tick=15&actor=hound";
    await shown("[data-lane='1'].chosen .plot");
    same([tick(), texts(".name")], [15, ["hero", "hound"]]);
    const drawn = [
      ".sweep",
      ".combo",
      ".buffer",
      ".hit_stop",
      ".queue",
      ".hit",
      ".event",
      ".sound",
    ];
    same(
      drawn.filter((kind) => count(`.golden ${kind}`) === 0),
      [],
    );
    one(document, ".back").click();
    await shown("#report:not([hidden])");
  },

  async markup() {
    const link = await shown("#cases a[href]");
    same(texts(".remark"), [MARKUP, "javascript:alert(1)", "src/loop.gd"]);
    same(texts("a.remark"), ["src/loop.gd"]);
    same(link.lastElementChild?.textContent, MARKUP);
    link.click();
    await shown(".plot");
    same([texts(".id"), texts("#case h1"), texts(".name")], [["a&b #1"], [MARKUP], [MARKUP]]);
    same(texts("[data-field=motion] td"), ["null", MARKUP]);
    same([count("img"), texts(".origin")], [0, ["of unknown origin"]]);
  },

  async peers() {
    await shown("[data-lane='2'] .plot");
    same(texts(".peer, .name").slice(0, 5), ["Node ann", "hero", "hound", "Node bob", "hero"]);
    same(
      [count("[data-lane='0'] .golden .correction"), count("[data-lane='2'] .correction")],
      [1, 0],
    );
    same(texts("[data-lane='2'] .golden text").includes("novelty"), true);
    same(count("[data-lane='2'] .golden .sweep"), 1);
  },

  async crowd() {
    await shown(".plot");
    same([count(".lane"), count(".plot") < 30, count(".golden")], [200, true, 0]);
    same(
      [texts(".side")[0], texts(".origin")],
      ["Engine", ["none: nothing here was captured from the client"]],
    );
    for (let times = 0; times < 20; times++) press("ArrowDown", true);
    await shown("[data-lane='199'].chosen .plot");
    same(count("[data-lane='0'] .plot"), 0);
  },
};

/** @param {string} name */
export async function play(name) {
  await scenarios[name]();
  console.log("scenario passed");
}
