// The form in which the browser stores a game, and the way up from earlier forms.

/** @import { Game, Lines, Ply, Reviewed, Side, Assessment, Version } from "../model.js" */

import { explored, newGame, withoutTries } from "../game/game.js";
import { withClock } from "../game/notes.js";
import { flatten, mainLine, nodeAt, pathTo, placeOf, plant, plantLine } from "../game/tree.js";

/**
 * How a game was last looked at. It changes with every step and tick, so it is stored apart.
 * @typedef {{id: string, saved: number, place: number, bottom: Side, analysing: boolean, spent: number}} View
 */
/** @typedef {Omit<Game, "tree" | "cursor"> & {version: 2, lines: Lines}} Stored */
/**
 * As version 0.1.0 stored a game: a list of moves, one side line and a review of the drops.
 * @typedef {Omit<Game, "tree" | "review"> & {
 *   moves: (Ply & {clock?: number})[],
 *   branch: {from: number, moves: Ply[]} | null,
 *   review: {drops: Assessment[], accuracy: Reviewed["accuracy"]} | null,
 * }} StoredFirst
 */

/** @typedef {Omit<Version, "tree" | "cursor"> & {lines: Lines, place: number}} StoredVersion */

/** @type {(game: Game) => Stored} */
export function toStored(game) {
  const { tree, cursor: _cursor, ...rest } = withoutTries(game);
  return { ...rest, version: 2, spent: 0, lines: flatten(tree) };
}

/** @type {(game: Game, spent: number) => View} */
export function toView(game, spent) {
  const { id, saved, tree, cursor, bottom, analysing } = withoutTries(game);
  return { id, saved, bottom, analysing, spent, place: placeOf(tree, cursor) };
}

/** @type {(version: Version) => StoredVersion} */
export const toStoredVersion = ({ tree, cursor, ...rest }) => ({
  ...rest,
  lines: flatten(tree),
  place: placeOf(tree, cursor),
});

/** @type {(stored: StoredVersion) => Version} */
export function fromStoredVersion({ lines, place, ...rest }) {
  const tree = plant(lines);
  return { ...rest, tree, cursor: nodeAt(tree, place) ?? tree.end };
}

/**
 * @param {any} stored
 * @param {View | null} view
 * @returns {Game | null} null for anything that is no game
 */
export function fromStored(stored, view) {
  if (!Array.isArray(stored?.tags) || !stored.levels) return null;
  try {
    const game = stored.version === 2 ? fromSecond(stored) : fromFirst(stored);
    if (view?.id !== game.id || view.saved !== game.saved) return game;
    const { place, ...rest } = view;
    return { ...game, ...rest, cursor: nodeAt(game.tree, place) ?? game.cursor };
  } catch {
    // A damaged entry stays where it is, and hides no other.
    return null;
  }
}

/** @param {Stored} stored */
const fromSecond = ({ version: _version, lines, ...rest }) =>
  newGame({ ...rest, tree: plant(lines) });

/** @type {(stored: StoredFirst) => Game} */
function fromFirst({ moves, branch, cursor, review, ending, ...rest }) {
  const tree = plantLine(
    moves.map(({ clock, ...ply }) => ({ ...ply, comment: withClock("", clock ?? undefined) })),
  );
  const played = newGame({
    ...rest,
    tree,
    // That version made up this reason for a loaded game that gave none.
    ending: ending?.reason === "The game ended here" ? { ...ending, reason: "" } : ending,
    review: review && { plies: review.drops, accuracy: review.accuracy },
  });
  const fork = branch ? (mainLine(tree)[branch.from - 1]?.id ?? tree.root) : tree.end;
  const game = (branch?.moves ?? []).reduce(explored, { ...played, cursor: fork });
  return { ...game, cursor: pathTo(game.tree, game.cursor)[cursor - 1]?.id ?? tree.root };
}
