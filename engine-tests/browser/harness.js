// Starts a browser and what it visits, and works the board as a person would. That is `tabiya serve`
// or, if TABIYA_SITE names its folder, the static site.

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before } from "node:test";
import { parseArgs } from "node:util";

import { chromium, firefox } from "playwright-core";

import { startHost } from "./static-host.js";

export const SITE = process.env.TABIYA_SITE;
const TARGET = process.env.CARGO_TARGET_DIR ?? join(import.meta.dirname, "../../target");
export const BINARY = process.env.TABIYA ?? join(TARGET, "debug/tabiya");

/** The published Equinox sample, with its two slips mended. */
export const SAMPLE = (
  "P@d4 N@c6 P@e3 N@f6 P@c4 P@e6 N@c3 P@d6 P@b2 P@f7 P@f3 P@c7 P@g2 B@d7 P@h2 B@g7 " +
  "N@f2 P@g5 P@a3 P@a6 R@d1 Q@e8 Q@e1 P@b7 B@d3 R@c8 B@g3 P@h7 K@g1 R@f8 R@f1 K@g8"
).split(" ");

export const PHONE = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };

/** @type {(variant: string, moves: string | string[], fen?: string) => string} */
export function linkTo(variant, moves, fen) {
  const line = [moves].flat().join(" ");
  return `/#${new URLSearchParams({ v: "1", variant, moves: line, ...(fen && { fen }) })}`;
}

/** @param {string} name */
export const sample = (name) => join(import.meta.dirname, "samples", name);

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

/** The site's settings that do what these flags of `tabiya serve` do. @param {string[]} args */
function settingsOf(args) {
  const type = /** @type {const} */ ("string");
  const { values } = parseArgs({
    args,
    options: { nodes: { type }, depth: { type }, variant: { type } },
  });
  return {
    nodes: Number(values.nodes) || null,
    depth: Number(values.depth) || null,
    rule_files: values.variant ? [readFileSync(values.variant, "utf8")] : [],
  };
}

/** What the tests visit. @type {(flags: string[]) => Promise<{address: string, stop: () => unknown}>} */
export const startBoard = (flags) =>
  SITE ? startHost(SITE, settingsOf(flags)) : startServer(...flags);

/** @param {string} program */
export function findProgram(program) {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return folders.map((folder) => join(folder, program)).find(existsSync);
}

/** @param {string} program */
function onPath(program) {
  const path = findProgram(program);
  assert.ok(path, `${program} is not on PATH`);
  return path;
}

export const startBrowser = () =>
  chromium.launch({
    executablePath: onPath("chromium"),
    args: ["--disable-gpu", "--disable-quic"],
  });

/** The stock browser, by WebDriver BiDi. Later Playwrights send it a command that it lacks. */
export const startFirefox = () =>
  firefox.launch({ channel: "moz-firefox", executablePath: onPath("firefox-esr") });

/** @param {string[]} flags */
export const useBoard = (...flags) => useBrowser(startBrowser, flags);

/**
 * Gives a test file one server and one browser, and each of its tests a clean profile. A test fails
 * if its page throws, breaks the content policy or asks another host for anything.
 * @param {() => Promise<Browser>} launch
 * @param {string[]} flags
 */
export function useBrowser(launch, flags) {
  /** @type {Browser} */
  let browser;
  /** @type {{address: string, stop: () => unknown}} */
  let server;
  /** @type {string[]} */
  const faults = [];
  before(async () => {
    server = await startBoard(flags);
    browser = await launch();
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    assert.deepEqual(faults.splice(0), []);
  });
  after(() => Promise.all([browser?.close(), server?.stop()]));

  /** @type {(link?: string, options?: BrowserContextOptions) => Promise<Board>} */
  return async (link = "", options = {}) => {
    // Keeping the whole site for each new profile would take longer than most tests.
    const serviceWorkers = SITE ? "block" : "allow";
    const context = await browser.newContext({
      baseURL: server.address,
      serviceWorkers,
      ...options,
    });
    context.setDefaultTimeout(30_000);
    context.on("weberror", (error) => faults.push(error.error().stack || error.error().message));
    context.on("console", (line) => line.text().includes("Policy") && faults.push(line.text()));
    context.on("request", (request) => {
      if (!/^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url())) faults.push(request.url());
    });
    return new Board(await context.newPage()).visit(link);
  };
}

/**
 * In the page: a task for a Worker first waits for `holdTask`, which may give an error to answer with.
 * @param {{route: string, isOnce: boolean}} which
 */
function holdTasks({ route, isOnce }) {
  const send = Worker.prototype.postMessage;
  Worker.prototype.postMessage = async function (/** @type {any} */ task) {
    if (task.inputs.route !== route) return send.call(this, task);
    if (isOnce) Worker.prototype.postMessage = send;
    const error = await Reflect.get(window, "holdTask")();
    this.addEventListener(
      "message",
      ({ data }) => data.event || Reflect.set(window, "isAnswered", true),
    );
    if (!error) return send.call(this, task);
    for (const data of [{ event: JSON.stringify({ error }) }, {}]) {
      this.dispatchEvent(new MessageEvent("message", { data }));
    }
  };
}

export class Board {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @param {string} [link] */
  async visit(link = "") {
    await this.page.goto(link.replace(/^\/?(?=#|$)/, "./"));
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
    await this.page.click("#start");
    await this.sees("#new-game:not([open])");
  }

  /** The middle of a square, or of a piece in hand such as `wN`. @param {string} place */
  async centre(place) {
    const within = (await this.count("#editor[open]")) ? "#editor" : "main";
    const selector = `${within} :is([data-square=${place}], [data-piece=${place}])`;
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

  /** @param {string[]} places */
  async tap(...places) {
    for (const place of places) await this.page.touchscreen.tap(...(await this.centre(place)));
  }

  /** A finger's drag between two points. @type {(from: number[], to: number[]) => Promise<void>} */
  async swipe(from, to) {
    const finger = await this.page.context().newCDPSession(this.page);
    const at = (/** @type {number[]} */ [x, y]) => [{ x, y }];
    await finger.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(from) });
    await finger.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(to) });
    await finger.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  /** Waits until a press on the same spot is no longer the second half of a double click. */
  pause() {
    return this.page.waitForTimeout(550);
  }

  /** Answers the open question. @param {string} answer */
  async answer(answer) {
    await this.page.locator("#ask[open] button", { hasText: answer }).press("Enter");
    await this.sees("#ask:not([open])");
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

  /** Types each move, and waits until it is on the board. @param {string[]} moves */
  async play(...moves) {
    for (const move of moves) {
      await this.type(move);
      await this.page.waitForFunction(() => !document.querySelector("input")?.value);
    }
    await this.page.locator("#typed").blur();
  }

  /** @param {string} text */
  async paste(text) {
    await this.page.click("#open-load");
    await this.page.fill("#pasted", text);
    await this.page.click("#load-pasted");
  }

  /** What the Save dialog offers. */
  async save() {
    await this.page.click("#open-save");
    await this.sees("#download:enabled");
    const [pgn, fen, link] = await Promise.all(
      ["#pgn", "#fen", "#link"].map((field) => this.page.inputValue(field)),
    );
    await this.page.keyboard.press("Escape");
    await this.sees("#save:not([open])");
    return { pgn, fen, link, moves: pgn.split("\n\n")[1].replaceAll("\n", " ") };
  }

  /** The file that a button gives. @param {string} selector */
  async download(selector) {
    const [file] = await Promise.all([
      this.page.waitForEvent("download"),
      this.page.click(selector),
    ]);
    return { path: await file.path(), text: await readFile(await file.path(), "utf8") };
  }

  /** Holds back the engine's moves, from the next visit until the function returned is called. */
  async holdEngine() {
    let release = () => {};
    const held = new Promise((resolve) => (release = () => resolve(null)));
    if (SITE) {
      await this.page.exposeFunction("holdTask", () => held);
      await this.page.addInitScript(holdTasks, { route: "move", isOnce: false });
      return release;
    }
    await this.page.routeWebSocket(/socket/, (socket) => {
      const server = socket.connectToServer();
      socket.onMessage((message) => held.then(() => server.send(message)));
    });
    return release;
  }

  /**
   * Holds back the next request on a route. `asked` resolves when it is made, to a function that
   * lets it go, or answers it with an error, and resolves when the answer has come.
   * @param {string} route
   * @returns {Promise<{asked: Promise<(error?: object) => Promise<unknown>>}>}
   */
  async hold(route) {
    const { page } = this;
    /** @type {(release: (error?: object) => Promise<unknown>) => void} */
    let onAsked = () => {};
    const asked = new Promise((resolve) => (onAsked = resolve));
    if (SITE) {
      const answered = () => page.waitForFunction(() => Reflect.get(window, "isAnswered"));
      const hold = () => new Promise((go) => onAsked((error) => (go(error), answered())));
      await page.exposeFunction("holdTask", hold);
      await page.evaluate(holdTasks, { route, isOnce: true });
      return { asked };
    }
    /** @param {import("playwright-core").Route} held */
    const hold = (held) =>
      onAsked((error) =>
        Promise.all([
          page.waitForEvent("requestfinished"),
          error ? held.fulfill({ status: 422, json: { error } }) : held.continue(),
        ]),
      );
    await page.route(`**/${route}`, hold, { times: 1 });
    return { asked };
  }

  /** Leaves no room in the browser's shared storage. */
  fillStore() {
    return this.page.evaluate(() => {
      let filler = "";
      for (let size = 1 << 23; size > 0; size >>= 1) {
        try {
          localStorage.filler = filler + "x".repeat(size);
          filler = localStorage.filler;
        } catch {
          // Try half as much.
        }
      }
    });
  }

  /** @param {string} selector */
  count(selector) {
    return this.page.locator(selector).count();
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
    const squares = this.page.locator(`#board .square.${mark}`);
    return squares.evaluateAll((all) => all.map((square) => square.dataset.square).sort());
  }
}
