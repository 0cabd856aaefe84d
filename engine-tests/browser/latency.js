// Measures how soon a drop shows while the engine thinks: node engine-tests/browser/latency.js
//
// On the analysis board a search is always running. Each drop is timed from the browser's own
// timestamp of the mouse press to the end of the first frame that holds the piece, and to the end of
// the first that holds the server's answer too.

import { Board, SAMPLE, startBrowser, startServer } from "./harness.js";

/**
 * Runs in the page. It starts timing at the next press.
 * @param {string[]} selectors
 */
function timeUntilPainted(selectors) {
  /** @type {Promise<number>} */
  const pressed = new Promise((resolve) => {
    addEventListener("pointerdown", (event) => resolve(event.timeStamp), { once: true });
  });
  const times = selectors.map(async (selector) => {
    const start = await pressed;
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector(selector));
    // A task queued during a frame runs once that frame has been painted.
    await scheduler.postTask(() => {}, { priority: "user-blocking" });
    return performance.now() - start;
  });
  return { times: Promise.all(times) };
}

const server = await startServer();
const browser = await startBrowser();
try {
  const board = new Board(await browser.newPage({ baseURL: server.address }));
  await board.visit("/#variant=equinox");
  /** @type {number[][]} */
  const samples = [];
  for (const [ply, drop] of SAMPLE.entries()) {
    const square = drop.slice(2);
    await board.sees(".square.hot");
    await board.click("wb"[ply % 2] + drop[0]);
    // A person takes at least this long to reach the square.
    await board.page.waitForTimeout(300);
    const signs = [`[data-square=${square}] .piece`, `#moves [data-ply="${ply + 1}"]`];
    const timer = await board.page.evaluateHandle(timeUntilPainted, signs);
    await board.click(square);
    samples.push(await timer.evaluate(({ times }) => times));
  }
  for (const [column, name] of ["piece on the board", "server's answer shown"].entries()) {
    const sorted = samples.map((sample) => sample[column]).sort((one, two) => one - two);
    const [median, worst] = [sorted[sorted.length / 2], Math.max(...sorted)].map(Math.round);
    const prompt = `${sorted.filter((ms) => ms <= 50).length} of ${sorted.length} within 50 ms`;
    console.log(`${name}: median ${median} ms, worst ${worst} ms, ${prompt}`);
  }
} finally {
  await browser.close();
  await server.stop();
}
