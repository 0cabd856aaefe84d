// How the game changes: one change at a time, each vetted by the server, stored, and then shown.

/** @import { Game, State } from "../model.js" */

import { messageOf, painted } from "../dom.js";
import { keepInTab, keepView, shelve } from "../keep/store.js";
import { state, update } from "../state.js";
import { lookAhead, positionAt } from "./positions.js";
import { isOnMainLine, leafOf, withEnd } from "./tree.js";

/** @typedef {Pick<Game, "tree" | "cursor" | "ending" | "review" | "study">} Version */

const MOST_UNDOS = 200;
/** What the shelf keeps of the things that can change. @type {(keyof Game)[]} */
const CONTENTS = ["tree", "tags", "ending", "review"];
/** What holds for one position only. */
const FLEETING = { selected: null, choosing: null, hint: null, analysis: null, why: null };
/** What holds for one game only. */
const AT_REST = { premove: null, finishing: false, paused: false, offering: false, practice: null };

/** @type {{undo: Version[], redo: Version[]}} */
export const versions = { undo: [], redo: [] };

let queue = Promise.resolve(true);

/**
 * @param {() => Promise<unknown> | undefined} change
 * @param {string} [square] where to point if it is refused
 * @returns {Promise<boolean>} whether it was accepted
 */
export function enqueue(change, square) {
  queue = queue.then(change).then(
    () => true,
    (error) => {
      update({ pending: null, notice: { text: messageOf(error), square } });
      return false;
    },
  );
  return queue;
}

/**
 * Fetches the game's positions, stores it and shows it.
 * @param {Game} game
 * @param {Partial<State>} [changes]
 */
export async function show(game, changes = {}) {
  const before = state.game?.tree.root === game.tree.root ? state.game : null;
  const isSameEnd = before?.tree.end === game.tree.end;
  const [live, shown] = await Promise.all([
    isSameEnd ? state.live : positionAt(game, game.tree.end),
    positionAt(game, game.cursor),
  ]);
  game = { ...game, ending: game.ending ?? live.ending };
  const hasChanged = before
    ? CONTENTS.some((part) => game[part] !== before[part])
    : !game.saved && (game.tree.nodes.size > 1 || game.fen !== null);
  if (hasChanged || game.unsaved) game = shelve(game);
  if (hasChanged || game.saved !== before?.saved) keepInTab(game);
  const spent = changes.spent ?? (isSameEnd ? state.spent : 0);
  keepView(game, spent);
  update({
    ...((game.cursor !== before?.cursor || game.ending !== before.ending) && FLEETING),
    ...(!isSameEnd && { reviewing: null, offering: false }),
    finishing: state.finishing && (game.analysing ? shown : live).placing && !shown.ending,
    ...{ game, live, shown, spent, notice: null, pending: null, preview: null },
    ...changes,
  });
  painted().then(() => lookAhead(state.game));
}

export function forgetVersions() {
  versions.undo.length = versions.redo.length = 0;
}

/** @param {Game} game */
export const open = (game) =>
  enqueue(async () => {
    forgetVersions();
    await show(game, { ...AT_REST, ...FLEETING, reviewing: null, spent: game.spent });
  });

/** A change that leaves the moves alone. @param {(game: Game) => Partial<Game>} changes */
export const adjust = (changes) => enqueue(() => show({ ...state.game, ...changes(state.game) }));

/** @type {(game: Game) => Version} */
const versionOf = ({ tree, cursor, ending, review, study }) => ({
  tree,
  cursor,
  ending,
  review,
  study,
});

/**
 * Shows the game with another tree, in a way that can be undone. The result and the review belong
 * to the main line, and go with it.
 * @param {Game} game
 * @param {boolean} [joinsLast] whether one Undo takes back this and the change before
 */
export function revise(game, joinsLast = false) {
  const before = state.game;
  if (game.tree === before.tree) return show(game);
  if (!joinsLast) versions.undo = [...versions.undo.slice(-MOST_UNDOS), versionOf(before)];
  versions.redo = [];
  const tree = game.study ? withEnd(game.tree, leafOf(game.tree, game.tree.root)) : game.tree;
  return show({
    ...game,
    tree,
    ending: tree.end === before.tree.end ? game.ending : null,
    review: isOnMainLine(tree, before.tree.end) ? game.review : null,
  });
}

/** @param {"undo" | "redo"} direction */
export const travel = (direction) =>
  enqueue(() => {
    const { game } = state;
    const version = versions[direction].pop();
    if (!version) return undefined;
    versions[direction === "undo" ? "redo" : "undo"].push(versionOf(game));
    // What the main line has gained since, such as a result or a review, is no edit.
    const { ending, review, study } = version.tree.end === game.tree.end ? game : version;
    return show({ ...game, ...version, ending, review, study }, { practice: null });
  });
