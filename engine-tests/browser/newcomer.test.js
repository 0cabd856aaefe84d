// The first five minutes, on a desktop and on a small phone.

/** @import { Board } from "./harness.js" */

import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { PHONE, SAMPLE, linkTo, useBoard } from "./harness.js";

const openBoard = useBoard("--depth", "1");
const SMALL = { ...PHONE, viewport: { width: 360, height: 600 } };

/** Whether all of an element is on the screen, with nothing over it. @type {(board: Board, selector: string) => Promise<boolean>} */
const isInView = (board, selector) =>
  board.page.locator(selector).evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const isOnTop = (/** @type {number} */ y) =>
      element.contains(document.elementFromPoint((left + right) / 2, y));
    const { scrollWidth, clientWidth, scrollHeight, clientHeight } = element;
    const isWhole = scrollWidth <= clientWidth && scrollHeight <= clientHeight;
    return isOnTop(top + 2) && isOnTop(bottom - 2) && isWhole;
  });

test("a phone opens on the idea and every choice, and a guided game leads into chess", async () => {
  const board = await openBoard("", SMALL);
  for (const part of ["#choose-variant legend", "#choose-clock .segments", "#start"]) {
    assert.ok(await isInView(board, part), part);
  }
  await board.page.tap("#learn");
  for (const [man, square] of Object.entries({
    pawn: "e4",
    knight: "f3",
    king: "g1",
    rook: "a1",
  })) {
    await board.sees("#status.lesson strong", man);
    assert.ok(await isInView(board, "#status"));
    await board.tap(square);
  }
  await board.sees("#status.lesson", "Place the rest");
  await board.page.tap("#finish");
  await board.sees("#status.lesson", "Now it is chess");
  const own = (await board.moves()).filter((_, ply) => ply % 2 === 0);
  assert.deepEqual(own.slice(0, 4), ["P@e4", "N@f3", "K@g1", "R@a1"]);
});

test("closing the first dialog leaves a game against Tabiya, and says so", async () => {
  const board = await openBoard();
  await board.page.keyboard.press("Escape");
  await board.sees("#status", "You are White, against Tabiya");
  assert.ok(await isInView(board, "#idea"));
  await board.click("wP", "e4");
  await board.reaches(2);
});

test("a move can be typed wherever the focus is, and f alone still flips the board", async () => {
  const board = await openBoard();
  await board.start({ opponent: "friend" });
  await board.sees("#status", "Two people share this board");
  for (const [ply, drop] of ["f4", "f5", "Nc3"].entries()) {
    await board.page.keyboard.type(`${drop}\n`);
    await board.reaches(ply + 1);
    await board.page.locator("#typed").blur();
  }
  assert.deepEqual(await board.moves(), ["P@f4", "P@f5", "N@c3"]);
  assert.equal(await board.count(".seat.white[data-edge=bottom]"), 1);
  await board.page.keyboard.press("f");
  await board.sees(".seat.black[data-edge=bottom]");
});

test("low time is announced, and the end says who won and offers a rematch", async () => {
  const board = await openBoard("", SMALL);
  await board.page.clock.install();
  await board.visit();
  await board.page.tap("#open-new-game");
  await board.pause();
  await board.start({ clock: "10+5" });
  await board.play("d4");
  await board.sees(".seat.white .clock.running");
  await board.page.clock.fastForward("09:01");
  await board.sees("#status.refusal", "You are low on time");
  await board.sees(".seat.white .clock.low");
  await board.page.clock.fastForward("01:00");
  await board.sees("#status.over", "Tabiya wins · 0–1You ran out of time");
  await board.page.evaluate(() => scrollTo(0, 0));
  for (const offer of ["#rematch", "#go-review"]) assert.ok(await isInView(board, offer), offer);
  await board.page.tap("#rematch");
  await board.sees("#status", "You are Black");
  await board.sees(".seat.black[data-edge=bottom] .clock", "10:00");
});

test("a long refusal is shown whole, with only the cause that applies", async () => {
  const board = await openBoard(linkTo("equinox", "Ka1 a7 Nc3 b7 Nf3 c7 Bc2 d7 Bf2 e7"), SMALL);
  await board.page.dispatchEvent("#mode-play", "click");
  await board.sees("#mode-play[aria-pressed=true]");
  await board.tap("wQ", "b1");
  await board.sees("#status.refusal", /army: nothing could stand between the rooks$/);
  assert.ok(await isInView(board, "#status"));
});

test("a built-in army is on offer for its game, and the rules link to the strategy", async () => {
  const board = await openBoard();
  const { page } = board;
  await page.check("#new-game [name=variant][value=equinox]");
  await page.selectOption("#choose-army select", "Phalanx (built in)");
  await board.start({ opponent: "engine", side: "white" });
  await board.sees("#status", "the army “Phalanx (built in)”");
  const [guide] = await Promise.all([page.waitForEvent("popup"), page.click("#rules a")]);
  await guide.waitForLoadState();
  assert.match(await guide.innerText("main"), /Does White simply win\?/);
  const widths = await guide
    .locator("img")
    .evaluateAll((all) => all.map((it) => Reflect.get(it, "naturalWidth")));
  assert.deepEqual(widths, [336, 336, 336, 336]);
});

test("sparring names the army", async () => {
  const board = await openBoard(linkTo("equinox", SAMPLE));
  await board.page.click("#open-armies");
  await board.page.fill("#army-name", "Fort");
  await board.page.click("#save-black-army");
  await board.page.click("#army-list .game");
  await board.start({});
  await board.sees("#status", "the army “Fort”");
  await board.sees(".seat.black .name", "Fort");
});

test("a mended file is read again, and a PGN is no rule file for a comment's sake", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "tabiya-"));
  t.after(() => rm(folder, { recursive: true }));
  const board = await openBoard(linkTo("chess", ""));
  await board.page.click("#open-load");
  const choose = async (/** @type {string} */ moves) => {
    await writeFile(join(folder, "game.pgn"), `[Variant "chess"]\n\n${moves} *\n`);
    await board.page.setInputFiles("#file", join(folder, "game.pgn"));
  };
  await choose("1. e5");
  await board.sees("#load-errors", "e5");
  assert.equal(await board.page.inputValue("#file"), "");
  await choose("1. e4 {the pawns'\nbase = d4} e5");
  await board.reaches(2);
});
