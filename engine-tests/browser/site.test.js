// What only the static site does: downloads, working offline, updates, frames, and the engine itself.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cp, mkdtemp, readFile, readdir, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";

import { BINARY, SAMPLE, SITE, linkTo, startServer, useBoard } from "./harness.js";
import { startHost } from "./static-host.js";

/** @import { TestContext } from "node:test" */
/** @import { Board } from "./harness.js" */

const KEEPING = /** @type {const} */ ({ serviceWorkers: "allow" });

/**
 * Every event of a search, or those that come before it is called off.
 * @type {(board: Board, route: string, body: object, most?: number) => Promise<any[]>}
 */
const eventsOf = ({ page }, route, body, most = Infinity) =>
  page.evaluate(
    async ({ route, body, most }) => {
      const { search } = await import(new URL("api.js", document.scripts[0].src).href);
      const [controller, events] = [new AbortController(), /** @type {unknown[]} */ ([])];
      const hear = (/** @type {unknown} */ event) =>
        events.push(event) < most || controller.abort();
      await search(route, body, controller.signal, hear).catch(
        (/** @type {unknown} */ error) => controller.signal.aborted || Promise.reject(error),
      );
      return events;
    },
    { route, body, most },
  );

/** Waits until the browser has kept the page and so many networks. @type {(board: Board, networks: number) => Promise<void>} */
async function keeps({ page }, networks) {
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  while ((await keptFiles(page)).filter((url) => url.includes("/networks/")).length < networks) {
    await page.waitForTimeout(500);
  }
}

/** @param {import("playwright-core").Page} page */
const keptFiles = (page) =>
  page.evaluate(async () => {
    const all = (await caches.keys()).map(async (name) => (await caches.open(name)).keys());
    return (await Promise.all(all)).flat().map(({ url }) => url);
  });

/** @param {Board} board */
const versionOf = ({ page }) => page.evaluate(() => document.scripts[0].src.split("/").at(-2));

/** The site as a later build would leave it, with other names for its files. @type {(t: TestContext, site: string) => Promise<string>} */
async function laterBuild(t, site) {
  const folder = await mkdtemp(join(tmpdir(), "tabiya-site-"));
  t.after(() => rm(folder, { recursive: true }));
  await cp(site, folder, { recursive: true });
  const [version] = await readdir(join(folder, "app"));
  const network =
    (await readdir(join(folder, "networks"))).find((it) => /^placement/.test(it)) ?? "";
  await rename(join(folder, "app", version), join(folder, "app/later"));
  await rename(join(folder, "networks", network), join(folder, "networks/placement-later.bin"));
  for (const name of [
    "index.html",
    "service-worker.js",
    "app/later/index.html",
    "app/later/site/release.js",
  ]) {
    const text = await readFile(join(folder, name), "utf8");
    await writeFile(
      join(folder, name),
      text.replaceAll(version, "later").replaceAll(network, "placement-later.bin"),
    );
  }
  return folder;
}

describe("the static site", { skip: !SITE && "needs TABIYA_SITE" }, () => {
  const [site, openBoard] = [SITE ?? "", useBoard("--nodes", "3000")];

  /** @type {(t: TestContext, settings?: object) => ReturnType<typeof startHost>} */
  async function ownHost(t, settings = { nodes: 3000 }) {
    const host = await startHost(site, settings);
    t.after(host.stop);
    return host;
  }

  test("bench counts the nodes of the native build", async () => {
    const total = (await eventsOf(await openBoard(), "bench", {})).at(-1).line;
    const native = execFileSync(BINARY, ["bench"], { encoding: "utf8" });
    assert.equal(total.split(" ")[0], /(\d+) nodes \d+ nps\s*$/.exec(native)?.[1]);
  });

  test("a review is the server's, event for event", async (t) => {
    const server = await startServer("--nodes", "20000");
    t.after(server.stop);
    const request = { game: { variant: "equinox", moves: [...SAMPLE, "Bxh7+", "Kxh7", "e4"] } };
    const reviews = [];
    for (const { address } of [server, await ownHost(t, { nodes: 20000 })]) {
      reviews.push(await eventsOf(await openBoard(address), "review", request));
    }
    const { drops, moves } = reviews[0].at(-1).review;
    assert.ok([...drops, ...moves].some(({ judgement }) => judgement));
    // The site's events start again after a download.
    assert.deepEqual(reviews[1].slice(-reviews[0].length), reviews[0]);
  });

  test("a search that is called off frees its Workers, and they are used again", async (t) => {
    const board = await openBoard((await ownHost(t, {})).address);
    const request = { game: { variant: "equinox", moves: [] } };
    // Each of these would run for 30 seconds, and there are at most three Workers for them.
    for (let round = 0; round < 6; round++) {
      const [first, second] = await eventsOf(board, "analysis", request, 2);
      assert.deepEqual([first.depth, second.depth], [1, 2]);
      assert.ok(!JSON.stringify(second.heat).includes("unranked"));
    }
    assert.ok(board.page.workers().length <= 4);
  });

  for (const variant of ["equinox", "randomopening"])
    test(`the first drops of ${variant} take one network, which is fetched once`, async (t) => {
      const host = await ownHost(t);
      const board = await openBoard(host.address);
      await board.start({ variant, opponent: "engine", side: "black" });
      await board.reaches(1);
      await board.visit(host.address);
      await board.play(variant === "equinox" ? "Nf6" : "h7");
      await board.reaches(3);
      const fetched = host.log.filter(({ path }) => path.startsWith(`networks/${variant}`));
      assert.equal(fetched.length, 1);
      const needed = host.log.slice(0, host.log.indexOf(fetched[0]) + 1);
      const sizes = needed.map(
        async ({ path }) => gzipSync(await readFile(join(site, path))).length,
      );
      const total = (await Promise.all(sizes)).reduce((sum, size) => sum + size);
      t.diagnostic(`${total} bytes, compressed`);
      assert.ok(total <= 2_000_000, `${total} bytes`);
    });

  test("a cut download says so, holds up no move, and goes on from where it was cut", async (t) => {
    const host = await ownHost(t);
    const isNetwork = (/** @type {string} */ path) => path.startsWith("networks/placement");
    let cut = () => {};
    host.beforeCut = new Promise((resolve) => (cut = () => resolve(null)));
    host.allowance = (path) => (isNetwork(path) ? 100_000 : Infinity);
    const board = await openBoard(host.address + linkTo("placement", "").slice(1));
    await board.sees("#status.waiting", /Downloading its network for these drops: 0\.1 of \d/);
    host.allowance = (path) => (isNetwork(path) ? 0 : Infinity);
    cut();
    await board.sees("#status.waiting", "cannot download its network");
    await board.play("Kg1");
    host.allowance = () => Infinity;
    await board.sees("#lines li");
    await board.sees("#status:not(.waiting)");
    assert.ok((host.log.findLast(({ path }) => isNetwork(path))?.from ?? 0) >= 50_000);
  });

  test("after one visit it can be installed, and every game works with no network", async (t) => {
    const host = await ownHost(t);
    const board = await openBoard(host.address, KEEPING);
    await keeps(board, (await readdir(join(site, "networks"))).length);
    const session = await board.page.context().newCDPSession(board.page);
    const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
    assert.deepEqual(
      installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
      [],
    );
    host.stop();
    for (const variant of ["randomopening", "chess"]) {
      await board.page.goto("about:blank");
      await board.visit(host.address + linkTo(variant, "").slice(1));
      await board.sees("#lines li");
    }
  });

  test("an update waits until it is whole, mixes no versions and loses no game", async (t) => {
    const host = await ownHost(t);
    const board = await openBoard(host.address, KEEPING);
    await board.start({ variant: "placement", opponent: "engine", side: "white" });
    await board.play("Kg1");
    await board.reaches(2);
    await keeps(board, 1);
    const [first, moves] = [await versionOf(board), await board.moves()];
    const seekUpdate = () =>
      board.page.evaluate(async () => {
        const registration = await navigator.serviceWorker.ready;
        await registration.update();
        const { installing } = registration;
        while (installing && !/activated|redundant/.test(installing.state)) {
          await new Promise((resolve) => (installing.onstatechange = resolve));
        }
      });

    host.folder = await laterBuild(t, site);
    host.allowance = (path) => (path.endsWith("placement-later.bin") ? 1000 : Infinity);
    await seekUpdate();
    const other = await (await board.anotherTab()).visit(host.address);
    assert.equal(await versionOf(other), first);

    host.allowance = () => Infinity;
    while (!(await board.page.textContent("#status"))?.includes("A new version"))
      await seekUpdate();
    host.stop();
    await other.visit(host.address);
    assert.equal(await versionOf(other), "later");
    // The old page starts more Workers, from its own files.
    await board.page.click("#mode-analyse");
    await board.sees("#lines li");
    await other.page.close();

    await board.visit(host.address);
    assert.deepEqual([await versionOf(board), await board.moves()], ["later", moves]);
    await board.sees("#lines li");
    while ((await keptFiles(board.page)).some((url) => url.includes(`/${first}/`))) {
      await board.page.waitForTimeout(500);
    }
  });

  /** Shows a frame's code in a page of the site's own origin, whose storage it could reach. @type {(board: Board, what: string) => Promise<import("playwright-core").FrameLocator>} */
  async function embed(board, what) {
    await board.page.click("#open-save");
    await board.page.selectOption("#embed-what", what);
    await board.page.waitForFunction(
      () => document.querySelector("input#embed")?.closest("input")?.value,
    );
    const body = await board.page.inputValue("#embed");
    await board.page.route("**/blog", (route) => route.fulfill({ contentType: "text/html", body }));
    await board.page.goto("/blog");
    await board.page.frameLocator("iframe").locator("body.ready").waitFor();
    return board.page.frameLocator("iframe");
  }

  test("a game in a frame neither sees the visitor's games nor adds to them", async () => {
    const board = await openBoard(linkTo("equinox", "N@f3 P@d5"));
    const frame = await embed(board, "game");
    const stored = () => board.page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
    const before = await stored();
    await frame.locator("#typed").fill("P@d4");
    await frame.locator("#typed").press("Enter");
    await frame.locator("#moves [data-ply='3']").waitFor();
    await frame.locator("#open-games").dispatchEvent("click");
    assert.deepEqual(await frame.locator("#shelf .game span").allTextContents(), [
      "1. N@f3 P@d5 2. P@d4",
    ]);
    assert.equal(await stored(), before);
    assert.match(before, /N@f3/);
  });

  test("a puzzle in a frame takes a wrong move back, and answers a right one", async () => {
    const board = await openBoard(linkTo("chess", "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#"));
    await board.page.click("#moves [data-ply='4']");
    await board.reaches(4);
    const frame = await embed(board, "puzzle");
    const says = (/** @type {string} */ hasText) => frame.locator("#status", { hasText }).waitFor();
    const move = async (/** @type {string} */ typed) => {
      await frame.locator("#typed").fill(typed);
      await frame.locator("#typed").press("Enter");
    };
    await says("Find the best move for White");
    assert.ok(!(await frame.locator("main").textContent())?.includes("Qh5"));
    await move("a3");
    await says("a3 is not it");
    await frame.locator("#board [data-square=a2] .wP").waitFor();
    await move("Qh5");
    await frame.locator("#board [data-square=f6] .bN").waitFor();
    await move("Qxf7");
    await says("Solved");
  });
});
