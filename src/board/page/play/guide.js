// The guided game: Equinox against the gentlest level, which teaches each rule as its man comes up.

/** @import { Game, Piece, Position } from "../model.js" */

import { isDrop, newGame } from "../game/game.js";
import { mainLine } from "../game/tree.js";

/** @typedef {{headline: string, advice: string, piece?: Piece}} Lesson */

/** Each stays until its man has been dropped, and has him picked up already. @type {Lesson[]} */
const DROPS = [
  {
    piece: "wP",
    headline: "Place a pawn",
    advice: "Pick a lit square. Pawns go on ranks 2 to 4, one on each file.",
  },
  {
    piece: "wN",
    headline: "Place a knight",
    advice: "It may go anywhere in your half. The dots by your hand count the room on each rank.",
  },
  {
    piece: "wK",
    headline: "Place your king",
    advice: "King and queen go on rank 1. From e1 he may castle with a rook in a corner.",
  },
  {
    piece: "wR",
    headline: "Place a rook",
    advice: "Before the second rook shares its rank or file, a man must stand between them.",
  },
];

/** @type {Lesson} */
const THE_REST = {
  headline: "Place the rest",
  advice: "Drag men from your hand, or press Finish placing. Nothing moves until all are placed.",
};

/** @type {Lesson} */
const PLAY = {
  headline: "Now it is chess",
  advice: "Both hands are empty. Mate the black king to win. Hint helps if you are stuck.",
};

export const guidedGame = () =>
  newGame({ variant: "equinox", levels: { white: null, black: 1 }, guided: true });

/** What there is to learn on the player's turn. @type {(game: Game, shown: Position) => Lesson | null} */
export function lessonIn(game, { placing, board, turn }) {
  if (!game.guided || game.analysing || game.ending || turn !== "white") return null;
  if (game.cursor !== game.tree.end) return null;
  if (!placing) return mainLine(game.tree).every(isDrop) ? PLAY : null;
  const placed = Object.values(board);
  const step = DROPS.findIndex(({ piece = "" }) => !placed.includes(piece));
  const lesson = DROPS[step] ?? THE_REST;
  const count = DROPS.length + 1;
  return { ...lesson, headline: `${step < 0 ? count : step + 1} of ${count} · ${lesson.headline}` };
}
