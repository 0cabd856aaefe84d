// Each player's place at the table: name, hand, quotas and the material won.

/** @import { Piece, Quota, Side } from "./model.js" */

import { pieceImage } from "./board.js";
import { find, html, redraw } from "./dom.js";
import { ROLES, SIDES, other, pieceName, playerName } from "./game.js";
import { chosen, isEnginesTurn, isRunning, movableSide, state } from "./state.js";

/** @param {Side} side */
const piecesOf = (side) => Object.keys(ROLES).map((role) => side[0] + role);

/** @type {(hand: HTMLElement, side: Side) => void} */
function drawHand(hand, side) {
  const { shown, pending } = state;
  // The slots are never rebuilt, since a finger may be on one.
  redraw(hand, side, () =>
    piecesOf(side).map((piece) =>
      html("div", { class: "slot", role: "img", "data-piece": piece }, pieceImage(piece)),
    ),
  );
  hand.classList.toggle("movable", movableSide() === side);
  for (const piece of piecesOf(side)) {
    const slot = find(`[data-piece=${piece}]`);
    const count = (shown.hands[piece] ?? 0) - Number(pending?.from === piece);
    slot.dataset.count = String(count);
    slot.ariaLabel = `${pieceName(piece)}: ${count} in hand`;
    slot.classList.toggle("selected", chosen() === piece);
  }
}

/** @param {Quota} quota */
function quotaChip({ label, left, full }) {
  const pips = Array.from({ length: full }, (_, pip) => html("i", { class: pip < left && "left" }));
  const title = `${label}: room for ${left} more of ${full}`;
  return html(
    "li",
    { title, "aria-label": title, class: left === 0 && "spent" },
    html("span", {}, label),
    html("span", { class: "pips" }, ...pips),
  );
}

/** The opponent's pieces by which a side is ahead. @type {(side: Side) => Piece[]} */
function surplus(side) {
  const { board, placing } = state.shown;
  const count = (/** @type {Piece} */ piece) =>
    Object.values(board).filter((found) => found === piece).length;
  return (placing ? [] : piecesOf(other(side))).flatMap((piece) =>
    Array(Math.max(0, count(side[0] + piece[1]) - count(piece))).fill(piece),
  );
}

export function drawSeats() {
  const { game, shown, live } = state;
  for (const side of SIDES) {
    const part = (/** @type {string} */ name) => find(`.seat.${side} ${name}`);
    const seat = part("");
    seat.dataset.edge = side === game.bottom ? "bottom" : "top";
    seat.classList.toggle("to-move", side === shown.turn && !shown.ending);
    seat.classList.toggle("thinking", side === live.turn && isRunning() && isEnginesTurn());
    part(".name").textContent = playerName(game, side);
    // Stepping back and forth over the last drop must not shift the board on a phone.
    const keepsTray = game.analysing && !!game.moves[0]?.san.includes("@");
    part(".tray").hidden = !shown.placing && !keepsTray;
    part(".tray").classList.toggle("empty", !shown.placing);
    drawHand(part(".hand"), side);
    const quotas = shown.quotas?.[side] ?? [];
    part(".quotas").hidden = !game.variant.startsWith("equinox");
    redraw(part(".quotas"), quotas, () => quotas.map(quotaChip));
    const won = surplus(side);
    redraw(part(".won"), won, () => won.map(pieceImage));
  }
}
