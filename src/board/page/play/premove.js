// A move made while the opponent thinks, which is played as soon as it is the person's turn.

import { isInHand } from "../board/pieces.js";
import { isAtEnd } from "../game/game.js";
import { play } from "../game/moves.js";
import { isOthersTurn, isRunning, movableSide, onChange, state, update } from "../state.js";
import { attempt } from "../table/pointer.js";

export const isPremoving = () => isRunning() && isOthersTurn() && movableSide() !== null;

/** Only the server can read the move, and only in its turn: this guess is for the board. @param {string} typed */
export function planTyped(typed) {
  const squares = typed.toLowerCase().match(/[a-h][1-8]/g) ?? [];
  if (squares.length === 0 && !/^[o0]-[o0]/i.test(typed)) {
    update({ notice: { text: `${typed}: not a drop like N@f3 or a move like e2e4` } });
    return false;
  }
  const role = /^([kqrbn])@?[a-h]/i.exec(typed)?.[1].toUpperCase() ?? "P";
  const from = state.shown.placing ? movableSide()?.[0] + role : squares.at(-2);
  update({ premove: { from, to: squares.at(-1), typed }, selected: null, notice: null });
  return true;
}

export function premoveText() {
  if (!state.premove) return null;
  const { from = "", to, typed } = state.premove;
  return `You play ${typed ?? (isInHand(from) ? `${from[1]}@${to}` : `${from}–${to}`)} next.`;
}

function followGame() {
  const { premove } = state;
  if (!premove || (isRunning() && isOthersTurn())) return;
  state.premove = null;
  const { from = "", to = "", typed } = premove;
  // The other listeners have yet to see the opponent's move.
  queueMicrotask(() => {
    if (!isRunning() || !isAtEnd(state.game)) update({});
    else if (typed) play(typed);
    else attempt({ from, to });
  });
}

export const startPremoves = () => onChange(followGame);
