// No game is lost: reloads, restarts, tabs, files and links.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { startServer, useBoard } from "./harness.js";

const openBoard = useBoard("--nodes", "3000");

/** Two people, two drops in. @param {string} [address] */
async function openGame(address) {
  const board = await openBoard(address);
  await board.start({ variant: "equinox", opponent: "friend" });
  await board.drag("wN", "f3");
  await board.reaches(1);
  await board.drag("bP", "d5");
  await board.reaches(2);
  return board;
}

test("a reload and a restarted server lose nothing, not even a drop made meanwhile", async (t) => {
  let server = await startServer();
  t.after(() => server.stop());
  const board = await openGame(server.address);
  await board.page.reload();
  await board.sees("body.ready [data-square=f3] .wN");

  await server.stop();
  await board.drag("wP", "d4");
  await board.sees("#waiting", "Your game is safe");
  server = await startServer("--port", new URL(server.address).port);
  await board.reaches(3);
  await board.sees("#waiting:empty");
  assert.deepEqual(await board.moves(), ["N@f3", "P@d5", "P@d4"]);
});

test("two tabs that play on from one game keep a game each", async () => {
  const first = await openGame();
  const second = await (await first.anotherTab()).visit();
  await second.page.click("#resume");
  await second.page.click("#shelf .game");
  await second.reaches(2);
  await second.type("Ke1");
  await second.reaches(3);
  await first.type("Qd1");
  await first.reaches(3);

  for (const board of [first, second]) await board.visit();
  assert.deepEqual(await first.moves(), ["N@f3", "P@d5", "Q@d1"]);
  assert.deepEqual(await second.moves(), ["N@f3", "P@d5", "K@e1"]);
  await first.page.click("#open-games");
  assert.equal(await first.page.locator("#shelf .game").count(), 2);
});

test("a saved PGN, a FEN and a link each bring the position back", async () => {
  const board = await openGame();
  const { page } = board;
  await page.click("#open-save");
  await board.sees("#download[href]");
  const [fen, link] = [await page.inputValue("#fen"), await page.inputValue("#link")];
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  const file = await download.path();
  assert.match(await readFile(file, "utf8"), /\[Variant "equinox"\].*1\. N@f3 P@d5 \*/s);

  const other = await openBoard(link);
  assert.deepEqual(await other.moves(), ["N@f3", "P@d5"]);

  await other.page.click("#open-load");
  await other.page.fill("#pasted", fen);
  await other.page.click("#load-pasted");
  await other.sees("#load-errors", "more than one variant");
  await other.page.selectOption("#load-variant", "equinox");
  await other.page.click("#load-pasted");
  await other.sees("#moves:empty");
  await other.sees("[data-square=d5] .bP");

  await other.page.click("#open-load");
  await other.page.setInputFiles("#file", file);
  await other.reaches(2);
});

test("bad games and links are explained, and names stay text", async () => {
  const board = await openBoard("/#variant=equinox&moves=K@e4");
  await board.sees(
    "#status.refusal",
    "The link cannot be opened: K@e4: a white king goes on rank 1",
  );

  const game = (/** @type {string} */ moves) =>
    `[White "<b>Ann</b>"]\n[Variant "equinox"]\n\n${moves} *\n\n`;
  await board.page.click("#open-load");
  await board.page.fill("#pasted", game("1. d4 d4") + game("1. d4 d5"));
  await board.page.click("#load-pasted");
  await board.sees("#load-errors", /game 1, line 4.*already stands on d4/);
  await board.page.click("#found .game");
  await board.reaches(2);
  assert.equal(await board.page.textContent(".seat.white .name"), "<b>Ann</b>");
});

test("a full browser store is reported, and play goes on", async () => {
  const board = await openGame();
  await board.page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await board.type("d4");
  await board.reaches(3);
  await board.sees("#status.refusal", "could not store this game");
});

test("with storage switched off a game is still played, and saved as PGN", async () => {
  const board = await openBoard();
  await board.page.addInitScript(() => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, { get });
    }
  });
  await board.visit();
  await board.page.check("#new-game [name=opponent][value=friend]");
  await board.page.click("#start");
  await board.sees("#status.refusal", "could not store this game");
  await board.type("d4");
  await board.reaches(1);
  await board.page.click("#open-save");
  await board.sees("#download[href]");
  assert.match(await board.page.inputValue("#pgn"), /1\. P@d4 \*/);
});

test("a game that the server will not export says why, and offers no file", async () => {
  const { page } = await openGame();
  const json = { error: { code: "limit", message: "too long" } };
  await page.route("**/export", (route) => route.fulfill({ status: 422, json }));
  await page.click("#open-save");
  await page.waitForFunction(
    () => /** @type {HTMLTextAreaElement} */ (document.querySelector("#pgn")).value,
  );
  assert.match(await page.inputValue("#pgn"), /cannot be saved as PGN: too long/i);
  assert.equal(await page.getAttribute("#download", "href"), null);
});
