// Playing: by mouse and keyboard, against the engine and between two people.

import assert from "node:assert/strict";
import { test } from "node:test";

import { SAMPLE, linkTo, useBoard } from "./harness.js";

const openBoard = useBoard("--nodes", "3000");

/** A position to play on from, between two people. @param {string} fen */
async function openPosition(fen) {
  const board = await openBoard(linkTo("chess", "", fen));
  await board.page.click("#mode-play");
  await board.sees("#mode-play[aria-pressed=true]");
  return board;
}

test("a whole game by mouse: 32 drops, then chess until mate", async () => {
  const board = await openBoard();
  await board.start({ variant: "equinox", opponent: "friend" });
  for (const [ply, drop] of SAMPLE.entries()) {
    const [piece, square] = ["wb"[ply % 2] + drop[0], drop.slice(2)];
    await (ply % 4 < 2 ? board.drag(piece, square) : board.click(piece, square));
    await board.reaches(ply + 1);
  }
  await board.sees("#status", "From here on it is chess");
  const mate = "e1e2 a6a5 e2c2 a5a4 d3h7 g8h8 h7g8 f6h5 c2h7".split(" ");
  for (const [ply, move] of mate.entries()) {
    await board.drag(move.slice(0, 2), move.slice(2));
    await board.reaches(SAMPLE.length + ply + 1);
  }
  await board.sees("#status.over", "1–0White mates");
  assert.deepEqual((await board.moves()).slice(0, 32), SAMPLE);
  assert.deepEqual(await board.marked("check"), ["h8"]);
});

test("legal squares light up, and a refused drop names its rule", async () => {
  const board = await openBoard();
  await board.start({ variant: "equinox", opponent: "friend" });
  await board.click("wK");
  assert.deepEqual(
    await board.marked("target"),
    [..."abcdefgh"].map((file) => `${file}1`),
  );
  await board.click("e4");
  await board.sees("#status.refusal", "a white king goes on rank 1");

  for (const [ply, drop] of ["d4", "d5", "P@e4", "Nf6"].entries()) {
    await board.type(drop);
    await board.reaches(ply + 1);
  }
  await board.sees(".seat.white .quotas .spent", "Pawns on rank 4");
  await board.drag("wP", "c4");
  await board.sees("#status.refusal", "White may have at most 2 pawns on rank 4");
  assert.deepEqual(await board.moves(), ["P@d4", "P@d5", "P@e4", "N@f6"]);
  await board.sees("main [data-piece=wP][data-count='6']");
});

test("against the engine as Black: finish placing, take back, resign", async () => {
  const board = await openBoard();
  await board.start({ variant: "placement", opponent: "engine", side: "black", level: "1" });
  await board.reaches(1);
  const [[, ownRank], [, farRank]] = [await board.centre("a8"), await board.centre("a1")];
  assert.ok(ownRank > farRank, "Black sits at the bottom");
  await board.drag("bK", "g8");
  await board.reaches(3);
  await board.page.click("#take-back");
  await board.reaches(1);

  await board.page.click("#finish");
  await board.reaches(17);
  await board.sees("#status", "Your turn");
  assert.equal(await board.page.locator("#board .piece").count(), 32);
  await board.page.click("#resign");
  await board.answer("Resign");
  await board.sees("#status.over", "Tabiya wins · 1–0You resigned");
});

for (const way of ["clicked", "typed"]) {
  test(`a drop ${way} while the engine is to move is shown, and waits for its turn`, async () => {
    const board = await openBoard();
    const release = await board.holdEngine();
    await board.visit();
    await board.page.click("#open-new-game");
    await board.start({ variant: "equinox", opponent: "engine", side: "black" });
    await (way === "typed" ? board.play("nf6") : board.click("bN", "f6"));
    await board.sees("#board .premove[data-square=f6] .bN");
    await board.sees("#status", /You play n@?f6 next/i);
    release();
    await board.sees("#moves [data-ply='2']", "N@f6");
  });
}

test("a hint names the piece, and then the move", async () => {
  const board = await openPosition("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1");
  await board.page.click("#hint");
  await board.sees("#status", "move the rook on a1");
  assert.equal(await board.count("[data-arrow=a1-a8]"), 0);
  await board.page.click("#hint");
  await board.sees("#status", "Ra8#");
  await board.sees("[data-arrow=a1-a8]");
});

test("the keyboard: hurried spellings, one tab stop for the moves, and Escape", async () => {
  const board = await openPosition("4k3/1P4P1/8/8/8/8/8/4K1N1 w - - 0 1");
  const { keyboard } = board.page;
  await board.play("nf3", "ke7", "b8N", "Kf7");
  assert.deepEqual(await board.moves(), ["Nf3", "Ke7", "b8=N", "Kf7"]);

  await board.page.focus("#mode-analyse");
  await keyboard.press("Tab");
  await board.sees("#moves:focus");
  await keyboard.press("ArrowLeft");
  await board.reaches(3);
  await keyboard.press("Tab");
  assert.equal(await board.count("#moves:focus-within"), 0);

  await keyboard.press("End");
  await board.reaches(4);
  await board.drag("g7", "g8");
  await board.sees("#promotion button:focus");
  await keyboard.press("Escape");
  await board.sees("#promotion[hidden]");
  await board.page.focus("#typed");
  await keyboard.press("Escape");
  assert.equal(await board.count("#typed:focus"), 0);
  await board.page.click("#resign");
  await keyboard.press("Escape");
  await board.sees("#ask:not([open])");
  await board.sees("#status", "White to move");
});

test("the engine plays itself, until paused", async () => {
  const board = await openBoard();
  await board.start({ variant: "randomopening", opponent: "watch" });
  await board.sees("#moves [data-ply='3']");
  await board.page.click("#pause");
  await board.sees("#status", "Paused");
  assert.equal(await board.page.locator(".thinking").count(), 0);
});

test("castling, promotion, and the reason for an illegal move", async () => {
  const board = await openPosition("r3k3/6P1/8/8/8/8/8/4K2R w Kq - 0 1");
  await board.drag("h1", "g2");
  await board.sees("#status.refusal", "the rook on h1 cannot reach g2");
  await board.drag("e1", "g1");
  await board.reaches(1);
  await board.click("e8", "a8");
  await board.reaches(2);
  await board.drag("g7", "g8");
  const queen = board.page.locator("#promotion [aria-label='white queen']");
  await board.page.keyboard.press("f");
  await board.sees(".seat.black[data-edge=bottom]");
  const box = await queen.boundingBox();
  const [x, y] = await board.centre("g8");
  assert.ok(box && Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y) < 2);
  await board.page.click("#promotion [aria-label='white knight']");
  await board.reaches(3);
  assert.deepEqual(await board.moves(), ["O-O", "O-O-O", "g8=N"]);
});

test("a clock runs from a side's second move, and a fallen flag loses", async () => {
  const board = await openBoard();
  await board.page.clock.install();
  await board.visit();
  await board.page.click("#open-new-game");
  await board.start({ variant: "equinox", opponent: "friend", clock: "3+2" });
  for (const [ply, drop] of ["d4", "d5"].entries()) {
    await board.type(drop);
    await board.reaches(ply + 1);
  }
  await board.sees(".seat.white .clock.running");
  await board.page.clock.fastForward("03:01");
  await board.sees("#status.over", "0–1White ran out of time");
  await board.sees(".seat.black .clock", "3:00");
});

test("reopening a game in another tab gives no time back", async () => {
  const board = await openBoard();
  await board.page.clock.install();
  await board.visit();
  await board.page.click("#open-new-game");
  await board.start({ variant: "equinox", opponent: "friend", clock: "3+2" });
  await board.play("d4", "d5");
  await board.page.clock.fastForward("01:01");
  await board.sees(".seat.white .clock", /^1:/);
  const reopened = await board.anotherTab();
  await board.page.close();
  await reopened.visit();
  await reopened.page.click("#resume");
  await reopened.page.click("#shelf .game");
  await reopened.reaches(2);
  assert.match((await reopened.page.textContent(".seat.white .clock")) ?? "", /^[01]:/);
});
