// Rule files: the form, and games that carry their rules.

/** @import { Board } from "./harness.js" */

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { PHONE, linkTo, sample, useBoard } from "./harness.js";

const openBoard = useBoard("--depth", "1", "--variant", sample("skirmish.toml"));

/** @type {(name: string, text: string) => {name: string, mimeType: string, buffer: Buffer}} */
const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

test("on a phone, a refusal stands beside its cause, and the saved file reads back", async () => {
  const viewport = { width: 320, height: 560 };
  const board = await openBoard(linkTo("equinox", ""), { ...PHONE, viewport });
  const { page } = board;
  await page.tap("#variant-name");
  await board.sees("#rule-words li", "at most 2 pawns on rank 4");
  await board.pause();
  const queen = '[data-field="zones.queen"]';
  await page.check(`${queen} [aria-label="Rank 5"]`);
  await board.sees(
    '[data-field="play.look-ahead"] .error',
    /both sides use ranks 4 and 5: .* untick/i,
  );
  assert.ok(await page.isDisabled("#rule-play"));
  const overflow = await page
    .locator("#rule-form")
    .evaluate((it) => it.scrollWidth - it.clientWidth);
  assert.equal(overflow, 0);

  await page.uncheck('[data-field="play.look-ahead"] input');
  await page.selectOption('[data-field="quotas.1"] select', "3");
  await page.click('[data-field="quotas.0"] [aria-label=Remove]');
  await page.fill("#rule-name", 'Ann\'s "wide" game');
  const { text } = await board.download("#rule-save");
  assert.match(text, /name = "Ann's \\"wide\\" game".*queen = \[1, 5\].*look-ahead = false/s);
  assert.deepEqual(text.match(/most = \d/g), ["most = 3", "most = 1", "most = 4"]);

  await page.setInputFiles("#rule-file", file("bad.toml", text.replace("rook =", "rock =")));
  await board.sees("#rule-file-error", /^bad.toml, line 9: unknown key 'rock'/);
  assert.equal(await page.inputValue("#rule-name"), 'Ann\'s "wide" game');
  await page.selectOption("#rule-source", "placement");
  await board.sees("#rule-words li", "The pawns start on their usual squares");
  await page.setInputFiles("#rule-file", file("a.toml", `\ufeff${text.replaceAll("\n", "\r\n")}`));
  await board.sees("#rule-words li", "A queen goes on ranks 1 and 5");
  assert.equal((await board.download("#rule-save")).text, text);
});

test("a file's game is played and reviewed, and opens anywhere without the file", async () => {
  const rules = (await readFile(sample("skirmish.toml"), "utf8")).replace(
    "skirmish",
    "<b>Duel</b>",
  );
  const board = await openBoard(linkTo("chess", ""));
  await board.paste(rules);
  await board.sees("#rule-form[open] #rule-play:enabled");
  await board.page.press("#rule-play", "Enter");
  await board.sees("#new-game[open]");
  await board.start({ opponent: "friend", clock: "30+20" });
  await board.sees("#rules h2", "How to play <b>Duel</b>");
  await board.sees("#rules li", "with Black to move");
  await board.play("Ke1", "Ke8", "Ra4");
  await board.sees(".seat.white .quotas .spent", "Rooks or pawns on rank 4");
  await board.play("Rh8");
  await board.type("e4");
  await board.sees("#status.refusal", "at most 1 rook or pawn on rank 4");
  await board.play("e2", "e7", "Rh1+");
  const { pgn, link, moves } = await board.save();
  assert.match(moves, /3\.\.\. P@e7 \{\[%clk [^}]*\} 4\.\.\. Rh1\+ \{\[%clk 0:30:[1-9]/);

  await board.visit();
  await board.reaches(7);
  await board.sees("#variant-name", "<b>Duel</b>");
  const other = await openBoard(link);
  await other.reaches(7);
  assert.equal((await other.save()).pgn, pgn);
  await other.page.click("#tab-review");
  await other.page.click("#start-review");
  await other.sees("#graph");
  await other.page.click("#edit-position");
  await other.sees("#editor-verdict", / w - - /);
});

test("the server's own file is on offer, and Tabiya moves twice running in it", async () => {
  const board = await openBoard();
  await board.page.locator("#variants label", { hasText: "skirmish" }).click();
  await board.start({ opponent: "engine", side: "white" });
  await board.play("Ke1");
  await board.reaches(2);
  await board.play("e2");
  await board.reaches(4);
  await board.play("Ra1");
  await board.reaches(7);
});

/** Keeps Equinox with so many pawns, and starts a game of it. @type {(board: Board, pawns: string, name?: string) => Promise<string>} */
async function playOwnRules(board, pawns, name) {
  await board.page.click("#variant-name");
  await board.sees("#rule-form[open]");
  await board.page.selectOption('[data-field="zones.pawn"] select', pawns);
  if (name) await board.page.fill("#rule-name", name);
  const offered = await board.page.inputValue("#rule-name");
  await board.page.press("#rule-play", "Enter");
  await board.sees("#new-game[open]");
  await board.start({ opponent: "friend" });
  await board.sees("#variant-name", offered);
  return offered;
}

/** The pawns of each game of one's own that is on offer, by its title. @param {Board} board */
async function ownRules(board) {
  const cards = board.page.locator("#variants label", { hasText: /ours.*Your own rules/ });
  const read = (/** @type {Element[]} */ all) =>
    all.map((card) => [
      card.querySelector("b")?.textContent,
      /army = ".*?(P+)"/.exec(card.querySelector("input")?.value ?? "")?.[1].length,
    ]);
  return Object.fromEntries(await cards.evaluateAll(read));
}

test("a friend's rules never replace your own of the same name, but your own edit does", async () => {
  const [friend, you] = [
    await openBoard(linkTo("equinox", "")),
    await openBoard(linkTo("equinox", "")),
  ];
  assert.notEqual(await playOwnRules(friend, "7"), await playOwnRules(you, "7"));
  await playOwnRules(friend, "3", "ours");
  await playOwnRules(you, "4", "ours");
  await playOwnRules(you, "5");
  assert.deepEqual(await ownRules(you), { ours: 5 });

  await friend.play("Ke1");
  await you.paste((await friend.save()).link);
  await you.reaches(1);
  await playOwnRules(you, "3");
  await you.visit();
  assert.deepEqual(await ownRules(you), { ours: 5, "ours (2)": 3 });
});

test("a draft of rules outlasts Escape, a stray click and a reload, and goes only when asked", async () => {
  const board = await openBoard(linkTo("equinox", ""));
  const { page } = board;
  const reopen = async () => {
    await page.press("#variant-name", "Enter");
    await board.sees("#rule-form[open]");
  };
  await reopen();
  await page.selectOption("#rule-source", "randomopening");
  await page.waitForFunction(() =>
    /** @type {HTMLInputElement} */ (document.querySelector("#rule-name")).value.includes("random"),
  );
  await page.fill("#rule-name", "half done");
  await page.selectOption('[data-field="zones.pawn"] select', "5");
  for (const leave of [
    () => page.keyboard.press("Escape"),
    () => page.mouse.click(2, 2),
    () => board.visit(),
  ]) {
    await leave();
    await board.sees("#rule-form:not([open])");
    await reopen();
    assert.equal(await page.inputValue("#rule-name"), "half done");
    assert.equal(await page.inputValue('[data-field="zones.pawn"] select'), "5");
  }
  await page.selectOption("#rule-source", "placement");
  await board.answer("Keep them");
  assert.equal(await page.inputValue("#rule-name"), "half done");
  await page.press("#rule-discard", "Enter");
  await board.answer("Discard");
  await board.sees("#rule-words li", "at most 2 pawns on rank 4");
  assert.ok(await page.isHidden("#rule-resumed"));
});

test("zones and starting men are painted, for one side or both, and the game follows them", async () => {
  const board = await openBoard(linkTo("equinox", ""));
  const { page } = board;
  const cell = (/** @type {string} */ square) => `#rule-board [data-paint=${square}]`;
  await page.click("#variant-name");
  await page.fill("#rule-order", "WW");
  await board.sees('[data-field="order"] .error', "Write the order as");
  await page.fill("#rule-order", "WBBW");
  await page.check("#rule-paints-start");
  await page.check("#rule-brush-K");
  await page.click(cell("g1"));
  await board.sees("#rule-words li", "a white king on g1; a black king on g8");

  await page.check("#rule-sides-differ");
  await page.check("#rule-side-black");
  await page.selectOption('[data-field="black.zones.queen"] select', "0");
  await page.check("#rule-paints-zone");
  await page.check("#rule-brush-N");
  await page.hover(cell("a4"));
  await page.mouse.down();
  await page.hover(cell("b4"));
  await page.mouse.up();
  await page.press(cell("b4"), "ArrowRight");
  await page.keyboard.press("Enter");
  await board.sees("#rule-words li", "A black knight goes on ranks 1 to 3, and on d4, e4,");
  assert.ok(!(await page.isChecked('[data-field="black.zones.knight"] [aria-label="Rank 4"]')));
  await page.selectOption('[data-field="black.quotas.1"] [aria-label="At least"]', "3");
  await board.sees('[data-field="black.quotas.1"] .error', "may not be more than “At most”");
  await page.selectOption('[data-field="black.quotas.1"] [aria-label="At least"]', "1");

  const { text } = await board.download("#rule-save");
  await page.selectOption("#rule-source", "placement");
  await board.sees(`${cell("a2")} .wP`);
  await page.setInputFiles("#rule-file", file("a.toml", text));
  await board.sees("#rule-words li", "Black must end with at least 1 pawn on rank 4");
  assert.equal((await board.download("#rule-save")).text, text);
  await page.press("#rule-play", "Enter");
  await board.sees("#new-game[open]");
  await board.start({ opponent: "friend" });
  await board.play("Nc3", "Nd5", "e7", "e4", "d4", "d6");
  const rows = await page.locator("#moves .row").allTextContents();
  assert.deepEqual(rows, ["1N@c3N@d5", "2P@e7", "3P@e4", "4P@d4P@d6"]);
});

test("a new game can be played at odds, from the hand or from the board", async () => {
  const board = await openBoard();
  await board.page.selectOption("#choose-odds select", "Black without the queen");
  await board.start({ variant: "equinox", opponent: "friend" });
  await board.sees("#variant-name", "equinox, Black without the queen");
  await board.sees("#rules li", "Black holds 1 king, 2 rooks");

  await board.page.click("#open-new-game");
  await board.page.selectOption("#choose-odds select", "White without a pawn");
  await board.start({ variant: "placement", opponent: "friend" });
  await board.sees("#variant-name", "placement, White without a pawn");
  await board.sees("#board [data-square=e2] .wP");
  assert.equal(await board.page.locator("#board [data-square=f2] .wP").count(), 0);
});
