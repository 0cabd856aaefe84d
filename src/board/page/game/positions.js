// The positions of a tree's nodes. The server describes each once, a step ahead of the board.

/** @import { Game, Position } from "../model.js" */

import * as api from "../api.js";
import { scoreOf } from "./game.js";
import { nodeOf } from "./tree.js";

const MOST_KEPT = 400;

/** By node, oldest first. @type {Map<number, Promise<Position>>} */
const known = new Map();

/** @type {(id: number, position: Promise<Position>) => Promise<Position>} */
export function remember(id, position) {
  known.set(id, position);
  position.catch(() => known.delete(id));
  for (const oldest of known.keys()) {
    if (known.size <= MOST_KEPT) break;
    known.delete(oldest);
  }
  return position;
}

/** @type {(game: Game, id: number) => Promise<Position>} */
export const positionAt = (game, id) =>
  known.get(id) ?? remember(id, api.position(scoreOf(game, id)));

/** Asks for the positions on either side of the cursor. @param {Game} game */
export function lookAhead(game) {
  const { parent, children } = nodeOf(game.tree, game.cursor);
  for (const id of [parent, children[0]]) if (id) positionAt(game, id);
}
