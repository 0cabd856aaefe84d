// On a phone: touch, and a layout that keeps the game in view.

/** @import { Board } from "./harness.js" */

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, SAMPLE, linkTo, useBoard } from "./harness.js";

const openBoard = useBoard("--depth", "2");

/** @type {(board: Board, selector: string) => Promise<DOMRect[]>} */
const boxes = (board, selector) =>
  board.page
    .locator(selector)
    .evaluateAll((all) => all.map((element) => element.getBoundingClientRect().toJSON()));

for (const [width, height] of [
  [390, 664],
  [360, 600],
  [320, 454],
  [667, 331],
]) {
  test(`at ${width}×${height} the game is in view, and never shifts`, async () => {
    const viewport = { width, height };
    const board = await openBoard(linkTo("equinox", SAMPLE.slice(0, 29)), { ...PHONE, viewport });
    await board.page.locator("#play-from-here").press("Enter");
    await board.start({ opponent: "friend", clock: "30+20" });
    await board.page.evaluate(() => scrollTo(0, 0));
    const fixed = await boxes(board, "#board, .seat, #status");
    const check = async (/** @type {string} */ also) => {
      assert.deepEqual(await boxes(board, "#board, .seat, #status"), fixed);
      for (const box of await boxes(board, `#board, .clock, #status, #open-save, ${also}`)) {
        assert.ok(box.width > 0 && box.left >= 0 && box.top >= 0, JSON.stringify(box));
        assert.ok(box.right <= width && box.bottom <= height, JSON.stringify(box));
      }
      assert.equal(await board.page.evaluate(() => document.documentElement.scrollWidth), width);
    };
    const press = (/** @type {string} */ id) => board.page.dispatchEvent(id, "click");

    await check("main .hand");
    await board.tap("bK", "e4");
    await board.sees("#status.refusal");
    await check("main .hand");
    await board.page.tap("#open-save", { trial: true });
    for (const [index, drop] of SAMPLE.slice(29).entries()) {
      const [piece, square] = ["bw"[index % 2] + drop[0], drop.slice(2)];
      if (index === 1) await board.tap(piece, square);
      else await board.swipe(await board.centre(piece), await board.centre(square));
      await board.reaches(30 + index);
    }
    await check(".name");
    await press("#draw");
    await board.answer("Accept");
    await board.sees("#status.over");
    await check("#status strong");
    await press("#mode-analyse");
    await press("#back");
    await board.sees(".square.hot");
    await check("main .hand");
  });
}

test("the tap that opens the choice of a promotion does not make it", async () => {
  const board = await openBoard(linkTo("chess", "a4 b5 axb5 a6 bxa6 Bb7 axb7 Nc6"), PHONE);
  await board.tap("b7", "b8");
  await board.pause();
  assert.equal(await board.count("#promotion:not([hidden]) button"), 4);
  await board.page.tap("#promotion [aria-label='white rook']");
  await board.sees("#moves [aria-current]", "b8=R");
});

test("a swipe over the engine's lines plays nothing, and a tap plays one", async () => {
  const board = await openBoard(linkTo("chess", "e4"), PHONE);
  await board.sees("#depth", "Depth 2");
  await board.page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await board.page.locator("#lines").evaluate((lines) => lines.scrollIntoView(false));
  const [{ x, y }] = await boxes(board, "#lines button");
  await board.swipe([x + 9, y + 9], [x + 9, y - 50]);
  await board.pause();
  assert.equal(await board.count("#moves .move"), 1);
  await board.page.tap("#lines button");
  await board.sees("#moves .variation [aria-current]");
});
