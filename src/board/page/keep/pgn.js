// A game as PGN, which the server writes and reads.

/** @import { Game, Imported } from "../model.js" */

import * as api from "../api.js";
import { SIDES } from "../board/pieces.js";
import { capitalised } from "../dom.js";
import { newGame, playerName, scoreOf } from "../game/game.js";
import { flatten, plant } from "../game/tree.js";
import { withReviewFromNotes, withReviewInNotes } from "./review.js";

/** Adds what the page knows and the notes lack: the engine's name, the clock and a review. @param {Game} plain */
export async function toPgn(plain) {
  const game = withReviewInNotes(plain);
  const { clock, tree, ending } = game;
  const engines = SIDES.filter((side) => game.levels[side] !== null);
  /** @type {[string, string][]} */
  const tags = [...game.tags];
  for (const side of engines) tags.push([capitalised(side), playerName(game, side)]);
  if (clock) tags.push(["TimeControl", `${clock.initial / 1000}+${clock.increment / 1000}`]);
  const request = { game: scoreOf(game, tree.root), lines: flatten(tree), tags, ending };
  return (await api.exportGame(request)).pgn;
}

/** @type {(imported: Imported) => Game} */
export const fromImported = ({ variant, fen, tags, lines, ending }) =>
  withReviewFromNotes(
    newGame({
      ...{ variant, fen, tags, ending, analysing: true },
      tree: plant(lines),
      study: lines.moves.length === 0 && !ending,
    }),
  );
