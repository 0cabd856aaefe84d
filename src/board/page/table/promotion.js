// The choice of a promotion, over the pawn's file.

/** @import { Legal } from "../model.js" */

import { ROLES, pieceImage, pieceName } from "../board/pieces.js";
import { find, html, redraw, styled } from "../dom.js";
import { playLegal } from "../game/moves.js";
import { awaitNewGesture } from "../ui/gesture.js";
import { movableSide, onChange, state } from "../state.js";
import { cancel } from "./pointer.js";
import { board } from "./stage.js";

/** @type {(move: Legal, index: number) => HTMLElement} */
function choice(move, index) {
  const [x, y] = board.cellOf(move.to);
  const click = () => (awaitNewGesture(), playLegal(move));
  const button = html(
    "button",
    { "aria-label": pieceName(move.piece), click },
    pieceImage(move.piece),
  );
  return styled(button, { "grid-area": `${y === 0 ? index + 1 : 8 - index} / ${x + 1}` });
}

function draw() {
  const chooser = find("#promotion");
  const moves = (movableSide() && state.choosing) ?? [];
  chooser.hidden = moves.length === 0;
  const isNew = redraw(chooser, [moves, state.game.bottom], () =>
    Object.keys(ROLES)
      .flatMap((role) => moves.filter((move) => move.piece[1] === role))
      .map(choice),
  );
  if (isNew) chooser.querySelector("button")?.focus({ preventScroll: true });
}

export function startPromotion() {
  find("#promotion").addEventListener("click", cancel);
  onChange(draw);
}
