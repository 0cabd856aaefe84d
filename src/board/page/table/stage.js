// Tells the board what to show of the game.

/** @import { Arrow } from "../board/arrows.js" */
/** @import { View } from "../board/board.js" */
/** @import { Fact, Position } from "../model.js" */

import { Board } from "../board/board.js";
import { isInHand } from "../board/pieces.js";
import { find } from "../dom.js";
import { hintArrows } from "../play/hint.js";
import { chosen, movableSide, onChange, state } from "../state.js";
import { heatMap } from "../study/heat.js";
import { practiceArrows } from "../study/practice.js";
import { drawnArrows } from "../study/shapes.js";
import { whyArrows } from "../study/why.js";
import { barLabels } from "./bars.js";
import { slotOf } from "./seats.js";
import { knock } from "./sound.js";

export const board = new Board(find("#board"), { slotOf, onLanding: knock });

/** A move on its way to the server is shown as made. */
function pieces() {
  const { shown, pending } = state;
  if (!pending) return shown.board;
  const rest = Object.entries(shown.board).filter(([name]) => name !== pending.from);
  const castlesOntoRook = shown.board[pending.to]?.[0] === pending.piece[0];
  return castlesOntoRook ? shown.board : Object.fromEntries([...rest, [pending.to, pending.piece]]);
}

/** @returns {Arrow[]} */
function arrows() {
  const { shown, analysis, practice, pending } = state;
  if (pending) return [];
  if (practice) return practiceArrows();
  const best = shown.placing ? null : analysis?.lines[0]?.first;
  const explained = whyArrows();
  return explained.length > 0
    ? explained
    : [...(best ? [best] : []), ...drawnArrows(), ...hintArrows()];
}

/** @returns {Partial<View>} */
function gameView() {
  const { shown, pending, premove, notice } = state;
  const origin = chosen();
  const mover = shown.placing ? null : movableSide()?.[0];
  const overlay = shown.bars.length > 0 ? barLabels() : heatMap();
  const moves = shown.legal.filter((move) => move.from === origin);
  const isPlannedDrop = premove?.from && isInHand(premove.from);
  return {
    pieces: pieces(),
    last: pending ?? shown.last,
    check: pending ? null : shown.check,
    arrows: arrows(),
    labels: overlay.labels,
    planned: isPlannedDrop ? { [premove.to ?? ""]: premove.from ?? "" } : {},
    held: origin && isInHand(origin) ? origin : null,
    marks: {
      ...overlay.marks,
      premove: [premove?.from ?? "", premove?.to ?? ""],
      selected: [origin ?? ""],
      target: moves.map((move) => move.to),
      movable: Object.keys(shown.board).filter((name) => shown.board[name][0] === mover),
      refused: [notice?.square ?? ""],
    },
  };
}

/** @type {(fact: Fact, position: Position) => Partial<View>} */
const factView = (fact, position) => ({
  ...{ labels: {}, planned: {}, held: null },
  pieces: position.board,
  last: position.last,
  check: position.check,
  arrows: fact.arrows.map((arrow) => ({ ...arrow, kind: "threat" })),
  marks: { selected: fact.squares },
});

function draw() {
  const { game, pending, preview } = state;
  // What the player has just put down is there at once.
  board.set({
    ...(preview?.position ? factView(preview.fact, preview.position) : gameView()),
    bottom: game.bottom,
    slides: !pending,
  });
}

export const startStage = () => onChange(draw);
