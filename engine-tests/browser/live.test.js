// The live view of `tabiya match`.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { promisify } from "node:util";

import { BINARY, sample, startBrowser } from "./harness.js";

const MARKUP = '<img src=x onerror="document.title=1">';
const ENGINES = [MARKUP, "Second", "Third"].flatMap((name) => ["--engine", `name=${name}`]);

/** @type {Awaited<ReturnType<typeof startBrowser>>} */
let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.close());

/** @type {(context: import("node:test").TestContext, flags: string) => Promise<{address: string, stop: () => void, exited: Promise<unknown[]>}>} */
async function startTournament(context, flags) {
  const usual = `--variant placement --each cmd=self option.Hash=1 --live 0 ${flags}`.split(" ");
  const referee = spawn(BINARY, ["match", ...ENGINES, "--event", MARKUP, ...usual]);
  context.after(() => referee.kill());
  const exited = once(referee, "exit");
  const [line] = await once(createInterface(referee.stderr), "line");
  assert.match(line, /^Watch at http:\/\/127\.0\.0\.1:\d+$/);
  return { address: line.split(" ")[2], stop: () => referee.kill("SIGINT"), exited };
}

test("the page shows the games, clocks, scores and standings, with names as text", async (t) => {
  const flags = "--each tc=1000 nodes=300 --concurrency 2 --maxmoves 2 --rounds 9999 --wait 300";
  const { address, stop } = await startTournament(t, flags);
  const page = await browser.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("response", (response) => response.ok() || faults.push(response.url()));
  await page.goto(address);

  await page.locator(".game").nth(1).locator("[data-square=e1] .piece").waitFor();
  await page
    .locator(".game .white .clock", { hasText: /^16:[34]\d$/ })
    .first()
    .waitFor();
  await page
    .locator(".game .score", { hasText: /^[+-].+\/\d+$/ })
    .first()
    .waitFor();
  await page
    .locator(".game.ended .moves", { hasText: /^(1-0|0-1|1\/2)/ })
    .first()
    .waitFor();
  await page.locator(".game .name", { hasText: MARKUP }).first().waitFor();
  await page
    .locator("#results td", { hasText: /^[\d.]+\/[1-9]/ })
    .first()
    .waitFor();
  const names = await page.locator("#results td.column-name").allTextContents();
  assert.deepEqual(names.slice(0, 3).sort(), [MARKUP, "Second", "Third"]);
  assert.deepEqual([await page.title(), await page.locator("img").count()], [MARKUP, 0]);

  stop();
  await page.locator("#status", { hasText: /^(Stopped after|The referee has gone)/ }).waitFor();
  assert.deepEqual(faults, []);
});

test("a phone shows the points, and a table stays where it was scrolled to", async (t) => {
  const { address } = await startTournament(t, "--nodes 1 --maxmoves 1 --rounds 9999 --wait 300");
  const page = await browser.newPage({ viewport: { width: 360, height: 600 } });
  await page.goto(address);
  const box = await page
    .locator("td.column-points")
    .first()
    .evaluate((cell) => cell.getBoundingClientRect().right);
  assert.ok(box <= 352, `the points end at ${box}`);
  const standings = page.locator("#results .card").first();
  const before = await standings.evaluate((card) => ((card.scrollLeft = 30), card.textContent));
  await page.waitForFunction(
    (old) => document.querySelector("#results .card")?.textContent !== old,
    before,
  );
  assert.equal(await standings.evaluate((card) => card.scrollLeft), 30);
});

test("a report's tables show their points on a phone", async () => {
  const { stdout } = await promisify(execFile)(BINARY, [
    "ratings",
    sample("long-names.pgn"),
    "--format",
    "html",
  ]);
  const page = await browser.newPage({ viewport: { width: 360, height: 600 } });
  await page.setContent(stdout);
  const box = await page.locator("th", { hasText: "points" }).boundingBox();
  assert.ok(box && box.x + box.width <= 344, JSON.stringify(box));
});

test("a page that stops reading holds up no game", async (t) => {
  const flags = "--nodes 1 --maxmoves 1 --games 10 --wait 50";
  const { address, exited } = await startTournament(t, flags);
  const socket = connect(Number(new URL(address).port), "127.0.0.1").on("error", () => {});
  t.after(() => socket.destroy());
  // The answers to these are more than the connection's buffers hold.
  socket.pause().write("GET /api/v1/live HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(20_000));
  assert.deepEqual(await exited, [0, null]);
});
