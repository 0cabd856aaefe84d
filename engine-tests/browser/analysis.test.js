// Analysis: the heat map, explanations, the review, practice and the explorer.

import assert from "node:assert/strict";
import { test } from "node:test";

import { SAMPLE, linkTo, startServer, useBoard } from "./harness.js";

const openBoard = useBoard("--depth", "3");

/** On h8, Black's king is smothered at once by Nxf7. */
const SMOTHERED = linkTo(
  "randomopening",
  "K@h8 Nxf7",
  "rnbq2r1/pppnbppp/3pp3/6N1/8/8/PPPPPPPP/RNBQKB1R[k] b - - 0 16",
);

async function reviewed() {
  const board = await openBoard(SMOTHERED);
  await board.page.click("#tab-review");
  await board.page.click("#start-review");
  await board.sees("#moves .blunder", "K@h8??");
  return board;
}

test("the heat map covers just the chosen piece's legal squares", async () => {
  const board = await openBoard(linkTo("equinox", SAMPLE.slice(0, 4)));
  await board.sees("#depth", "Depth 3");
  assert.equal(await board.count("#lines li"), 3);
  await board.click("wQ");
  await board.sees("#heat", "Where should the queen go?");
  assert.deepEqual(
    await board.marked("hot"),
    [..."abcdefgh"].map((file) => `${file}1`),
  );
  assert.equal((await board.marked("barred")).length, 64 - 8 - 4);
  assert.equal((await board.marked("best")).length, 1);
  assert.match((await board.page.textContent("#board [data-square=d1] .label")) ?? "", /^(\d+|=)$/);
  await board.click("wN");
  assert.equal((await board.marked("hot")).length, 30);
});

test("moves that are as good as each other are shown as ties", async () => {
  const board = await openBoard(linkTo("chess", "", "6k1/5ppp/8/8/8/8/8/RR2K3 w - - 0 1"));
  await board.sees("#depth", /Depth/);
  await board.sees("#ties", /\d+ moves are too close/);
  await board.sees("#lines li:has(.tie)", "Ra8#");
  await board.sees("#lines li:has(.tie)", "Rb8#");
});

test("a score is White's on either side's turn, wherever it is shown", async () => {
  const board = await openBoard(linkTo("chess", "Kd2", "q3k3/8/8/8/8/8/P7/2K5 w - - 0 1"));
  await board.page.click("#ask-why");
  await board.sees("#reasons .lines b");
  for (const turn of ["Black", "White"]) {
    await board.sees("#status", new RegExp(`${turn} to move.* #?-\\d`));
    for (const score of await board.page.locator("#score, .lines b").allTextContents()) {
      assert.match(score, /^#?-/);
    }
    await board.page.click("#first", { force: true });
  }
});

test("the review graphs the game, runs deeper, and explains a blunder with arrows", async () => {
  const board = await reviewed();
  assert.equal(await board.count("#graph g"), 2);
  await board.sees("#decided", /K@h8/);
  await board.sees("#review-depth", /^Depth \d/);
  await board.sees(".turning-points li", "Better: K@");
  await board.page.click("#graph g");
  await board.reaches(1);

  await board.sees("#start-review", "Review deeper");
  await board.page.click("#start-review");
  await board.page.waitForFunction(() => sessionStorage["tabiya:v1:tab"].includes('"effort":1'));

  await board.page.click(".turning-points .link");
  await board.sees("#reasons h2", /K@h8: Blunder.*Depth \d/);
  await board.sees("#board .arrow.bad[data-arrow=bK-h8]");
  await board.sees("#board .arrow.best");
  await board.page.click(".facts button");
  await board.sees("#board .arrow.threat[data-arrow=g5-f7]");
  await board.page.keyboard.press("Escape");
  await board.sees("#board .arrow.bad");
  assert.equal(await board.count("#moves .move"), 2);
});

test("Escape closes a fact that is still on its way, and leaves the explanation open", async () => {
  const board = await reviewed();
  await board.page.click(".turning-points .link");
  await board.sees("#reasons h2", /K@h8: Blunder/);
  const { asked } = await board.hold("position");
  await board.page.click(".facts button");
  const release = await asked;
  await board.page.keyboard.press("Escape");
  await release();
  await board.sees("#reasons h2", /K@h8: Blunder/);
  await board.sees("#board .arrow.bad");
  assert.equal(await board.count(".facts [aria-pressed=true]"), 0);
});

test("a mistake is set up again, until a better move is found", async () => {
  const board = await reviewed();
  await board.page.click("[data-learn=black]");
  await board.sees("#status", "1 of 1 · Find a better moveBlack played 16… K@h8??");
  assert.ok(await board.page.isHidden("#lines"));
  assert.deepEqual(await board.marked("hot"), []);
  await board.drag("bK", "h8");
  await board.sees("#status", "That was the mistake");
  await board.page.click("#retry");
  await board.sees("#status", "Find a better move");
  await board.drag("bK", "h4");
  await board.sees("#status", "You can do better");
  await board.page.click("#reveal");
  await board.sees("#status", "That is the move");
  await board.page.click("#next-mistake");
  await board.sees("#status", "all of Black's mistakes");
  const moves = (await board.save()).moves.replace(/\?\?| \$4| \{.*?\}/g, "");
  assert.match(moves, /^16\.\.\. K@h8 \(16\.\.\. K@\w\d\) 17\. Nxf7#/);
});

test("a failed try leaves no trace, however the practice ends", async () => {
  const board = await reviewed();
  const { page } = board;
  const { moves } = await board.save();
  const endings = [
    () => page.press("#stop-practice", "Enter"),
    () => page.press("#next-mistake", "Enter"),
    () => page.keyboard.press("Escape"),
    () => page.click("#mode-play"),
    () => page.click("#back").then(() => page.press("#stop-practice", "Enter")),
    () => board.play("Nf3").then(() => page.keyboard.press("Escape")),
    () => board.visit(),
  ];
  for (const end of endings) {
    await page.press("[data-learn=black]", "Enter");
    await board.sees("#status", "Find a better move");
    await board.play("Kh4");
    await board.sees("#status", "You can do better");
    assert.equal((await board.save()).moves, moves);
    await end();
    await board.sees("body:not(.practising)");
    await page.click("#mode-analyse");
    await board.sees("body.analysing #moves:not(:has(.variation))");
    assert.ok(await page.isDisabled("#undo"));
    await page.click("#tab-review");
  }
  assert.equal((await board.save()).moves, moves);
});

test("a wrong try does not give the answer away, and no explanation is cut off", async () => {
  const board = await reviewed();
  const { page } = board;
  const best = (await page.innerText(".turning-points [title='Try it']")).split(" ")[1];
  await page.setViewportSize({ width: 360, height: 600 });
  const cutOff = () =>
    page
      .locator("#status, #reasons > p, .facts button")
      .evaluateAll((all) =>
        all
          .filter(
            (it) => it.scrollHeight > it.clientHeight + 1 || it.scrollWidth > it.clientWidth + 1,
          )
          .map((it) => it.textContent),
      );
  await page.click(".turning-points .link");
  await page.click(".facts button");
  await board.sees("#status", "Looking ahead");
  assert.deepEqual(await cutOff(), []);
  await page.click("#tab-review");
  await page.click("[data-learn=black]");
  await board.sees("#status", "Find a better move");
  await board.play("Kh4");
  await board.sees("#status", /You can do betterK@h4 costs \d+%/);
  assert.ok(!(await page.innerText("body")).includes(best));
  assert.equal(await board.count("#board .arrow.best"), 0);
  assert.deepEqual(await cutOff(), []);
});

test("a review comes back from its PGN and its link, apart from the notes", async () => {
  const board = await reviewed();
  /** @param {import("./harness.js").Board} on */
  const reportOf = async ({ page }) => [
    await page.textContent("#report"),
    (await page.getAttribute("#graph polygon", "points"))
      ?.split(/[ ,]/)
      .map((it) => Math.round(+it)),
  ];
  const report = await reportOf(board);
  const { pgn, link, moves } = await board.save();
  assert.match(moves, /K@h8 ?(\?\?|\$4) .*\[%eval #1\] Tabiya: Blunder\. K@\w\d was best\./);
  const [linked, pasted] = [await openBoard(link), await openBoard(linkTo("chess", ""))];
  await pasted.paste(pgn);
  for (const other of [linked, pasted]) {
    await other.sees("#moves .blunder", /^K@h8\?\?$/);
    await other.page.click("#tab-review");
    assert.deepEqual(await reportOf(other), report);
    assert.doesNotMatch(await other.page.innerText("#moves"), /was best/);
    assert.equal((await other.save()).pgn, pgn);
  }
});

test("a try that succeeds stays in the game", async () => {
  const board = await reviewed();
  const best = (await board.page.innerText(".turning-points [title='Try it']")).split(" ")[1];
  await board.page.click("[data-learn=black]");
  await board.sees("#status", "Find a better move");
  await board.play(best);
  await board.sees("#status", "That is the move");
  await board.visit();
  await board.sees("#moves .variation [aria-current]", best);
});

test("the explorer counts the stored games, with transpositions merged", async () => {
  const board = await openBoard(linkTo("equinox", ""));
  const scores = [
    "1. d4 d5 2. Nf3 Nf6 1-0",
    "1. Nf3 d5 2. d4 Nf6 0-1",
    "1. Nf3 d5 2. d4 e6 1/2-1/2",
  ];
  for (const score of scores) {
    await board.paste(`[Variant "equinox"]\n\n${score}`);
    await board.sees("#result", score.at(-1) === "2" ? "½" : `${score.at(-3)}–`);
  }
  await board.page.click("#tab-explorer");
  await board.page.click("#back");
  await board.sees("#explored", "Reached in 3 of 3 games");
  const rows = await board.page.locator("#continuations button").allTextContents();
  assert.deepEqual(rows, ["N@f6250%50%", "P@e61100%"]);
  await board.page.click("#continuations button");
  await board.sees("#moves .variation [aria-current]", "N@f6");
});

test("the explorer turns to a file that is loaded, and opens its games at the position", async () => {
  const board = await openBoard(linkTo("equinox", "d4 d5 Nf3"));
  await board.page.click("#tab-explorer");
  await board.sees("#explored", "Reached in");
  /** @type {(name: string, score: string) => string} */
  const game = (name, score) => `[White "${name}"]\n[Variant "equinox"]\n\n${score}\n\n`;
  await board.paste(
    game("Other", "1. e4 e5 1-0") + game("Through", "1. Nf3 d5 2. d4 e6 3. c4 0-1"),
  );
  await board.sees("#found-title", "2 games found");
  await board.page.keyboard.press("Escape");
  await board.sees("#explored", "Reached in 1 of 2 games");
  assert.equal(await board.count("#reached li"), 1);
  await board.page.locator("#reached .game", { hasText: "Through" }).click();
  await board.sees("#moves", "P@c4");
  await board.reaches(3);
});

test("closing a tab ends its search, and a waiting tab takes over", async (t) => {
  const server = await startServer("--searches", "1");
  t.after(server.stop);
  const first = await openBoard(server.address + linkTo("equinox", ""));
  await first.sees("#lines li");
  const second = await (await first.anotherTab()).visit(server.address + linkTo("equinox", "e4"));
  await second.sees("#status.waiting", "busy");
  await first.page.close();
  await second.sees("#lines li");
});

test("more searches than the browser has connections hold nothing up", async (t) => {
  const server = await startServer("--searches", "8");
  t.after(server.stop);
  const board = await openBoard(server.address);
  await board.start({ variant: "chess", opponent: "friend" });
  const searches = await board.page.evaluateHandle(async (module) => {
    const { search } = await import(module);
    const [request, { signal }] = [{ game: { variant: "chess" } }, new AbortController()];
    const tally = { ended: 0 };
    const begin = () =>
      new Promise((heard) => search("analysis", request, signal, heard).then(() => tally.ended++));
    await Promise.all(Array.from({ length: 7 }, begin));
    return tally;
  }, "/api.js");
  await board.play("e4");
  assert.equal(await searches.evaluate(({ ended }) => ended), 0);
});
