// The main paths in Safari's engine. Playwright drives only its own build, so this speaks WebDriver.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { findProgram, linkTo, startBoard } from "./harness.js";

const PATIENCE_MS = 120_000;
const ENTER = "\uE007";
const skip =
  !["WebKitWebDriver", "xvfb-run"].every(findProgram) && "needs WebKitWebDriver and xvfb-run";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

/** @param {import("node:test").TestContext} t */
async function startWebKit(t) {
  const port = await freePort();
  const command = ["--auto-servernum", "WebKitWebDriver", `--port=${port}`];
  const env = { ...process.env, WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const driver = spawn("xvfb-run", command, { env, detached: true, stdio: "ignore" });
  // With its display and its browser.
  t.after(() => process.kill(-Number(driver.pid)));

  const root = `http://127.0.0.1:${port}`;
  /** @type {(path: string, body?: object) => Promise<any>} */
  async function call(path, body = {}) {
    const response = await fetch(root + path, { method: "POST", body: JSON.stringify(body) });
    const { value } = await response.json();
    assert.ok(response.ok, `${JSON.stringify(body)}: ${value?.error} ${value?.message}`);
    return value;
  }
  while (driver.exitCode === null && !(await fetch(`${root}/status`).catch(() => null)))
    await sleep(100);
  const capabilities = { alwaysMatch: { timeouts: { implicit: PATIENCE_MS } } };
  const session = `/session/${(await call("/session", { capabilities })).sessionId}`;

  /** Waits until it is there. @param {string} value */
  async function sees(value) {
    const found = await call(`${session}/element`, { using: "css selector", value });
    return `${session}/element/${Object.values(found)[0]}`;
  }
  return {
    sees,
    /** @type {(url: string) => Promise<unknown>} */
    visit: (url) => call(`${session}/url`, { url }).then(() => sees("body.ready")),
    /** @type {(selector: string, text: string) => Promise<unknown>} */
    type: async (selector, text) => call(`${await sees(selector)}/value`, { text }),
    /** @type {(selector: string) => Promise<unknown>} */
    click: async (selector) => call(`${await sees(selector)}/click`),
  };
}

test(
  "in WebKit: a game against the engine, a reload, a study and its review",
  { skip },
  async (t) => {
    const server = await startBoard(["--nodes", "3000"]);
    t.after(server.stop);
    const { sees, visit, type, click } = await startWebKit(t);
    await visit(server.address);
    await click("#start");
    await sees("#new-game:not([open])");
    await type("#typed", `Nf3${ENTER}`);
    await sees("#moves [data-ply='2']");
    await visit(server.address);
    await sees("#board [data-square=f3] .wN");

    await visit(new URL(`.${linkTo("chess", "e4 e5 Qh5 Ke7")}`, server.address).href);
    await sees("#board [data-square=e7] .bK");
    await sees("#lines li");
    await click("#tab-review");
    await click("#start-review");
    await sees(".turning-points .blunder");
  },
);
