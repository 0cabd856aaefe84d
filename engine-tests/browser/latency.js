// Measures how soon the page answers while the engine thinks: node engine-tests/browser/latency.js
//
// The game has 2,000 nodes, and is analysed, so a search is always running. Each action is timed from
// the browser's own timestamp of the press to the end of the first frame that shows its result.

import { Board, SAMPLE, linkTo, startBrowser, startServer } from "./harness.js";

const NODES = 2000;
const PLAYED = 200;
/** So many among the drops, and as many at the end of the game. */
const STEPS = 25;
const TARGET_MS = 50;

/**
 * Runs in the page. It starts timing at the next press.
 * @param {string[]} selectors
 */
function timeUntilPainted(selectors) {
  /** @type {Promise<number>} */
  const pressed = new Promise((resolve) => {
    for (const name of ["pointerdown", "keydown"]) {
      addEventListener(name, (event) => resolve(event.timeStamp), { once: true });
    }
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

/**
 * Runs in the page. It plays on at random, and hangs commented variations all over the game.
 * @param {number[]} sizes
 */
async function grow([played, nodes]) {
  /** @param {string} name */
  const load = (name) => import(`/${name}.js`);
  const [api, { state }, { open }, games, trees] = await Promise.all(
    ["api", "state", "game/changes", "game/game", "game/tree"].map(load),
  );
  let [game, bits] = [state.game, 1];
  /** @type {(some: any[]) => any} */
  const pick = (some) =>
    some[((bits = (Math.imul(bits, 1664525) + 1013904223) >>> 0) >>> 8) % some.length];
  const known = new Map();
  while (game.tree.nodes.size <= nodes) {
    const isMain = trees.mainLine(game.tree).length < played;
    const forks = game.tree.nodes.size % 8 === 0;
    const fork = () => pick([...game.tree.nodes.keys()]);
    const cursor = isMain ? game.tree.end : forks ? fork() : game.cursor;
    const score = games.scoreOf(game, cursor);
    const legal = known.get(cursor) ?? (await api.position(score)).legal;
    const after = await api.position(score, pick(legal).uci);
    if (after.ending) game = { ...game, cursor: isMain ? cursor : fork() };
    else if (isMain) game = games.extended(game, after.moves[0], 0);
    else game = games.explored({ ...game, cursor }, after.moves[0]);
    if (!after.ending) known.set(game.cursor, after.legal);
    if (forks) game.tree = trees.withNotes(game.tree, game.cursor, { comment: "Worth a look." });
  }
  await open({ ...game, cursor: game.tree.root });
}

/** @type {(names: string[], samples: number[][]) => void} */
function report(names, samples) {
  for (const [column, name] of names.entries()) {
    const times = samples.map((sample) => sample[column]).sort((one, two) => one - two);
    const [median, worst] = [times[times.length >> 1], Math.max(...times)].map(Math.round);
    const prompt = `${times.filter((ms) => ms <= TARGET_MS).length} of ${times.length}`;
    console.log(
      `${name}: median ${median} ms, worst ${worst} ms, ${prompt} within ${TARGET_MS} ms`,
    );
  }
}

const server = await startServer();
const browser = await startBrowser();
try {
  const board = new Board(await browser.newPage({ baseURL: server.address }));
  const { page } = board;
  const meter = await page.context().newCDPSession(page);
  await meter.send("Performance.enable", { timeDomain: "threadTicks" });
  // Unlike the time on the clock, this means something on a busy machine.
  const processorTime = async () => {
    const { metrics } = await meter.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN);
  };
  /** @type {(signs: string[], act: () => Promise<void>) => Promise<number[]>} */
  const time = async (signs, act) => {
    const timer = await page.evaluateHandle(timeUntilPainted, signs);
    const before = await processorTime();
    await act();
    const times = await timer.evaluate(({ times }) => times);
    return [...times, (await processorTime()) - before];
  };
  await board.visit(linkTo("equinox", SAMPLE));
  await page.click("#mode-play");
  await page.evaluate(grow, [PLAYED, NODES]);
  await page.click("#mode-analyse");

  const steps = [];
  for (const start of [1, PLAYED - STEPS]) {
    await page.dispatchEvent(`#moves [data-ply="${start}"]`, "click");
    await board.reaches(start);
    for (let ply = start + 1; ply <= start + STEPS; ply++) {
      await page.waitForTimeout(100);
      const sign = `#moves [data-ply="${ply}"][aria-current]`;
      steps.push(await time([sign], () => page.keyboard.press("ArrowRight")));
    }
  }
  report(["a step", "the page's processor time for it"], steps);

  // The mirror image of the game's setup is a new variation.
  const drops = [];
  await page.keyboard.press("Home");
  for (const [ply, drop] of SAMPLE.entries()) {
    const square = "hgfedcba"["abcdefgh".indexOf(drop[2])] + drop[3];
    await board.sees(".square.hot");
    await board.click("wb"[ply % 2] + drop[0]);
    // A person takes at least this long to reach the square.
    await page.waitForTimeout(300);
    const signs = [
      `#board [data-square=${square}] .piece`,
      `.seat.${ply % 2 ? "white" : "black"}.to-move`,
    ];
    drops.push(await time(signs, () => board.click(square)));
  }
  report(
    ["a drop on the board", "its place in the tree", "the page's processor time for both"],
    drops,
  );
} finally {
  await browser.close();
  await server.stop();
}
