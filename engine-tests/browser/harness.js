// Starts `tabiya serve` and Chromium, and works the board as a person would.

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before } from "node:test";

import { chromium } from "playwright-core";

const TARGET = process.env.CARGO_TARGET_DIR ?? join(import.meta.dirname, "../../target");
export const BINARY = process.env.TABIYA ?? join(TARGET, "debug/tabiya");

/** The published Equinox sample, with its two slips mended. */
export const SAMPLE = (
  "P@d4 N@c6 P@e3 N@f6 P@c4 P@e6 N@c3 P@d6 P@b2 P@f7 P@f3 P@c7 P@g2 B@d7 P@h2 B@g7 " +
  "N@f2 P@g5 P@a3 P@a6 R@d1 Q@e8 Q@e1 P@b7 B@d3 R@c8 B@g3 P@h7 K@g1 R@f8 R@f1 K@g8"
).split(" ");

/** @param {string[]} flags */
export async function startServer(...flags) {
  const port = flags.includes("--port") ? [] : ["--port", "0"];
  const child = spawn(BINARY, ["serve", ...port, ...flags], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const failed = exited.then(() => assert.fail("the server did not start"));
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  return { address: String(address), stop: () => (child.kill(), exited) };
}

export function startBrowser() {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const executablePath = folders.map((folder) => join(folder, "chromium")).find(existsSync);
  assert.ok(executablePath, "chromium is not on PATH");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Gives a test file one server and one browser, and each of its tests a clean profile. A test fails
 * if its page throws, breaks the content policy or asks another host for anything.
 * @param {string[]} flags
 */
export function useBoard(...flags) {
  /** @type {Browser} */
  let browser;
  /** @type {Awaited<ReturnType<typeof startServer>>} */
  let server;
  /** @type {string[]} */
  const faults = [];
  before(async () => {
    server = await startServer(...flags);
    browser = await startBrowser();
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    assert.deepEqual(faults.splice(0), []);
  });
  after(() => Promise.all([browser?.close(), server?.stop()]));

  /** @type {(link?: string, options?: BrowserContextOptions) => Promise<Board>} */
  return async (link = "", options = {}) => {
    const context = await browser.newContext({ baseURL: server.address, ...options });
    context.setDefaultTimeout(20_000);
    context.on("weberror", (error) => faults.push(error.error().stack || error.error().message));
    context.on("console", (line) => line.text().includes("Policy") && faults.push(line.text()));
    context.on("request", (request) => {
      if (!/^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url())) faults.push(request.url());
    });
    return new Board(await context.newPage()).visit(link);
  };
}

export class Board {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @param {string} [link] */
  async visit(link = "") {
    await this.page.goto(link || "/");
    await this.sees("body.ready");
    return this;
  }

  async anotherTab() {
    return new Board(await this.page.context().newPage());
  }

  /** Fills in the open New game dialog. @param {Record<string, string>} choices */
  async start(choices) {
    for (const [name, value] of Object.entries(choices)) {
      await this.page.check(`#new-game [name=${name}][value="${value}"]`);
    }
    const previous = await this.page.evaluate(() => sessionStorage["tabiya:v1:tab"]);
    await this.page.click("#start");
    await this.page.waitForFunction((old) => sessionStorage["tabiya:v1:tab"] !== old, previous);
  }

  /** The middle of a square, or of a piece in hand such as `wN`. @param {string} place */
  async centre(place) {
    const selector = `[data-square=${place}], [data-piece=${place}]`;
    const box = await this.page.evaluate(
      (selector) => document.querySelector(selector)?.getBoundingClientRect().toJSON(),
      selector,
    );
    return /** @type {[number, number]} */ ([box.x + box.width / 2, box.y + box.height / 2]);
  }

  /** @param {string[]} places */
  async click(...places) {
    for (const place of places) await this.page.mouse.click(...(await this.centre(place)));
  }

  /** @type {(from: string, to: string) => Promise<void>} */
  async drag(from, to) {
    await this.page.mouse.move(...(await this.centre(from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.centre(to)), { steps: 2 });
    await this.page.mouse.up();
  }

  /** @param {string} move */
  async type(move) {
    await this.page.fill("#typed", move);
    await this.page.press("#typed", "Enter");
  }

  /** @type {(selector: string, hasText?: string | RegExp) => Promise<void>} */
  async sees(selector, hasText) {
    await this.page.locator(selector, { hasText }).first().waitFor({ state: "attached" });
  }

  /** Waits until the game is this long, and shows its last move. @param {number} plies */
  reaches(plies) {
    return this.sees(`#moves [data-ply="${plies}"][aria-current]`);
  }

  moves() {
    return this.page.locator("#moves [data-ply]").allTextContents();
  }

  /** The squares that have a class. @param {string} mark */
  marked(mark) {
    const squares = this.page.locator(`.square.${mark}`);
    return squares.evaluateAll((all) => all.map((square) => square.dataset.square).sort());
  }
}
