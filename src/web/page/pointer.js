// Turns clicks, taps and drags on the board and the hands into moves.

/** @import { Gesture, Legal, Origin, Piece } from "./model.js" */

import { playIllegal, playLegal } from "./actions.js";
import { cellOf, pieceImage, placeOf } from "./board.js";
import { find, html, styled } from "./dom.js";
import { ROLES, isInHand, pieceName, sideOf } from "./game.js";
import { chosen, isEnginesTurn, isRunning, movableSide, onChange, state, update } from "./state.js";

/** A press that strays no further than this is a click. */
const CLICK_SLACK_PX = 5;

/** @type {{from: Origin, x: number, y: number, wasSelected: boolean, ghost?: HTMLElement} | null} */
let press = null;

/** @param {PointerEvent} event */
function placeAt(event) {
  const place = document
    .elementFromPoint(event.clientX, event.clientY)
    ?.closest("[data-square], [data-piece]");
  return place?.getAttribute("data-square") ?? place?.getAttribute("data-piece") ?? null;
}

/** The piece there, if the user may pick it up. @type {(origin: Origin) => Piece | null} */
function ownPiece(origin) {
  const { placing, hands, board } = state.shown;
  const piece = placing ? hands[origin] > 0 && origin : board[origin];
  return piece && sideOf(piece) === movableSide() ? piece : null;
}

/** @param {Gesture} gesture */
const movesFor = ({ from, to }) =>
  state.shown.legal.filter((move) => move.from === from && move.to === to);

/** @param {Legal[]} moves */
function askPromotion(moves) {
  const chooser = find("#promotion");
  const [x, y] = cellOf(moves[0].to);
  const choices = Object.keys(ROLES).flatMap((role) => moves.filter((m) => m.piece[1] === role));
  const buttons = choices.map((move, index) =>
    styled(
      html(
        "button",
        { "aria-label": pieceName(move.piece), click: () => playLegal(move) },
        pieceImage(move.piece),
      ),
      { "grid-area": `${y === 0 ? index + 1 : 8 - index} / ${x + 1}` },
    ),
  );
  chooser.replaceChildren(...buttons);
  chooser.dataset.fen = state.shown.fen;
  chooser.hidden = false;
}

/** @param {Gesture} gesture */
function attempt(gesture) {
  const moves = movesFor(gesture);
  if (movableSide() !== state.shown.turn) update({ premove: gesture, selected: null });
  else if (moves.length > 1) askPromotion(moves);
  else if (moves.length === 1) playLegal(moves[0]);
  else playIllegal(gesture);
}

/** Says why a press picked nothing up, where a newcomer would wonder. @param {string} place */
function hintFor(place) {
  const side = movableSide();
  if (!side || !state.shown.placing) return null;
  if (isInHand(place)) {
    return sideOf(place) === side ? null : { text: `Pick a piece from the ${side} hand.` };
  }
  return place in state.shown.board
    ? { text: "Nothing moves until both hands are empty." }
    : { text: "Pick a piece from the hand first." };
}

/** @param {PointerEvent} event */
function onPress(event) {
  const place = placeAt(event);
  if (!place || !event.isPrimary || state.pending) return;
  if (event.button !== 0) return cancel();
  const from = chosen();
  const isCastling = from !== null && movesFor({ from, to: place }).length > 0;
  if (ownPiece(place) && !isCastling) {
    const wasSelected = place === state.selected;
    press = { from: place, x: event.clientX, y: event.clientY, wasSelected };
    update({ selected: place, premove: null, notice: null });
  } else if (from && ownPiece(from) && !isInHand(place)) {
    attempt({ from, to: place });
  } else {
    update({ selected: null, premove: null, notice: state.premove ? null : hintFor(place) });
  }
}

/** @param {string | null} place */
function hover(place) {
  document.querySelector(".square.hovered")?.classList.remove("hovered");
  if (place && !isInHand(place)) placeOf(place).classList.add("hovered");
}

/** @param {PointerEvent} event */
function onDrag(event) {
  if (!press || !event.isPrimary) return;
  const { clientX: x, clientY: y } = event;
  if (!press.ghost) {
    const piece = ownPiece(press.from);
    if (!piece || Math.hypot(x - press.x, y - press.y) <= CLICK_SLACK_PX) return;
    const image = html("div", { class: "ghost" }, pieceImage(piece));
    press.ghost = styled(image, { width: `${placeOf("a1").offsetWidth}px` });
    document.body.append(press.ghost);
    placeOf(press.from).classList.add("lifted");
  }
  styled(press.ghost, { translate: `calc(${x}px - 50%) calc(${y}px - 50%)` });
  hover(placeAt(event));
}

function letGo() {
  press?.ghost?.remove();
  document.querySelector(".lifted")?.classList.remove("lifted");
  hover(null);
  press = null;
}

/** @param {PointerEvent} event */
function onRelease(event) {
  if (!press || !event.isPrimary) return;
  const { from, ghost, wasSelected } = press;
  const to = placeAt(event);
  letGo();
  if (ghost && to && to !== from && !isInHand(to) && ownPiece(from)) attempt({ from, to });
  else if (to === from ? wasSelected : ghost) update({ selected: null });
}

/** Puts down whatever is held or planned. */
export function cancel() {
  letGo();
  find("#promotion").hidden = true;
  update({ selected: null, premove: null, notice: null });
}

function followGame() {
  const { premove, shown, live } = state;
  const chooser = find("#promotion");
  if (chooser.dataset.fen !== shown.fen) chooser.hidden = true;
  if (!premove || (isRunning() && isEnginesTurn())) return;
  state.premove = null;
  // The other listeners have yet to see the engine's move.
  queueMicrotask(() => (isRunning() && shown === live ? attempt(premove) : update({})));
}

export function listenToPointer() {
  const table = find("main");
  table.addEventListener("pointerdown", onPress);
  addEventListener("pointermove", onDrag);
  addEventListener("pointerup", onRelease);
  addEventListener("pointercancel", letGo);
  find("#board").addEventListener("contextmenu", (event) => event.preventDefault());
  find("#promotion").addEventListener("click", cancel);
  onChange(followGame);
}
