// A server that shares games, and the people who come to it, each with a profile of their own.

/** @import { Browser, BrowserContextOptions, WebSocketRoute } from "playwright-core" */
/** @import { TestContext } from "node:test" */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { BINARY, Board } from "./harness.js";

/** @returns {Promise<number>} */
export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

/** What a page that came by plain HTTP lacks. Loopback alone is spared that. */
function makeInsecure() {
  Reflect.deleteProperty(Crypto.prototype, "randomUUID");
  for (const name of ["clipboard", "serviceWorker"])
    Reflect.deleteProperty(Navigator.prototype, name);
}

/** A person's connection to a game, which a test can cut, or hold up on its way out. */
export class Wire {
  isCut = false;
  /** @type {Promise<unknown>} */
  held = Promise.resolve();
  /** @type {WebSocketRoute[]} */
  #sockets = [];

  /** @param {WebSocketRoute} socket */
  carry(socket) {
    if (this.isCut) return void socket.close();
    const server = socket.connectToServer();
    socket.onMessage((message) => this.held.then(() => this.isCut || server.send(message)));
    this.#sockets.push(socket, server);
  }

  async cut() {
    this.isCut = true;
    await Promise.all(this.#sockets.splice(0).map((socket) => socket.close()));
  }

  /** Until the function returned is called. */
  hold() {
    let release = () => {};
    this.held = new Promise((resolve) => (release = () => resolve(null)));
    return release;
  }
}

/**
 * The test fails if a page throws, breaks the content policy or asks another host for anything.
 * @type {(t: TestContext, browser: Browser, ...flags: string[]) => Promise<Club>}
 */
export async function openClub(t, browser, ...flags) {
  const club = new Club(browser, await mkdtemp(join(tmpdir(), "tabiya-")), await freePort(), flags);
  t.after(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    await club.kill();
    await rm(club.folder, { recursive: true });
    assert.deepEqual(club.faults, []);
  });
  await club.start();
  return club;
}

class Club {
  /** @type {string[]} */
  faults = [];
  /** Where visitors come in, and the host's own board. */
  address = "";
  own = "";
  /** @type {() => Promise<unknown>} */
  kill = async () => {};

  /** @param {Browser} browser @param {string} folder @param {number} port @param {string[]} flags */
  constructor(browser, folder, port, flags) {
    this.browser = browser;
    this.folder = folder;
    this.listen = `127.0.0.1:${port}`;
    this.flags = [
      "--port",
      "0",
      "--depth",
      "2",
      "--listen",
      this.listen,
      "--data",
      folder,
      ...flags,
    ];
  }

  async start() {
    const child = spawn(BINARY, ["serve", ...this.flags], { stdio: ["ignore", "pipe", "inherit"] });
    const exited = once(child, "exit");
    this.kill = () => (child.kill("SIGKILL"), exited);
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    [this.address, this.own] = [(await lines.next()).value, (await lines.next()).value];
    assert.ok(this.own, "the server did not start");
  }

  /** @type {(link: string, options?: BrowserContextOptions, wire?: Wire) => Promise<Board>} */
  async visitor(link, options = {}, wire = undefined) {
    const context = await this.browser.newContext({ reducedMotion: "reduce", ...options });
    context.setDefaultTimeout(60_000);
    context.on("weberror", (error) =>
      this.faults.push(error.error().stack || error.error().message),
    );
    context.on(
      "console",
      (line) => line.text().includes("Policy") && this.faults.push(line.text()),
    );
    context.on("request", (request) => {
      if (!/^(blob:)?https?:\/\/127\.0\.0\.1:/.test(request.url())) this.faults.push(request.url());
    });
    await context.addInitScript(makeInsecure);
    if (wire) await context.routeWebSocket(/games/, (socket) => wire.carry(socket));
    return new Board(await context.newPage()).visit(link);
  }

  /** Ann's invitation to a game as White, made without a page. @param {object} terms */
  async invitation(terms) {
    const token = "a".repeat(32);
    const body = JSON.stringify({
      game: { variant: "chess" },
      name: "Ann",
      side: "white",
      token,
      ...terms,
    });
    const response = await fetch(`http://${this.listen}/api/v1/games`, { method: "POST", body });
    const link = `${this.address}/#game=${(await response.json()).id}`;
    return { link, seat: `${link}&seat=${token}` };
  }
}

/** @type {(board: Board, name: string) => Promise<Board>} */
export async function accept(board, name) {
  await board.page.fill("#own-name", name);
  await board.page.press("#join", "Enter");
  await board.sees("#draw:not([hidden])");
  return board;
}
