// A hint: first the piece to play, and on a second request the move.

/** @import { Arrow } from "../board/arrows.js" */
/** @import { Choice } from "../model.js" */

import { search } from "../api.js";
import { ROLES, isInHand } from "../board/pieces.js";
import { onClick } from "../dom.js";
import { scoreOf } from "../game/game.js";
import { slot } from "../game/slot.js";
import { isRunning, state, update } from "../state.js";

/** @returns {Arrow[]} */
export function hintArrows() {
  if (!state.hint?.move) return [];
  const { from, to } = state.hint.move;
  if (state.hint.asked > 1) return [{ from, to, kind: "hint" }];
  return isInHand(from) ? [] : [{ from, to: from, kind: "hint" }];
}

export function hintText() {
  const { hint, shown } = state;
  if (!hint || !isRunning()) return null;
  if (!hint.move) return "Looking for a hint…";
  if (hint.asked > 1) return `Tabiya would play ${hint.move.san}.`;
  const { from } = hint.move;
  const what = isInHand(from)
    ? `drop a ${ROLES[from[1]]}`
    : `move the ${ROLES[shown.board[from][1]]} on ${from}`;
  return `Tabiya would ${what}. Ask again to see where.`;
}

/** @type {(request: object, signal: AbortSignal) => Promise<void>} */
async function fetchHint(request, signal) {
  /** @type {Choice} */
  const move = await search("hint", request, signal);
  update({ hint: state.hint && { ...state.hint, move } });
}

export function startHints() {
  onClick("#hint", () => {
    update({ hint: { ...state.hint, asked: (state.hint?.asked ?? 0) + 1 }, notice: null });
  });
  const wanted = () => state.hint && { game: scoreOf(state.game, state.game.cursor) };
  slot(wanted, fetchHint, { hint: null });
}
