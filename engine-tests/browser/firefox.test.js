// The main paths in Firefox.

import assert from "node:assert/strict";
import { test } from "node:test";

import { linkTo, startFirefox, useBrowser } from "./harness.js";

const openBoard = useBrowser(startFirefox, ["--nodes", "3000"]);

test("a game against the engine: drops by mouse and key, a reload, resigning, the review", async () => {
  const board = await openBoard();
  await board.start({ variant: "placement", opponent: "engine", level: "1", clock: "30+20" });
  await board.drag("wK", "g1");
  await board.reaches(2);
  await board.click("wR", "f1");
  await board.reaches(4);
  await board.play("qd1");
  await board.reaches(6);
  await board.visit();
  await board.page.click("#resign");
  await board.answer("Resign");
  await board.sees("#status.over", "Tabiya wins · 0–1You resigned");
  await board.page.click("#go-review");
  await board.sees("#graph");
});

test("a study: a promotion, a variation with a comment, the engine's lines and a link", async () => {
  const board = await openBoard(linkTo("chess", "a4 b5 axb5 a6 bxa6 Bb7 axb7 Nc6"));
  await board.sees("#lines li");
  await board.click("b7", "b8");
  await board.page.click("#promotion [aria-label='white knight']");
  await board.sees("#moves .variation [aria-current]", "b8=N");
  await board.page.click("#write-comment");
  await board.page.keyboard.type("Why not?");
  await board.sees("#moves .comment", "Why not?");
  const { link, moves } = await board.save();
  assert.match(moves, /\(4\.\.\. Nc6 5\. b8=N \{Why not\?\}\) \*$/);

  await board.paste("1. d4 d5 2. Nf3 Nf6 3. Bf4 Bf5 4. e3 e6 5. Bd3 Bxd3 1-0");
  await board.reaches(10);
  await board.paste(link);
  await board.sees("#moves .variation [aria-current]", "b8=N");
  await board.sees("#moves .comment", "Why not?");
});
