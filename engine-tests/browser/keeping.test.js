// No game is lost: reloads, restarts, tabs, a full store, and what earlier versions stored.

/** @import { Board } from "./harness.js" */

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { linkTo, sample, startServer, useBoard } from "./harness.js";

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
  await board.sees("#status.waiting", "Your game is safe");
  await board.page.click("#open-save", { trial: true });
  server = await startServer("--port", new URL(server.address).port);
  await board.reaches(3);
  await board.sees("#status:not(.waiting)");
  assert.deepEqual(await board.moves(), ["N@f3", "P@d5", "P@d4"]);
});

test("a note and a drop made while the server is away outlast a reload", async (t) => {
  let server = await startServer();
  t.after(() => server.stop());
  const board = await openGame(server.address);
  await board.page.click("#mode-analyse");
  await board.page.click("#tab-notes");
  await server.stop();
  await board.drag("wP", "d4");
  await board.sees("#status.waiting");
  await board.page.fill("#comment", "typed in the dark");
  await board.page.click("#glyphs [title='Good move']");
  await board.page.fill("[data-tag=White]", "Ann");
  await board.sees("#moves .comment", "typed in the dark");
  await board.page.goto("about:blank");

  server = await startServer("--port", new URL(server.address).port);
  await board.visit(server.address);
  const { pgn, moves } = await board.save();
  assert.match(pgn, /\[White "Ann"\]/);
  assert.equal(moves, "1. N@f3 P@d5 $1 {typed in the dark} (1... P@d5 2. P@d4) *");
});

test("a note typed while a step waits for the server is there when the step is made", async () => {
  const board = await openBoard(linkTo("chess", "e4 e5 Nf3 Nc6"));
  await board.page.click("#tab-notes");
  const { asked } = await board.hold("position");
  await board.page.click('#moves [data-ply="1"]');
  const release = await asked;
  await board.page.fill("#comment", "solid");
  await release();
  await board.reaches(1);
  assert.equal((await board.save()).moves, "1. e4 e5 2. Nf3 Nc6 {solid} *");
  await board.page.click("#open-games");
  assert.equal(await board.count("#shelf .game"), 1);
});

/** @param {Board} first */
async function sameGameInAnotherTab(first) {
  const second = await (await first.anotherTab()).visit();
  await second.page.click("#resume");
  await second.page.click("#shelf .game");
  await second.reaches((await first.moves()).length);
  return second;
}

test("two tabs show one game as it stands, and play on in turn", async () => {
  const first = await openGame();
  const second = await sameGameInAnotherTab(first);
  await second.play("Ke1");
  await first.reaches(3);
  await first.sees("#status", "Another tab has changed this game");
  await first.play("Qd8");
  await second.reaches(4);

  await first.page.goto("about:blank");
  await second.play("Qd1");
  await first.visit();
  assert.deepEqual(await first.moves(), ["N@f3", "P@d5", "K@e1", "Q@d8", "Q@d1"]);

  for (const [board, text] of /** @type {const} */ ([
    [first, "One."],
    [second, " Two."],
  ])) {
    await board.page.click("#mode-analyse");
    await board.page.click("#write-comment");
    await board.page.keyboard.type(text);
    await first.sees("#moves .comment", text.trim());
  }
  await first.page.keyboard.type(" Three.");
  await second.sees("#moves .comment", "One. Two. Three.");
  await first.page.click("#open-games");
  assert.equal(await first.count("#shelf .game"), 1);
});

test("only the tab that is played in has the engine move", async () => {
  const first = await openBoard();
  await first.start({ variant: "chess", opponent: "engine", side: "white" });
  await first.play("Nf3");
  await first.reaches(2);
  const second = await sameGameInAnotherTab(first);
  await second.play("Nc3");
  await first.reaches(4);
  await first.sees("#pause:not([hidden])", "Resume");
  await first.play("h3");
  await second.reaches(6);
  await first.page.click("#open-games");
  assert.equal(await first.count("#shelf .game"), 1);
});

test("two tabs that change one game at the same moment keep a game each, and say so", async () => {
  const first = await openGame();
  const second = await sameGameInAnotherTab(first);
  const { asked } = await first.hold("position");
  await first.type("Qd1");
  const release = await asked;
  await second.play("Ke1");
  await first.page.waitForFunction(() => Object.values(localStorage).join().includes("K@e1"));
  await release();
  await first.sees("#status.refusal", "This is now a copy");

  for (const board of [first, second]) await board.visit();
  assert.deepEqual(await first.moves(), ["N@f3", "P@d5", "Q@d1"]);
  assert.deepEqual(await second.moves(), ["N@f3", "P@d5", "K@e1"]);
  await first.page.click("#open-games");
  assert.equal(await first.page.locator("#shelf .game").count(), 2);
});

test("a full store is reported until there is room, and loses nothing stored", async () => {
  const board = await openGame();
  const games = () =>
    board.page.evaluate(() =>
      Object.entries(localStorage).filter(([key]) => key.includes("game:")),
    );
  const stored = await games();
  await board.fillStore();
  await board.play("d4", "e6");
  await board.page.keyboard.press("ArrowLeft");
  await board.reaches(3);
  await board.sees("#status.refusal", "could not store this game");
  assert.deepEqual(await games(), stored);

  await board.page.evaluate(() => localStorage.removeItem("filler"));
  await board.visit();
  await board.sees("#status:not(.refusal)");
  assert.equal((await games()).length, 1);
  assert.match((await games())[0][1], /P@e6/);
});

test("the browser is asked to keep the store", async () => {
  const board = await openBoard();
  await board.page.evaluate(() => {
    navigator.storage.persist = async () => !!(document.body.dataset.persisted = "yes");
  });
  await board.start({ opponent: "friend" });
  await board.play("d4");
  await board.sees("body[data-persisted]");
});

test("a double click deletes one game, and that can be undone", async () => {
  const board = await openGame();
  await board.page.click("#open-new-game");
  await board.start({ variant: "chess" });
  await board.play("e4");
  const stored = async () => {
    const keys = await board.page.evaluate(() => Object.keys(localStorage));
    return keys.filter((key) => key.includes("game:")).length;
  };
  await board.page.click("#open-games");
  const rows = await board.page.locator("#shelf .game").allInnerTexts();
  assert.match(rows[0], /1\. e4.*Chess/s);
  assert.match(rows[1], /1\. N@f3 P@d5.*Equinox/s);
  await board.page.dblclick("#shelf .delete");
  assert.equal(await stored(), 1);
  await board.pause();
  await board.page.click("#shelf .deleted .delete");
  assert.equal(await stored(), 2);

  const { text } = await board.download("#export-all");
  assert.match(text, /^\[Event.*1\. N@f3 P@d5 \*\n\n\[Event.*1\. e4 \*\n\n$/s);
});

test("the games and links of version 0.1.0 open whole", async () => {
  const stored = JSON.parse(await readFile(sample("stored-by-0.1.0.json"), "utf8"));
  const board = await openBoard();
  await board.page.evaluate((stored) => {
    sessionStorage.clear();
    Object.assign(localStorage, stored.localStorage);
    Object.assign(sessionStorage, stored.sessionStorage);
  }, stored);
  await board.visit();
  await board.sees("#moves .variation [aria-current]", "17. Nf3");
  await board.sees("#moves .blunder", "K@h8??");
  await board.page.click("#tab-review");
  await board.sees("#report", /6%.*Better: K@e8/);

  const open = async (/** @type {string} */ text) => {
    await board.page.click("#open-games");
    assert.equal(await board.count("#shelf .game"), 4);
    await board.page.locator("#shelf .game", { hasText: text }).click();
    await board.sees("#variant-name", text === "Placement" ? text : "Equinox");
  };
  await open("White resigns");
  await board.sees(".seat.black .clock", "3:01");
  const timed = await board.save();
  assert.match(timed.pgn, /\[TimeControl "180\+2"\]/);
  assert.match(timed.moves, /2\. P@e3 \{\[%clk 0:03:01\.577\]\} .* \{White resigns\} 0-1$/);
  await open("Placement");
  await board.sees(".seat.white[data-edge=top]", "Tabiya level 2");
  assert.deepEqual(await board.moves(), ["N@b1", "K@g8", "Q@g1"]);
  await board.play("Ra8");
  await board.reaches(5);
  await open("Ann");
  assert.equal((await board.save()).moves, "1. P@d4 P@d5 1-0");
  await board.page.click("#open-games");
  await board.sees("#shelf .game", "2 moves in variations");

  assert.deepEqual(await (await openBoard(stored.links[0])).moves(), [
    "P@d4",
    "N@c6",
    "P@e3",
    "N@f6",
  ]);
  await (await openBoard(stored.links[1])).sees("#board [data-square=h8] .bK");
});

test("the games, armies, rules and links of version 0.2.0 open whole", async () => {
  const stored = JSON.parse(await readFile(sample("stored-by-0.2.0.json"), "utf8"));
  const board = await openBoard();
  await board.page.evaluate((stored) => {
    Object.assign(localStorage, stored.localStorage);
    Object.assign(sessionStorage, stored.sessionStorage);
  }, stored);
  await board.page.goto("about:blank");
  await board.visit();
  await board.sees("#moves .variation [aria-current]", "d4");
  await board.page.click("#tab-review");
  await board.sees("#graph");
  await board.page.click("#open-games");
  // That version kept a review, but left it out of the PGN.
  const exported = (await board.download("#export-all")).text;
  assert.match(exported, /\[WhitePlayAccuracy "90\.1"\]/);
  const review =
    /\[(\w+Accuracy|Decided|ReviewEffort) .*\n|\s+\{\[%review[^}]*\}|\s+\[%(review|eval) .*?\]/g;
  assert.deepEqual(exported.replace(review, "").split(/\s+/), stored.pgns.join("").split(/\s+/));

  await board.page.locator("#shelf .game", { hasText: "my-equinox" }).click();
  await board.page.click("#open-armies");
  assert.equal((await board.download("#army-list .download")).text, "K@e1 P@e2\n");
  await board.page.locator("#army-list .game", { hasText: "Tiny" }).click();
  await board.sees("#variants label:has(:checked)", "my-equinoxYour own rules.");
  await board.start({ side: "white" });
  await board.play("Ka1");
  await board.sees("#board [data-square=e8] .bK");

  for (const [at, link] of stored.links.entries()) {
    assert.equal((await (await openBoard(link)).save()).pgn, stored.pgns[at]);
  }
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
  await board.sees("#new-game:not([open])");
  await board.play("d4");
  await board.sees("#status.refusal", "could not store this game");
  assert.equal((await board.save()).moves, "1. P@d4 *");
});
