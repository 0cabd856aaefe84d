// Analysis: the heat map, lines, trying other drops, and the review.

import assert from "node:assert/strict";
import { test } from "node:test";

import { SAMPLE, startServer, useBoard } from "./harness.js";

const openBoard = useBoard("--depth", "2");

/** @param {string[]} moves */
const linkTo = (moves) => `/#v=1&variant=equinox&moves=${moves.join("+")}`;

test("the heat map covers just the chosen piece's legal squares", async () => {
  const board = await openBoard(linkTo(SAMPLE.slice(0, 4)));
  await board.sees("#depth", "Depth 2");
  assert.equal(await board.page.locator("#lines li").count(), 3);
  await board.click("wQ");
  await board.sees("#heat", "Where should the queen go?");
  assert.deepEqual(
    await board.marked("hot"),
    [..."abcdefgh"].map((file) => `${file}1`),
  );
  assert.equal((await board.marked("barred")).length, 64 - 8 - 4);
  assert.equal((await board.marked("best")).length, 1);
  assert.match((await board.page.textContent("[data-square=d1] .heat")) ?? "", /^\d+$/);
  await board.click("wN");
  assert.equal((await board.marked("hot")).length, 30);
});

test("another drop can be tried and explained, and the game stays as it was", async () => {
  const board = await openBoard(linkTo(SAMPLE.slice(0, 4)));
  await board.page.keyboard.press("ArrowLeft");
  await board.reaches(3);
  await board.drag("bK", "a8");
  await board.sees("#moves .branch [aria-current]", "2… K@a8");
  await board.page.click("#ask-why");
  await board.sees("#reasons li", /K@a8.*(costs|as good|the best)/);
  await board.page.click("#leave-branch");
  await board.reaches(4);
  assert.deepEqual(await board.moves(), SAMPLE.slice(0, 4));
  assert.equal(await board.page.locator("[data-square=a8] .piece").count(), 0);
});

test("the review marks a drop that allows mate, and its graph steps through the game", async () => {
  // On h8, Black's king is smothered at once by Nxf7.
  const fen = "rnbq2r1/pppnbppp/3pp3/6N1/8/8/PPPPPPPP/RNBQKB1R[k] b - - 0 16";
  const board = await openBoard(
    `/#variant=randomopening&fen=${encodeURIComponent(fen)}&moves=K@h8`,
  );
  await board.page.click("#start-review");
  await board.sees("#moves .blunder", "K@h8??");
  await board.sees(".turning-points li", "Better: K@");
  await board.page.click("#first");
  await board.sees("#status", "Black to drop");
  await board.page.click("#graph g");
  await board.reaches(1);
});

test("closing a tab ends its search, and a waiting tab takes over", async (t) => {
  const server = await startServer("--searches", "1");
  t.after(server.stop);
  const first = await openBoard(server.address + linkTo([]));
  await first.sees("#lines li");
  const second = await (await first.anotherTab()).visit(server.address + linkTo(["P@e4"]));
  await second.sees("#waiting", "busy");
  await first.page.close();
  await second.sees("#lines li");
});
