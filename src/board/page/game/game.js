// A game as plain data. Every change makes a new one, and nothing here knows a rule.

/** @import { Game, Node, Ply, GameMoves, Side, Assessment } from "../model.js" */

import { SIDES } from "../board/pieces.js";
import { capitalised, randomHex } from "../dom.js";
import { clockOf, withClock } from "./notes.js";
import * as trees from "./tree.js";

/** @type {(fields: Partial<Game> & {variant: string}) => Game} */
export function newGame(fields) {
  const now = new Date();
  const date = [now.getFullYear(), now.getMonth() + 1, now.getDate()];
  const tree = fields.tree ?? trees.plantLine([]);
  return {
    id: randomHex(),
    saved: 0,
    unsaved: false,
    fen: null,
    tags: [["Date", date.map((part) => String(part).padStart(2, "0")).join(".")]],
    tree,
    study: false,
    ending: null,
    levels: { white: null, black: null },
    army: null,
    clock: null,
    review: null,
    bottom: "white",
    analysing: false,
    cursor: tree.end,
    spent: 0,
    ...fields,
  };
}

/** The game as far as a node, for the server. @type {(game: Game, id: number) => GameMoves} */
export const scoreOf = ({ variant, fen, tree }, id) => ({
  variant,
  fen,
  moves: trees.pathTo(tree, id).map((node) => node.uci),
});

/** @param {Game} game */
export const isAtEnd = (game) => game.cursor === game.tree.end;

/** @param {Ply} ply */
export const isDrop = (ply) => ply.san.includes("@");

/** Whether the game is going on at a server, which alone may change it. @param {Game} game */
export const isRemote = (game) => game.shared?.isOver === false;

/** The sides that people play at this board. @param {Game} game */
export function people(game) {
  const isShared = game.shared && (isRemote(game) || game.ending);
  return SIDES.filter((side) =>
    isShared ? side === game.shared?.side : game.levels[side] === null,
  );
}

/** @type {(game: Game, name: string) => string} empty if the tag is missing or unknown */
export function tagOf(game, name) {
  const value = game.tags.find(([known]) => known === name)?.[1] ?? "";
  return /^[?.]*$/.test(value) ? "" : value;
}

/** @type {(game: Game, side: Side) => string} */
export function playerName(game, side) {
  const level = game.levels[side];
  const unnamed = String(people(game)) === side ? "You" : capitalised(side);
  const engine = `Tabiya level ${level}${game.army ? ` (${game.army.name})` : ""}`;
  return tagOf(game, capitalised(side)) || (level === null ? unnamed : engine);
}

/** Why the game ended, as far as it says. @type {(game: Game, stated: string) => string} */
export const reasonOf = (game, stated) =>
  stated || capitalised(tagOf(game, "Termination").replace(/^normal$/i, ""));

/**
 * A side's time after its last move up to a node, or undefined before its first, which is free.
 * @type {(game: Game, side: Side, id: number) => number | undefined}
 */
export function bankedTime({ tree }, side, id) {
  let own = trees.nodeOf(tree, id);
  while (own.side !== side && own.parent !== null) own = trees.nodeOf(tree, own.parent);
  return own.parent === null ? undefined : clockOf(own.comment);
}

/** The main line one ply longer. @type {(game: Game, ply: Ply, spent: number) => Game} */
export function extended(game, ply, spent) {
  const banked = bankedTime(game, ply.side, game.tree.end);
  // Clocks are kept in tenths of a second, and rounding must not make a quick move free.
  const charged = Math.max(spent, 100);
  const left =
    game.clock && banked !== undefined
      ? Math.round(Math.max(0, banked - charged) / 100) * 100 + game.clock.increment
      : game.clock?.initial;
  const [grown, end] = trees.withMove(game.tree, game.tree.end, ply);
  const comment = withClock(trees.nodeOf(grown, end).comment, left);
  const tree = trees.withEnd(trees.withNotes(grown, end, { comment }), end);
  return { ...game, tree, study: false, cursor: isAtEnd(game) ? end : game.cursor };
}

/** The game with a ply tried at the cursor. @type {(game: Game, ply: Ply) => Game} */
export function explored(game, ply) {
  const [tree, cursor] = trees.withMove(game.tree, game.cursor, ply);
  return { ...game, tree, cursor };
}

/** The game without its tries, but for any that the user has given notes. @type {(game: Game) => Game} */
export function withoutTries(game) {
  if (!game.tree.tries) return game;
  /** @type {Game["tree"]} */
  let tree = { ...game.tree, tries: undefined };
  for (const id of game.tree.tries) {
    if (!tree.nodes.has(id) || trees.isOnMainLine(tree, id)) continue;
    const hasNotes = trees.subtree(tree, id).some((node) => node.comment || node.glyphs);
    if (!hasNotes) tree = trees.without(tree, id);
  }
  return { ...game, tree, cursor: nearestIn(tree, game) };
}

/** The last node on the way to a game's cursor that a tree has. @type {(tree: Game["tree"], game: Game) => number} */
export const nearestIn = (tree, game) =>
  trees.pathTo(game.tree, game.cursor).findLast(({ id }) => tree.nodes.has(id))?.id ?? tree.root;

/** The move that a take-back would remove: a person's last. @type {(game: Game) => Node | undefined} */
export const lastOwnMove = (game) =>
  trees.mainLine(game.tree).findLast((node) => game.levels[node.side] === null);

/** The review's verdicts by node. @type {(game: Game) => Map<number, Assessment>} */
export function verdictsOf({ tree, review }) {
  const line = review ? trees.mainLine(tree) : [];
  return new Map(review?.plies.map((verdict) => [line[verdict.ply - 1].id, verdict]));
}
