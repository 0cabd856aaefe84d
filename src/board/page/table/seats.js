// Each player's place at the table: name, hand, quotas and the material won.

/** @import { Piece, Quota, Side } from "../model.js" */

import { Hand } from "../board/hand.js";
import { SIDES, other, pieceImage, piecesOf, sideOf } from "../board/pieces.js";
import { find, html, redraw, setText } from "../dom.js";
import { isRemote, playerName } from "../game/game.js";
import { chosen, isEnginesTurn, isRunning, movableSide, onChange, state } from "../state.js";

/** The words of a quota, for a narrow tray. @type {Record<string, string>} */
const BRIEF = {
  ...{ kings: "♔ ", queens: "♕ ", rooks: "♖ ", bishops: "♗ ", knights: "♞ ", pawns: "♙ " },
  ...{ pieces: "♘ ", or: "", rank: "", ranks: "" },
};

const hands = {
  white: new Hand(find(".seat.white .hand"), "white"),
  black: new Hand(find(".seat.black .hand"), "black"),
};

/** @param {Piece} piece */
export const slotOf = (piece) => hands[sideOf(piece)].slots[piece];

/** @param {Quota} quota */
function quotaChip({ label, left, full }) {
  const pips = Array.from({ length: full }, (_, pip) => html("i", { class: pip < left && "left" }));
  const title = `${label}: room for ${left} more of ${full}`;
  const brief = label.replace(
    /\w+,? ?/g,
    (word) => BRIEF[word.toLowerCase().replace(/\W/g, "")] ?? word,
  );
  return html(
    "li",
    { title, "aria-label": title, class: left === 0 && "spent" },
    html("span", { class: "full" }, label),
    html("span", { class: "brief" }, brief),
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

/** @param {Side} side */
function drawSeat(side) {
  const { game, live, pending, preview } = state;
  const shown = preview?.position ?? state.shown;
  const part = (/** @type {string} */ name) => find(`.seat.${side} ${name}`);
  const seat = part("");
  seat.dataset.edge = side === game.bottom ? "bottom" : "top";
  seat.classList.toggle("placing", shown.placing);
  seat.classList.toggle("to-move", side === shown.turn && !shown.ending);
  seat.classList.toggle("thinking", side === live.turn && isRunning() && isEnginesTurn());
  const at = SIDES.indexOf(side);
  const isFree = state.room?.game.names[at] === null;
  seat.classList.toggle("away", isRemote(game) && !isFree && state.room?.present[at] === false);
  setText(part(".name"), isFree ? "Free seat" : playerName(game, side));

  const counts = { ...shown.hands };
  if (pending && pending.from in counts) counts[pending.from]--;
  hands[side].set({ counts, selected: state.premove?.from ?? chosen() });
  part(".hand").classList.toggle("movable", movableSide() === side);
  const quotas = shown.quotas?.[side] ?? [];
  redraw(part(".quotas"), quotas, () => quotas.map(quotaChip));
  const won = surplus(side);
  redraw(part(".won"), won, () => won.map(pieceImage));
}

export const startSeats = () => onChange(() => SIDES.forEach(drawSeat));
