// Games, armies and rules go from one address to another in one file.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { sample, startServer, useBoard } from "./harness.js";

/** @import { Board } from "./harness.js" */

const openBoard = useBoard("--depth", "1");
const released = JSON.parse(await readFile(sample("stored-by-0.2.0.json"), "utf8"));

/** @param {Board} board */
async function openGames(board) {
  await board.page.keyboard.press("Escape");
  await board.page.click("#open-games");
}

/** @type {(board: Board) => Promise<string>} */
const exported = async (board) => (await board.download("#export-collection")).text;

/** @type {(board: Board, text: string, picker?: string) => Promise<void>} */
const choose = ({ page }, text, picker = "#import-collection") =>
  page.setInputFiles(picker, { name: "a.json", mimeType: "text/plain", buffer: Buffer.from(text) });

/** What a browser that has used a release exports from `tabiya serve`. @param {import("node:test").TestContext} t */
async function fromServer(t) {
  const server = await startServer();
  t.after(server.stop);
  const board = await openBoard(server.address);
  await board.page.evaluate((stored) => Object.assign(localStorage, stored), released.localStorage);
  await openGames(board);
  return exported(board);
}

test("an export comes back the same from another address, and twice adds nothing", async (t) => {
  const [file, board] = [await fromServer(t), await openBoard()];
  await openGames(board);
  await choose(board, file);
  await board.sees("#imported", /^Added 2 games, 1 army and 1 rule file\.$/);
  assert.deepEqual(JSON.parse(await exported(board)), JSON.parse(file));
  await choose(board, file, "#file");
  await board.sees("#imported", "Added 0 games, 0 armies and 0 rule files. 4 were here already.");

  const changed = JSON.parse(file);
  changed.games[1].saved++;
  changed.games[1].tags = [["White", "<b>Ann</b>"]];
  changed.armies[0].text = "K@d1 P@e2\n";
  for (const summary of ["Added 1 game, 1 army", "Added 0 games, 0 armies"]) {
    await choose(board, JSON.stringify(changed));
    await board.sees("#imported", summary);
  }
  await board.sees("#shelf .game", "Zoë");
  await board.page.locator("#shelf .game", { hasText: "<b>Ann</b>" }).click();
  await board.sees("#moves .comment", "best by test");
});

test("a bad file or entry is named, and the rest is added", async (t) => {
  const [file, board] = [await fromServer(t), await openBoard()];
  await openGames(board);
  for (const [text, complaint] of [
    [file.slice(0, 500), "cut short"],
    ["1. e4 e5", "Load opens a PGN"],
    [file.replace('"version":1', '"version":2'), "A newer Tabiya"],
  ]) {
    await choose(board, text);
    await board.sees("#shelf-errors", complaint);
  }
  const spoiled = JSON.parse(file.replace('"uci":"e7e5"', '"uci":"e7e4"'));
  await choose(board, JSON.stringify({ ...spoiled, armies: [null], rules: ["base = 7"] }));
  await board.sees("#imported", "Added 1 game, 0 armies and 0 rule files.");
  const errors = await board.page.locator("#shelf-errors li").allTextContents();
  assert.deepEqual(
    errors.map((text) => text.split(":")[0]),
    ["Left out rule file 1", "Left out army 1", "Left out game 2"],
  );

  await board.fillStore();
  await choose(board, file);
  await board.sees("#shelf-errors", "Left out game 2: the browser has no room");
  assert.equal(await board.count("#shelf .game"), 1);
});
