// How a game ends: by resignation, by agreement, and for want of a drop.

import assert from "node:assert/strict";
import { test } from "node:test";

import { linkTo, useBoard } from "./harness.js";

const openBoard = useBoard("--nodes", "3000");

async function twoPeople() {
  const board = await openBoard();
  await board.start({ variant: "chess", opponent: "friend" });
  await board.play("e4", "e5");
  return board;
}

test("either of two people may resign, and the result stays until it is taken back", async () => {
  const board = await twoPeople();
  await board.page.click("#resign");
  await board.answer("Black resigns");
  await board.sees("#status.over", "1–0Black resigns");
  await board.page.click("#first");
  await board.sees("#status", "1–0 · Looking backBlack resigns");

  await board.page.click("#take-back");
  await board.answer("Cancel");
  assert.equal((await board.save()).moves, "1. e4 e5 {Black resigns} 1-0");
  await board.page.click("#take-back");
  await board.answer("Take back");
  await board.sees("#status", "Black to move");
  assert.equal((await board.save()).moves, "1. e4 (1. e4 e5) *");
});

test("a double click or a held key does not answer the question that it asks", async () => {
  const board = await twoPeople();
  const { page } = board;
  // Wherever the answer is, the button that asks is put under it.
  await page.click("#resign");
  const box = await page.locator("#ask button", { hasText: "White resigns" }).boundingBox();
  await board.answer("Cancel");
  await page.locator("#resign").evaluate((button, box) => {
    Object.assign(button.style, {
      position: "fixed",
      left: `${box?.x}px`,
      top: `${box?.y}px`,
      zIndex: 9,
    });
  }, box);
  await page.dblclick("#resign");
  assert.equal(await board.count("#ask[open]"), 1);
  await board.answer("Cancel");

  await page.focus("#resign");
  await page.keyboard.down("Enter");
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  assert.equal(await board.count("#ask[open]"), 1);
  assert.equal(await board.count("#status.over"), 0);
});

test("two people decline a draw, and then agree to one", async () => {
  const board = await twoPeople();
  await board.page.click("#draw");
  await board.answer("Play on");
  await board.play("Nf3");
  await board.page.click("#draw");
  await board.answer("Accept");
  await board.sees("#status.over", "½–½Draw by agreement");
});

for (const [stands, fen, answer] of [
  ["better", "3qk3/8/8/8/8/8/8/4K3 w - - 0 1", "Tabiya declines the draw"],
  ["worse", "4k3/8/8/8/8/8/8/3QK3 w - - 0 1", "½–½Draw by agreement"],
]) {
  test(`the engine answers a draw offer when it stands ${stands}`, async () => {
    const board = await openBoard(linkTo("chess", "", fen));
    await board.page.click("#play-from-here");
    await board.start({ opponent: "engine" });
    await board.page.click("#draw");
    await board.sees("#status", answer);
  });
}

test("a game lost for want of a drop shows the rule that bars each square", async () => {
  const fen = "2r1bkq1/p1pn1nrp/1p3pp1/4pb2/2P1P3/BP1PB1N1/P1N2PPP/1K1RQR2[p] b";
  const board = await openBoard(linkTo("equinox", "", fen));
  await board.sees("#status.over", "1–0Black has no legal drop");
  assert.equal((await board.marked("barred")).length, 64 - 31);
  const reasons = await board.page.locator("#bars li").allTextContents();
  const expected = { d8: /goes on ranks 5 to 7/, a6: /a-file/, d6: /at most 3/, d5: /king/ };
  for (const [square, reason] of Object.entries(expected)) {
    const label = await board.page.textContent(`#board [data-square=${square}] .label`);
    assert.match(reasons[Number(label) - 1], reason);
    await board.click(square);
    await board.sees("#status", reason);
  }
});
