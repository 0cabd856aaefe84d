// Games in and out: PGN, FEN and links.

import assert from "node:assert/strict";
import { test } from "node:test";

import { linkTo, sample, useBoard } from "./harness.js";

const openBoard = useBoard("--depth", "1");

test("a saved PGN, a FEN and a link each bring the position back", async () => {
  const board = await openBoard(linkTo("equinox", "Nf3 d5"));
  const { fen, link } = await board.save();
  assert.ok(link.endsWith("/#v=1&variant=equinox&moves=N@f3+P@d5"), link);
  await board.page.click("#open-save");
  const file = await board.download("#download");
  assert.match(file.text, /\[Variant "equinox"\].*1\. N@f3 P@d5 \*/s);

  const other = await openBoard(linkTo("chess", "e4"));
  await other.paste(link);
  await other.reaches(2);
  await other.paste(fen);
  await other.page.click("#which-variant [data-variant=equinox]");
  await other.sees("#moves:empty");
  await other.sees("#board [data-square=d5] .bP");
  await other.page.click("#open-load");
  await other.page.setInputFiles("#file", file.path);
  await other.reaches(2);
});

test("an annotated game comes back with all that it had, and nothing more", async () => {
  const board = await openBoard(linkTo("chess", ""));
  await board.page.click("#open-load");
  await board.page.setInputFiles("#file", sample("annotated.pgn"));
  await board.reaches(6);
  await board.sees("#status.over", /^White wins · 1–0Time forfeit$/);
  await board.sees("#moves .comment", /^Très solide$/);
  await board.sees("#moves .variation .variation", "2… P@d6");
  const { pgn, moves, link } = await board.save();
  assert.equal(
    moves,
    "{Before the first drop} 1. P@d4 {Très solide [%clk 0:04:58]} 1... N@c6 $1 2. P@e3 $6 " +
      "(2. P@e4 {sharper} 2... P@e5 (2... P@d6) 3. N@f3) 2... N@f6 3. P@c4 P@e6 " +
      "{Black is already short of room} 1-0",
  );
  for (const tag of [
    'Event "Study"',
    'White "?"',
    'Black "Équipe B"',
    'Termination "time forfeit"',
  ]) {
    assert.ok(pgn.includes(`[${tag}]`), tag);
  }
  assert.equal((await (await openBoard(link)).save()).pgn, pgn);
});

test("a last comment is the reason for the result only if it gives one", async () => {
  const board = await openBoard(linkTo("chess", ""));
  const cases = [
    ["1. e4 {White resigns} 0-1", "Black wins · 0–1White resigns"],
    ["1. e4 {[%eval 0.2]} {[%clk 0:01:00]} 1-0", "White wins · 1–0"],
    ["1. e4 {White has the centre} 1/2-1/2", "Draw · ½–½"],
  ];
  for (const [moves, status] of cases) {
    await board.paste(`[Event "?"]\n\n${moves}`);
    await board.sees("#status.over", new RegExp(`^${status}$`));
  }
});

test("a loaded game whose draw nobody claimed stays unfinished", async () => {
  const moves = "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 *";
  const board = await openBoard(linkTo("chess", ""));
  await board.paste(`[Variant "chess"]\n\n${moves}`);
  await board.sees("#result", "Unfinished");
  await board.visit();
  const saved = await board.save();
  assert.equal(saved.moves, moves);
  assert.equal((await (await openBoard(saved.link)).save()).moves, moves);
});

test("a file that names no variant is asked about, and its games stay at hand", async () => {
  const board = await openBoard(linkTo("chess", ""));
  const buffer = Buffer.from('[White "Ann"]\n\n1. Nf3 Kg8 1-0\n\n[White "Bo"]\n\n1. Nf3 Kb8 0-1\n');
  await board.page.click("#open-load");
  await board.page.setInputFiles("#file", { name: "two.pgn", mimeType: "text/plain", buffer });
  await board.sees("#which-variant:not([hidden])");
  assert.doesNotMatch(await board.page.innerText("#load"), /--\w/);
  await board.page.click("#which-variant [data-variant=equinox]");
  await board.page.locator("#found .game", { hasText: "Ann" }).click();
  await board.sees("#open-list", "Game 1 of 2");
  await board.page.click("#open-list");
  await board.page.locator("#found .game", { hasText: "Bo" }).click();
  await board.sees("#moves [aria-current]", "K@b8");
});

test("bad games and links are explained, and names and comments stay text", async () => {
  const board = await openBoard("/#variant=equinox&moves=K@e4");
  await board.sees("#status.refusal", "cannot be opened: K@e4: a white king goes on rank 1");
  await board.paste("http://127.0.0.1:7864/#v=2&variant=equinox&pgn=eJyL");
  await board.sees("#load-errors", "cut short or damaged");
  await board.page.keyboard.press("Escape");

  const game = (/** @type {string} */ moves) =>
    `[White "<b>Ann</b>"]\n[Variant "equinox"]\n\n${moves} *\n\n`;
  await board.paste(game("1. d4 d4") + game("1. d4 {<i>so</i>} d5"));
  await board.sees("#load-errors", /Game 1, line 4.*already stands on d4/);
  await board.page.click("#found .game");
  await board.reaches(2);
  assert.equal(await board.page.textContent(".seat.white .name"), "<b>Ann</b>");
  assert.equal(await board.page.textContent("#moves .comment"), "<i>so</i>");
});

test("pasted text stays in its box until it has been loaded", async () => {
  const { page } = await openBoard(linkTo("chess", ""));
  await page.click("#open-load");
  await page.fill("#pasted", '[Variant "chess"] 1. e4 e5 *');
  await page.keyboard.press("Escape");
  await page.press("#open-load", "Enter");
  await page.press("#load-pasted", "Enter");
  await page.locator('#moves [data-ply="2"]').waitFor();
  assert.equal(await page.inputValue("#pasted"), "");
});

test("a game that the server will not export says why, and offers no file", async () => {
  const board = await openBoard(linkTo("chess", "e4"));
  const [{ page }, { asked }] = [board, await board.hold("export")];
  await page.click("#open-save");
  await asked.then((release) => release({ code: "limit", message: "too long" }));
  await page.waitForFunction(
    () => /** @type {HTMLTextAreaElement} */ (document.querySelector("#pgn")).value,
  );
  assert.match(await page.inputValue("#pgn"), /cannot be saved as PGN: too long/i);
  assert.ok(await page.isDisabled("#download"));
});
