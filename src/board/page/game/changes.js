// How the game changes: one change at a time, each vetted by the server, stored, and then shown.
// Notes need no vetting, so they wait for nothing.

/** @import { Game, State, Versions } from "../model.js" */

import { messageOf, painted } from "../dom.js";
import { keepInTab, keepView, laterVersion, shelve, shelvedGame } from "../keep/store.js";
import { state, update } from "../state.js";
import { isAtEnd, isRemote, nearestIn, withoutTries } from "./game.js";
import { lookAhead, positionAt } from "./positions.js";
import { alignedWith, isOnMainLine, leafOf, withEnd } from "./tree.js";
import { forgetVersions, recordVersion, switchVersions, travelled } from "./versions.js";

/** What the shelf keeps of the things that can change. @type {(keyof Game)[]} */
const CONTENTS = ["tree", "tags", "ending", "review", "levels"];
/** What holds for one position only. */
const FLEETING = { selected: null, choosing: null, hint: null, analysis: null, why: null };
/** What holds for one game only. */
const AT_REST = { premove: null, finishing: false, paused: false, offering: false, practice: null };

const FOLLOWED = {
  text: "Another tab has changed this game, and this is how it stands.",
  isCalm: true,
};
const FORKED = {
  text: "Another tab has changed this game too. This is now a copy: Games has both.",
};

let queue = Promise.resolve(true);
/** Those made since the change that is under way began. @type {((game: Game) => Game)[]} */
let amendments = [];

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

/** At the end of the main line, and at the cursor. @param {Game} game */
const positionsOf = (game) =>
  Promise.all([
    game.tree.end === state.game?.tree.end ? state.live : positionAt(game, game.tree.end),
    positionAt(game, game.cursor),
  ]);

/** @type {(game: Game) => Pick<State, "game"> & Partial<State>} */
function store(game) {
  // Each tab of a shared game stores what the server said, so none has anything of its own to lose.
  const kept = game.shared && shelvedGame(game.id);
  const isMirror = kept && (isRemote(kept) || (state.game?.id === game.id && isRemote(state.game)));
  const shelved = shelve(isMirror ? { ...game, saved: kept.saved } : game);
  keepInTab(shelved);
  return { game: shelved, ...(game.saved > 0 && shelved.id !== game.id && { notice: FORKED }) };
}

/**
 * Fetches the game's positions, stores it and shows it.
 * @param {Game} game
 * @param {Partial<State>} [changes]
 */
export async function show(game, changes = {}) {
  if (!{ ...state, ...changes }.practice) game = withoutTries(game);
  amendments = [];
  const [live, shown] = await positionsOf(game);
  const before = state.game?.tree.root === game.tree.root ? state.game : null;
  if (before && amendments.length > 0) {
    const { id, saved, unsaved } = before;
    game = { ...amendments.reduce((changed, edit) => edit(changed), game), id, saved, unsaved };
  }
  game = { ...game, ending: game.ending ?? live.ending };
  const isSameEnd = before?.tree.end === game.tree.end;
  const isSameCopy = before?.saved === game.saved;
  const hasChanged = isSameCopy
    ? CONTENTS.some((part) => game[part] !== before[part])
    : !game.saved && (game.tree.nodes.size > 1 || game.fen !== null);
  const kept = hasChanged || game.unsaved ? store(game) : { game };
  if (kept.game === game && !isSameCopy) keepInTab(game);
  const spent = changes.spent ?? (isSameEnd ? state.spent : 0);
  keepView(kept.game, spent);
  const hasMoved = game.cursor !== before?.cursor || game.ending?.result !== before.ending?.result;
  update({
    ...(hasMoved && FLEETING),
    ...(!isSameEnd && { reviewing: null, offering: false }),
    finishing: state.finishing && (game.analysing ? shown : live).placing && !shown.ending,
    ...{ live, shown, spent, notice: null, pending: null, preview: null },
    ...changes,
    ...kept,
  });
  painted().then(() => lookAhead(state.game));
}

/**
 * A change that alters no position. It is stored and shown at once, even while others wait for
 * the server, and is made again to the game that they bring.
 * @param {(game: Game) => Game} edit
 * @param {boolean} [joinsLast] whether one Undo takes back this and the change before
 */
export function amend(edit, joinsLast = false) {
  const game = edit(state.game);
  if (game === state.game) return;
  if (game.tree !== state.game.tree) recordVersion(state.game, joinsLast);
  amendments.push(edit);
  const kept = store(game);
  keepView(kept.game, state.spent);
  update(kept);
}

/** @param {Game} game */
export const open = (game) =>
  enqueue(async () => {
    await positionsOf(game);
    switchVersions(state.game, game);
    await show(game, {
      ...AT_REST,
      ...FLEETING,
      ...{ room: null, isCutOff: false },
      reviewing: null,
      spent: game.spent,
    });
  });

/** Shows what another tab has made of the game, and leaves the engine and the clocks to the tab that moves. */
export const catchUp = () =>
  enqueue(async () => {
    const own = state.game;
    const later = own && !isRemote(own) && laterVersion(own);
    // Each tab of a shared game hears from the server, and the other may not have heard the end yet.
    if (!later || isRemote(later)) return;
    const { bottom, analysing } = own;
    const tree = alignedWith(later.tree, own.tree);
    const cursor = isAtEnd(own) ? tree.end : nearestIn(tree, own);
    const game = { ...later, tree, cursor, bottom, analysing };
    await positionsOf(game);
    // A note that was typed meanwhile has made this tab's game a copy.
    if (state.game !== own) return;
    const isPlayedThere = tree.end !== own.tree.end;
    if (isPlayedThere) forgetVersions();
    const paused = !game.ending && (isPlayedThere || state.paused);
    await show(game, { ...AT_REST, paused, notice: game.shared ? null : FOLLOWED });
  });

/** A change that leaves the moves alone. @param {(game: Game) => Partial<Game>} changes */
export const adjust = (changes) => enqueue(() => show({ ...state.game, ...changes(state.game) }));

/**
 * Shows the game with another tree, in a way that can be undone. The result and the review belong
 * to the main line, and go with it.
 * @param {Game} game
 */
export function revise(game) {
  const before = state.game;
  if (game.tree === before.tree) return show(game);
  recordVersion(before, false);
  const tree = game.study ? withEnd(game.tree, leafOf(game.tree, game.tree.root)) : game.tree;
  return show({
    ...game,
    tree,
    ending: tree.end === before.tree.end ? game.ending : null,
    review: isOnMainLine(tree, before.tree.end) ? game.review : null,
  });
}

/** @param {keyof Versions} direction */
export const travel = (direction) =>
  enqueue(() => {
    const game = travelled(state.game, direction);
    return game ? show(game, { practice: null }) : undefined;
  });
