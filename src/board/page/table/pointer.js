// What presses and drags on the board and the hands mean in the game.

/** @import { Gesture, Origin, Piece } from "../model.js" */

import { Grip } from "../board/grip.js";
import { isInHand, sideOf } from "../board/pieces.js";
import { capitalised, find } from "../dom.js";
import { playIllegal, playLegal } from "../game/moves.js";
import { chosen, movableSide, state, update } from "../state.js";
import { toggleShape } from "../study/shapes.js";
import { awaitNewGesture } from "../ui/gesture.js";
import { barOn } from "./bars.js";

/** @type {Grip} */
let grip;
let wasSelected = false;

/** The piece there, if the user may pick it up. @type {(origin: Origin) => Piece | null} */
function ownPiece(origin) {
  const { placing, hands, board } = state.shown;
  const piece = placing ? hands[origin] > 0 && origin : board[origin];
  return piece && sideOf(piece) === movableSide() ? piece : null;
}

/** @param {Gesture} gesture */
const movesFor = ({ from, to }) =>
  state.shown.legal.filter((move) => move.from === from && move.to === to);

/** @param {Gesture} gesture */
export function attempt(gesture) {
  const moves = movesFor(gesture);
  if (movableSide() !== state.shown.turn) update({ premove: gesture, selected: null });
  else if (moves.length === 0) playIllegal(gesture);
  else if (moves.length === 1) playLegal(moves[0]);
  else {
    awaitNewGesture();
    update({ choosing: moves });
  }
}

/** Says why a press picked nothing up, where a newcomer would wonder. @param {string} place */
function adviceFor(place) {
  const side = movableSide();
  if (!side || !state.shown.placing) return null;
  if (isInHand(place)) {
    return sideOf(place) === side ? null : { text: `Pick a piece from the ${side} hand.` };
  }
  return place in state.shown.board
    ? { text: "Nothing moves until both hands are empty." }
    : { text: "Pick a piece from the hand first." };
}

/** With no legal drop, a press asks what bars a piece or a square. @param {string} place */
function inspect(place) {
  const reason = barOn(place);
  if (reason) update({ notice: { text: `${place}: ${capitalised(reason)}.`, isCalm: true } });
  else if (state.shown.bars.some((bar) => bar.piece === place)) update({ selected: place });
}

/** @type {(place: string) => Piece | null} */
function press(place) {
  const from = chosen();
  const isCastling = from !== null && movesFor({ from, to: place }).length > 0;
  if (state.pending) return null;
  if (state.preview) cancel();
  else if (state.shown.bars.length > 0) inspect(place);
  else if (ownPiece(place) && !isCastling) {
    wasSelected = place === state.selected;
    update({ selected: place, premove: null, notice: null });
    return ownPiece(place);
  } else if (from && ownPiece(from) && !isInHand(place)) attempt({ from, to: place });
  else update({ selected: null, premove: null, notice: state.premove ? null : adviceFor(place) });
  return null;
}

/** Puts down whatever is held or planned. */
export function cancel() {
  grip.letGo();
  update({
    selected: null,
    choosing: null,
    premove: null,
    preview: null,
    hint: null,
    notice: null,
  });
}

export function startPointer() {
  const putDown = () => update({ selected: null });
  grip = new Grip(find("main"), {
    press,
    cancel,
    putBack: () => wasSelected && putDown(),
    drop: (gesture) => (ownPiece(gesture.from) ? attempt(gesture) : putDown()),
    discard: putDown,
    sketch: (gesture, isRed) => state.game.analysing && toggleShape(gesture, isRed),
  });
}
