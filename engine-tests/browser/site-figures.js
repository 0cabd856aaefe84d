// Measures the static site in Chromium, on Linux: its speed, how soon a search stops, the longest
// task of the page, and the memory of its tab.
// Usage: TABIYA_SITE=FOLDER node engine-tests/browser/site-figures.js

import { readFileSync } from "node:fs";

import { Board, SAMPLE, SITE, startBrowser } from "./harness.js";
import { startHost } from "./static-host.js";

const STOPS = 10;

/**
 * In the page. Runs searches side by side, and calls them off after so long, if they have not ended.
 * @param {{searches: [string, object][], ms?: number}} plan
 */
async function run({ searches, ms }) {
  /** @param {string} name */
  const load = (name) => import(new URL(`${name}.js`, document.scripts[0].src).href);
  const [{ search }, { searchPool }] = await Promise.all(["api", "site/workers"].map(load));
  const [controller, events] = [new AbortController(), /** @type {any[]} */ ([])];
  const hear = (/** @type {unknown} */ event) => events.push(event);
  const all = Promise.all(
    searches.map(([route, body]) => search(route, body, controller.signal, hear)),
  );
  await (ms ? Promise.race([all, new Promise((resolve) => setTimeout(resolve, ms))]) : all);
  const calledOff = performance.now();
  controller.abort();
  while (searchPool.busy.size > 0) await new Promise((resolve) => setTimeout(resolve, 4));
  return { lines: events.map(({ line }) => line), stopMs: performance.now() - calledOff };
}

/** In the page. With no signal, its Worker never looks up from the search. */
async function unstoppableBench() {
  const workers = await import(new URL("site/workers.js", document.scripts[0].src).href);
  const lines = /** @type {string[]} */ ([]);
  await workers.run(workers.searchPool, "bench", {}, (/** @type {any} */ it) =>
    lines.push(it.line),
  );
  return { lines };
}

const [host, browser] = await Promise.all([startHost(SITE ?? ""), startBrowser()]);
try {
  const page = await browser.newPage({ serviceWorkers: "block" });
  page.setDefaultTimeout(0);
  await page.addInitScript(() => {
    // As many Workers as any device gets.
    Object.defineProperty(navigator, "hardwareConcurrency", { value: 16 });
    const tasks = Object.assign(window, { longTasks: [0] }).longTasks;
    new PerformanceObserver((list) =>
      tasks.push(...list.getEntries().map((it) => it.duration)),
    ).observe({ type: "longtask" });
  });
  await new Board(page).visit(host.address);
  const session = await browser.newBrowserCDPSession();
  /** The busiest renderer is the tab's. */
  const tab = async () => {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    return processInfo
      .filter(({ type }) => type === "renderer")
      .sort((a, b) => b.cpuTime - a.cpuTime)[0];
  };
  /** @type {(searches: [string, object][], ms?: number) => ReturnType<typeof run>} */
  const ask = (searches, ms) => page.evaluate(run, { searches, ms });

  for (const round of ["cold", "warm", "stoppable"]) {
    const before = (await tab()).cpuTime;
    const { lines } = await (round === "stoppable"
      ? ask([["bench", {}]])
      : page.evaluate(unstoppableBench));
    const seconds = (await tab()).cpuTime - before;
    console.log(`${round} bench: ${lines.at(-1)}, in ${seconds.toFixed(2)} s of processor time`);
    if (round === "warm") console.log(lines.slice(0, -1).join("\n"));
  }

  await page.evaluate("longTasks.length = 1");
  const [drops, play] = [SAMPLE.slice(0, 28), SAMPLE].map((moves) => ({
    game: { variant: "equinox", moves },
  }));
  const stops = [];
  for (let round = 0; round < STOPS; round++) {
    stops.push(Math.round((await ask([["analysis", play]], 200 + 7 * round)).stopMs));
  }
  console.log(`stops, in ms: ${stops.sort((a, b) => a - b).join(" ")}`);

  // Every Worker gets both networks and its tables.
  await ask(
    [
      ["analysis", drops],
      ["why", drops],
    ],
    4000,
  );
  await ask(
    [
      ["review", { ...drops, effort: 2 }],
      ["hint", play],
    ],
    2000,
  );
  const memory = readFileSync(`/proc/${(await tab()).id}/status`, "utf8");
  console.log(`${page.workers().length} Workers`, memory.match(/^(VmHWM|VmRSS|RssAnon).*/gm));
  console.log(`longest task over 50 ms: ${await page.evaluate("Math.max(...longTasks)")}`);
} finally {
  await browser.close();
  host.stop();
}
