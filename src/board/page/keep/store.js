// Keeps games in the browser. Each tab has its own current game, and all tabs share a shelf.

/** @import { Game } from "../model.js" */

import { fromStored, toStored, toView } from "./format.js";

const PREFIX = "tabiya:v1:";
const TAB = `${PREFIX}tab`;
const TAB_VIEW = `${PREFIX}tab-view`;
const SHELF = `${PREFIX}game:`;
const VIEW = `${PREFIX}view:`;

// Even naming a storage throws where it is switched off.
const shared = () => localStorage;
const ofTab = () => sessionStorage;

let hasAskedToPersist = false;

/** @type {(storage: () => Storage, key: string) => any} */
function read(storage, key) {
  try {
    return JSON.parse(storage().getItem(key) ?? "null");
  } catch {
    // Storage that is switched off or damaged is as good as empty.
    return null;
  }
}

/**
 * Says whether the value was stored. If not, the key holds what it held before.
 * @type {(storage: () => Storage, key: string, value: unknown) => boolean}
 */
function write(storage, key, value) {
  try {
    storage().setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** @type {(id: string) => Game | null} */
export const shelvedGame = (id) => fromStored(read(shared, SHELF + id), read(shared, VIEW + id));

/** @returns {Game | null} */
export function tabGame() {
  const [stored, view] = [read(ofTab, TAB), read(ofTab, TAB_VIEW)];
  // If the tab's own storage was too full for a change, the shelf has the later game.
  const isStale = view && (view.id !== stored?.id || view.saved !== stored.saved);
  const game = (isStale && shelvedGame(view.id)) || fromStored(stored, view);
  // Version 0.1.0 kept a side line in the tab alone.
  return game && stored?.branch ? { ...game, unsaved: true } : game;
}

/** @param {Game} game */
export const keepInTab = (game) => write(ofTab, TAB, toStored(game));

/** @type {(game: Game, spent: number) => void} */
export function keepView(game, spent) {
  const view = toView(game, spent);
  write(ofTab, TAB_VIEW, view);
  const isOvertaken = read(shared, VIEW + game.id)?.saved > game.saved;
  if (game.saved && !game.unsaved && !isOvertaken) write(shared, VIEW + game.id, view);
}

/** @returns {string[]} none if storage is switched off */
function shelfIds() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(SHELF));
    return keys.map((key) => key.slice(SHELF.length));
  } catch {
    return [];
  }
}

/** Newest first. @returns {Game[]} */
export const shelvedGames = () =>
  shelfIds()
    .flatMap((id) => shelvedGame(id) ?? [])
    .sort((one, two) => two.saved - one.saved);

export const isShelfEmpty = () => shelfIds().length === 0;

/**
 * Puts a game on the shelf. If another tab has changed it meanwhile, both versions are kept.
 * @param {Game} game
 * @returns {Game} the game as shelved, or marked as unsaved
 */
export function shelve(game) {
  const known = read(shared, SHELF + game.id);
  const id = known && known.saved !== game.saved ? crypto.randomUUID() : game.id;
  const shelved = { ...game, id, saved: Math.max(Date.now(), game.saved + 1), unsaved: false };
  if (!write(shared, SHELF + id, toStored(shelved))) return { ...game, unsaved: true };
  // Otherwise a browser may clear the shelf when it is short of room, and Safari after a week.
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
  hasAskedToPersist = true;
  return shelved;
}

/**
 * @param {Game} game
 * @returns {() => boolean} puts it back, and says whether there was room
 */
export function discard({ id }) {
  const [stored, view] = [read(shared, SHELF + id), read(shared, VIEW + id)];
  for (const kind of [SHELF, VIEW]) localStorage.removeItem(kind + id);
  return () => {
    // A game that was on the board may have been shelved again, with later moves.
    if (read(shared, SHELF + id) !== null) return true;
    const isBack = write(shared, SHELF + id, stored);
    if (isBack) write(shared, VIEW + id, view);
    return isBack;
  };
}

/** @type {<T>(name: string, fallback: T) => T} */
export const preference = (name, fallback) => read(shared, PREFIX + name) ?? fallback;

/** @type {(name: string, value: unknown) => boolean} */
export const setPreference = (name, value) => write(shared, PREFIX + name, value);
