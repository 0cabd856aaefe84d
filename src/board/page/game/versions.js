// What Undo and Redo lead to. Each game keeps its own, while it is closed and through a reload.

/** @import { Game, Version, Versions } from "../model.js" */

import { withoutTries } from "./game.js";
import { alignedWith, nodeAt, placeOf } from "./tree.js";

const MOST_UNDOS = 200;

/** Those of the game on the board, the nearest last. @type {Versions} */
export const versions = { undo: [], redo: [] };

/** Those of other games, by their names. @type {Map<string, Versions>} */
const parked = new Map();

/** It changes if another tab changes the game. @param {Pick<Game, "id" | "saved">} game */
export const revisionOf = ({ id, saved }) => `${id} ${saved}`;

/** @type {(game: Game) => Version} */
function versionOf(game) {
  const { tree, cursor, ending, review, study } = withoutTries(game);
  return { tree, cursor, ending, review, study };
}

/**
 * @param {Game} game as it is before an edit
 * @param {boolean} joinsLast whether one Undo takes back this edit and the one before
 */
export function recordVersion(game, joinsLast) {
  if (!joinsLast) versions.undo = [...versions.undo.slice(1 - MOST_UNDOS), versionOf(game)];
  versions.redo = [];
}

export const forgetVersions = () => Object.assign(versions, { undo: [], redo: [] });

/** @type {(revision: string, kept: Versions) => unknown} */
export const parkVersions = (revision, kept) => parked.set(revision, { ...kept });

/** @type {(closed: Game | undefined, opened: Game) => void} */
export function switchVersions(closed, opened) {
  if (closed) parkVersions(revisionOf(closed), versions);
  Object.assign(forgetVersions(), parked.get(revisionOf(opened)));
  parked.delete(revisionOf(opened));
}

/** The game one step away, if there is a step. @type {(game: Game, direction: keyof Versions) => Game | null} */
export function travelled(game, direction) {
  const version = versions[direction].pop();
  if (!version) return null;
  versions[direction === "undo" ? "redo" : "undo"].push(versionOf(game));
  // A game that was opened again has other numbers for its nodes.
  const tree = alignedWith(version.tree, game.tree);
  const cursor = nodeAt(tree, placeOf(version.tree, version.cursor)) ?? tree.root;
  // What the main line has gained since, such as a result or a review, is no edit.
  const { ending, review, study } = tree.end === game.tree.end ? game : version;
  return { ...game, tree, cursor, ending, review, study };
}
