// The list of moves, with the line being tried and the review's marks.

/** @import { Game, Ply } from "./model.js" */

import { goTo } from "./actions.js";
import { find, html, redraw } from "./dom.js";
import { numbered } from "./game.js";
import { GLYPHS } from "./review.js";
import { state } from "./state.js";

/** @type {(game: Game, ply: Ply, cursor: number) => HTMLElement} */
function moveButton(game, ply, cursor) {
  const judgement = game.review?.drops.find((drop) => drop.ply === cursor)?.judgement;
  return html(
    "button",
    { class: `${ply.side} ${judgement ?? ""}`, "data-ply": cursor, click: () => goTo(cursor) },
    ply.san + (judgement ? GLYPHS[judgement] : ""),
  );
}

/** @param {NonNullable<Game["branch"]>} branch */
function branchRow({ from, moves }) {
  const buttons = moves.map((ply, index) => {
    const cursor = from + index + 1;
    const text = index === 0 || ply.side === "white" ? numbered(ply) : ply.san;
    return html("button", { "data-branch": cursor, click: () => goTo(cursor, true) }, text);
  });
  return html("div", { class: "branch" }, ...buttons);
}

/** @param {Game} game */
function rows(game) {
  const { moves, branch } = game;
  const cells = [];
  // The branch goes under the row that holds the move that it replaces.
  const branchAfter = branch && branch.from + Number(moves[branch.from]?.side === "white");
  for (const [index, ply] of moves.entries()) {
    if (index > 0 && ply.side === "white" && moves[index - 1].san.includes("@")) {
      if (!ply.san.includes("@")) cells.push(html("div", { class: "phase" }, "Play begins"));
    }
    if (index === 0 || ply.side === "white") cells.push(html("span", {}, String(ply.number)));
    cells.push(moveButton(game, ply, index + 1));
    if (branch && index === branchAfter) cells.push(branchRow(branch));
  }
  if (branch && Number(branchAfter) >= moves.length) cells.push(branchRow(branch));
  return cells;
}

export function drawMoves() {
  const { game } = state;
  const list = find("#moves");
  redraw(list, [game.moves, game.branch, game.review], () => rows(game));
  const kind = game.branch && game.cursor > game.branch.from ? "branch" : "ply";
  const current = list.querySelector(`[data-${kind}="${game.cursor}"]`);
  const marked = list.querySelector("[aria-current]");
  if (current === marked) return;
  marked?.removeAttribute("aria-current");
  current?.setAttribute("aria-current", "true");
  // Not scrollIntoView, which would also scroll the board off a phone's screen.
  list.scrollTop = current instanceof HTMLElement ? current.offsetTop - list.clientHeight / 2 : 0;
}
