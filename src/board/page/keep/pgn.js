// A game as PGN, which the server writes and reads.

/** @import { Game, Imported } from "../model.js" */

import * as api from "../api.js";
import { SIDES } from "../board/pieces.js";
import { capitalised } from "../dom.js";
import { newGame, playerName, scoreOf } from "../game/game.js";
import { flatten, plant } from "../game/tree.js";

/** Adds only what the page knows and the tags lack: the engine's name and the clock. @param {Game} game */
export async function toPgn(game) {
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
  newGame({
    ...{ variant, fen, tags, ending, analysing: true },
    tree: plant(lines),
    study: lines.moves.length === 0 && !ending,
  });
