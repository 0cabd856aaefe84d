// The tree of variations with its notes, the position editor, and armies.

import assert from "node:assert/strict";
import { test } from "node:test";

import { SAMPLE, linkTo, useBoard } from "./harness.js";

const openBoard = useBoard("--depth", "1");

test("trial moves never change a game, and every line is kept through a reload", async () => {
  const board = await openBoard();
  await board.start({ variant: "chess", opponent: "friend" });
  await board.play("e4", "e5");
  await board.page.click("#mode-analyse");
  await board.play("Nf3", "Nc6");
  for (const move of ["d4", "c4"]) {
    await board.page.keyboard.press("Home");
    await board.play(move);
  }
  await board.page.keyboard.press("ArrowUp");
  await board.sees("#moves [aria-current]", "1. d4");
  await board.visit();
  await board.sees("#moves [aria-current]", "1. d4");
  assert.equal((await board.save()).moves, "1. e4 (1. d4) (1. c4) 1... e5 (1... e5 2. Nf3 Nc6) *");

  await board.page.click("#mode-play");
  await board.reaches(2);
  await board.play("Bc4");
  assert.deepEqual(await board.moves(), ["e4", "e5", "Bc4"]);
  assert.match((await board.save()).moves, /2\. Bc4 \(2\. Nf3 Nc6\) \*$/);
});

test("variations are annotated, promoted and deleted, and each step can be undone", async () => {
  const board = await openBoard(linkTo("chess", ""));
  const { page } = board;
  const reads = async (/** @type {string} */ moves) =>
    assert.equal((await board.save()).moves, moves);
  for (const line of [["e4", "e5"], ["d4"], ["c4", "c5"]]) {
    await page.keyboard.press("Home");
    await board.play(...line);
  }
  await page.keyboard.press("c");
  await page.keyboard.type("so {f} it is");
  await page.click("#glyphs [title=Mistake]");
  await page.click("#glyphs [title='Good move']");
  await page.click("#glyphs [title=Equal]");
  await board.sees("#moves [aria-current]", "c5! =");
  const english = "c5 $1 $10 {so (f) it is}";
  await reads(`1. e4 (1. d4) (1. c4 ${english}) 1... e5 *`);

  await page.click("#promote");
  await reads(`1. e4 (1. c4 ${english}) (1. d4) 1... e5 *`);
  await page.click("#make-main");
  await reads(`1. c4 (1. e4 e5) (1. d4) 1... ${english} *`);
  await page.dblclick("#delete-move");
  await reads("1. c4 (1. e4 e5) (1. d4) *");
  for (let step = 0; step < 7; step++) await page.keyboard.press("Control+z");
  await board.sees("#moves [aria-current]", /^c5$/);
  await page.click("#redo");
  await board.sees("#moves .comment", "so (f) it is");
  await reads("1. e4 (1. d4) (1. c4 c5 {so (f) it is}) 1... e5 *");
});

test("arrows and rings are drawn with the right button, and kept in the comment", async () => {
  const board = await openBoard(linkTo("chess", "e4"));
  for (const squares of ["g1 f3", "d5 d5", "b1 c3", "b1 c3"]) {
    const [from, to] = squares.split(" ");
    await board.page.mouse.move(...(await board.centre(from)));
    await board.page.mouse.down({ button: "right" });
    await board.page.mouse.move(...(await board.centre(to)));
    await board.page.mouse.up({ button: "right" });
  }
  await board.sees(".arrow.hint[data-arrow=g1-f3]");
  assert.equal((await board.save()).moves, "1. e4 {[%csl Gd5] [%cal Gg1f3]} *");
});

test("replacing the moves of a finished game asks first, and Undo restores its result", async () => {
  const board = await openBoard(linkTo("chess", ""));
  await board.paste('[Event "?"]\n\n1. e4 (1. d4) 1... e5 {White resigns} 0-1');
  await board.page.click("#moves .variation .move");
  await board.page.click("#make-main");
  await board.answer("Change the game");
  await board.sees("#result:empty");
  assert.deepEqual(await board.moves(), ["d4"]);
  await board.page.click("#undo");
  await board.sees("#result", "0–1 White resigns");
});

test("the editor names the rule that a position breaks, and opens one that breaks none", async () => {
  const board = await openBoard(linkTo("equinox", "d4 d5"));
  await board.page.click("#edit-position");
  await board.sees("#editor[open]");
  await board.click("wK", "e4");
  await board.sees("#editor-verdict.error", /the white king on e4.*goes on rank 1/i);
  await board.sees("#editor .broken[data-square=e4]");
  assert.ok(await board.page.isDisabled("#editor-analyse"));
  await board.drag("e4", "g1");
  await board.drag("wQ", "d1");
  await board.sees("#editor-verdict.error", /drop in turn/);
  await board.click("d1");
  await board.page.click("#editor-analyse");
  await board.sees("#board [data-square=g1] .wK");
  await board.sees("#status", "Black to drop");

  await board.page.click("#edit-position");
  await board.page.selectOption("#editor-variant", "chess");
  await board.sees("#editor-verdict.error", "A king is missing");
  await board.drag("bK", "e8");
  await board.page.check("#castling [value=K]");
  await board.sees("#editor-verdict.error", "White cannot castle on the king's side");
});

test("the editor's position outlasts Escape, a stray click and a reload", async () => {
  const board = await openBoard(linkTo("chess", "e4"));
  const { page } = board;
  await page.click("#edit-position");
  await board.sees("#editor[open]");
  await board.drag("d1", "h5");
  await page.uncheck("#castling [value=K]");
  await page.selectOption("#editor-turn", "white");
  const fen = "rnbqkbnr/pppppppp/8/7Q/4P3/8/PPPP1PPP/RNB1KBNR w Qkq";
  for (const leave of [
    () => page.keyboard.press("Escape"),
    () => page.mouse.click(2, 2),
    () => board.visit(),
  ]) {
    await board.sees("#editor[open] #editor-verdict", fen);
    await leave();
    await board.sees("#editor:not([open])");
    await page.press("#edit-position", "Enter");
  }
  await board.sees("#editor[open] #editor-verdict", fen);
  await page.press("#editor-discard", "Enter");
  await board.sees("#editor-verdict", "RNBQKBNR b KQkq");
});

test("a saved army is a file, and the engine places it as a sparring partner", async () => {
  const board = await openBoard(linkTo("equinox", SAMPLE));
  const army = SAMPLE.filter((_, ply) => ply % 2 === 1);
  await board.page.click("#open-armies");
  await board.page.fill("#army-name", "<Hedgehog>");
  await board.page.click("#save-black-army");
  const { text } = await board.download("#army-list .download");
  assert.equal(text, `${army.map((drop) => drop.slice(0, 3) + (9 - Number(drop[3]))).join(" ")}\n`);

  const buffer = Buffer.from(text.replace("K@g1", "K@h4"));
  await board.page.setInputFiles("#army-file", { name: "bad.txt", mimeType: "text/plain", buffer });
  await board.sees("#army-error", /K@h4.*rank 1/);

  await board.page.locator("#army-list .game", { hasText: "<Hedgehog>" }).click();
  await board.start({ side: "white" });
  for (const ply of [0, 2, 4]) {
    await board.play(SAMPLE[ply]);
    await board.reaches(ply + 2);
  }
  assert.deepEqual(await board.moves(), SAMPLE.slice(0, 6));
});
