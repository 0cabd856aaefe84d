// Whatever is deleted can be brought back: games, armies and moves.

/** @import { Board } from "./harness.js" */

import assert from "node:assert/strict";
import { test } from "node:test";

import { SAMPLE, linkTo, useBoard } from "./harness.js";

const openBoard = useBoard("--depth", "1");

/** @type {(board: Board, selector: string) => Promise<void>} */
const press = (board, selector) => board.page.press(selector, "Enter");

/** Each row's moves and its button. @param {Board} board */
const rows = (board) =>
  board.page
    .locator("#shelf li")
    .evaluateAll((all) =>
      all.map((row) =>
        [...row.querySelectorAll("span, .delete")].map((it) => it.textContent).join(": "),
      ),
    );

/** 1. e4 is deleted, and 1. d4 is on the board. */
async function withDeletedGame() {
  const board = await openBoard(linkTo("chess", "e4"));
  await board.paste('[Variant "chess"] 1. d4 *');
  await board.sees("#moves", "d4");
  await press(board, "#open-games");
  await press(board, "#shelf li:last-child .delete");
  await board.visit();
  return board;
}

test("a deleted game comes back after a reload, until it is removed for good", async () => {
  const board = await withDeletedGame();
  await press(board, "#open-games");
  assert.deepEqual(await rows(board), ["1. d4: Delete", "1. e4: Undo"]);
  await press(board, "#shelf .deleted .delete");
  await press(board, "#shelf li:last-child .game");
  await board.sees("#moves", "e4");

  await press(board, "#open-games");
  await press(board, "#shelf .delete >> nth=0");
  await press(board, "#empty-bin");
  await board.answer("Remove");
  await board.sees("#empty-bin[hidden]");
  assert.deepEqual(await rows(board), ["1. e4: Delete"]);
});

test("a deleted game gives way when the store is full, but not in vain", async () => {
  const board = await withDeletedGame();
  await board.fillStore();
  const listed = async () => {
    await press(board, "#open-games");
    const found = await rows(board);
    await board.page.keyboard.press("Escape");
    return found;
  };
  await board.page.click("#write-comment");
  await board.page.fill("#comment", "long ".repeat(900));
  await board.sees("#status.refusal", "could not store");
  assert.deepEqual(await listed(), ["1. d4: Delete", "1. e4: Undo"]);
  await board.page.fill("#comment", "short enough to fit");
  await board.sees("#status:not(.refusal)");
  assert.deepEqual(await listed(), ["1. d4: Delete"]);
});

test("the open game, deleted and then played on, has one row, in every tab", async () => {
  const board = await openBoard();
  await board.start({ variant: "chess", opponent: "friend" });
  await board.play("e4");
  await press(board, "#open-games");
  await press(board, "#shelf .delete");
  await board.page.keyboard.press("Escape");
  const other = await (await board.anotherTab()).visit(linkTo("chess", ""));
  await press(other, "#open-games");
  await other.sees("#shelf .deleted");

  await board.play("e5");
  await press(board, "#open-games");
  for (const tab of [board, other]) {
    await tab.sees("#shelf .game", "e5");
    assert.deepEqual(await rows(tab), ["1. e4 e5: Delete"]);
  }
});

test("a deleted army comes back after a reload, and spares its namesake", async () => {
  const board = await openBoard(linkTo("equinox", SAMPLE));
  await press(board, "#open-armies");
  await press(board, "#save-white-army");
  await press(board, "#army-list .delete");
  await press(board, "#save-black-army");
  await board.sees("#army-list li:not(.deleted)");
  await board.visit();
  await press(board, "#open-armies");
  await press(board, "#army-list .deleted .delete");
  await board.visit();
  await press(board, "#open-armies");
  const armies = await board.page.locator("#army-list li:not(.deleted) small").allTextContents();
  assert.deepEqual(
    armies.map((text) => text.slice(0, 4)),
    ["N@c3", "P@d4"],
  );
});

test("deleted moves come back after a reload and a look at another game", async () => {
  const board = await openBoard(linkTo("chess", ""));
  const moves = "1. e4 (1. d4 {solid} 1... d5) 1... e5 {White resigns} 0-1";
  await board.paste(`[Variant "chess"]\n\n${moves}`);
  await board.page.click("#moves .variation .move");
  await board.sees("#moves .variation [aria-current]");
  await board.page.keyboard.press("Delete");
  await board.sees("#status", "Undo brings it back");
  await board.visit();
  await board.paste('[Variant "chess"] 1. c4 *');
  await board.sees("#undo:disabled");
  await press(board, "#open-games");
  await press(board, "#shelf li:last-child .game");
  await board.sees("#undo:enabled");
  await press(board, "#undo");
  await board.sees("#moves .variation [aria-current]", "d4");
  assert.equal((await board.save()).moves, moves);
  await board.visit();
  await press(board, "#redo");
  await board.sees("#moves:not(:has(.variation))");
  await board.sees("#result", "White resigns");
});
