// Keeps games in the browser. Each tab has its own current game, and all tabs share a shelf.

/** @import { Game } from "../model.js" */

import { randomHex } from "../dom.js";
import { fromStored, toStored, toView } from "./format.js";

const PREFIX = "tabiya:v1:";
const TAB = `${PREFIX}tab`;
const TAB_VIEW = `${PREFIX}tab-view`;
const SHELF = `${PREFIX}game:`;
/** As long as the shelf's, so that a game can move between the two in a full store. */
const BIN = `${PREFIX}gone:`;
const DRAFT = `${PREFIX}draft:`;
const VIEW = `${PREFIX}view:`;

/** In a frame of someone's page, the board neither reads what the visitor has stored nor adds to it. */
export const isEmbedded = window.top !== window;

/** @typedef {Pick<Storage, "getItem" | "setItem" | "removeItem">} Store its keys are its own properties */

/** A store that ends with the page. @returns {Store} */
function scratch() {
  const store = Object.create({
    getItem: (/** @type {string} */ key) => store[key] ?? null,
    setItem: (/** @type {string} */ key, /** @type {string} */ text) => (store[key] = text),
    removeItem: (/** @type {string} */ key) => delete store[key],
  });
  return store;
}

const standIn = isEmbedded ? scratch() : null;

// Even naming a storage throws where it is switched off.
const shared = () => standIn ?? localStorage;
const ofTab = () => standIn ?? sessionStorage;

let hasAskedToPersist = isEmbedded;

function askToPersist() {
  // Otherwise a browser may clear the shelf when it is short of room, and Safari after a week.
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
  hasAskedToPersist = true;
}

/** @type {(storage: () => Store, key: string) => any} */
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
 * @type {(storage: () => Store, key: string, value: unknown) => boolean}
 */
function write(storage, key, value) {
  try {
    storage().setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** As `write` to the shared storage, but deleted games give way, the oldest first. @type {(key: string, value: unknown) => boolean} */
function writeMakingRoom(key, value) {
  if (write(shared, key, value)) return true;
  const evicted = new Map();
  for (const { id } of deletedGames().reverse()) {
    evicted.set(BIN + id, read(shared, BIN + id));
    shared().removeItem(BIN + id);
    if (write(shared, key, value)) return true;
  }
  for (const [place, stored] of evicted) write(shared, place, stored);
  return false;
}

/** @type {(place: string, id: string) => Game | null} */
const gameIn = (place, id) => fromStored(read(shared, place + id), read(shared, VIEW + id));

/** @param {string} id */
export const shelvedGame = (id) => gameIn(SHELF, id);

/** What another tab has made of a game, unless this one has a change that it would lose. @param {Game} game */
export function laterVersion({ id, saved, unsaved }) {
  return unsaved || read(shared, SHELF + id)?.saved === saved ? null : shelvedGame(id);
}

/** @returns {Game | null} */
export function tabGame() {
  const [stored, view] = [read(ofTab, TAB), read(ofTab, TAB_VIEW)];
  // If the tab's own storage was too full for a change, the shelf has the later game.
  const isStale = view && (view.id !== stored?.id || view.saved !== stored.saved);
  const game = (isStale && shelvedGame(view.id)) || fromStored(stored, view);
  if (!game) return null;
  // Version 0.1.0 kept a side line in the tab alone.
  return stored?.branch ? { ...game, unsaved: true } : (laterVersion(game) ?? game);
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

/** @type {(place: string) => string[]} none if storage is switched off */
function idsIn(place) {
  try {
    const keys = Object.keys(shared()).filter((key) => key.startsWith(place));
    return keys.map((key) => key.slice(place.length));
  } catch {
    return [];
  }
}

/** Newest first. @param {string} place */
const gamesIn = (place) =>
  idsIn(place)
    .flatMap((id) => gameIn(place, id) ?? [])
    .sort((one, two) => two.saved - one.saved);

export const shelvedGames = () => gamesIn(SHELF);

export const deletedGames = () => gamesIn(BIN);

export const isShelfEmpty = () => idsIn(SHELF).length === 0;

/** Changes whenever a game comes to the shelf or the bin, or leaves it. */
export const shelfIndex = () => [SHELF, BIN].map((place) => idsIn(place).sort()).join(";");

/**
 * Puts a game on the shelf, even a deleted one. If another tab has changed it meanwhile, both
 * versions are kept.
 * @param {Game} game
 * @returns {Game} the game as shelved, or marked as unsaved
 */
export function shelve(game) {
  const known = read(shared, SHELF + game.id) ?? read(shared, BIN + game.id);
  const id = known && known.saved !== game.saved ? randomHex() : game.id;
  const shelved = { ...game, id, saved: Math.max(Date.now(), game.saved + 1), unsaved: false };
  if (!writeMakingRoom(SHELF + id, toStored(shelved))) return { ...game, unsaved: true };
  shared().removeItem(BIN + id);
  askToPersist();
  return shelved;
}

/**
 * Shelves a game from elsewhere, with its date. If another version of it is here, both are kept.
 * @param {Game} game
 * @returns {"added" | "known" | "full"}
 */
export function shelveCopy(game) {
  const [original] = game.id.split("@");
  const namesakes = idsIn(SHELF).filter((id) => id.split("@")[0] === original);
  if (namesakes.some((id) => read(shared, SHELF + id)?.saved === game.saved)) return "known";
  const isTaken = [SHELF, BIN].some((place) => read(shared, place + game.id));
  const id = isTaken ? `${original}@${game.saved}.${Date.now()}` : game.id;
  const stored = toStored({ ...game, id, unsaved: false });
  if (!write(shared, SHELF + id, stored)) return "full";
  askToPersist();
  return "added";
}

/**
 * Moves a game from the shelf to the bin, or back.
 * @type {(game: Game, isDeleted: boolean) => boolean} whether there was room
 */
export function setDeleted(game, isDeleted) {
  const [from, to] = (isDeleted ? [SHELF, BIN] : [BIN, SHELF]).map((place) => place + game.id);
  const stored = read(shared, from);
  if (stored === null && read(shared, to) !== null) return true;
  shared().removeItem(from);
  // The bin may have given this game up for room, since its row was drawn.
  if (write(shared, to, stored ?? toStored(game))) return true;
  if (stored !== null) write(shared, from, stored);
  return false;
}

export function emptyBin() {
  for (const id of idsIn(BIN)) for (const kind of [BIN, VIEW]) shared().removeItem(kind + id);
}

/** @type {<T>(name: string, fallback: T) => T} */
export const preference = (name, fallback) => read(shared, PREFIX + name) ?? fallback;

/** @type {(name: string, value: unknown) => boolean} */
export const setPreference = (name, value) => writeMakingRoom(PREFIX + name, value);

/** Unfinished work of this tab, or null. @type {(name: string) => unknown} */
export const tabDraft = (name) => read(ofTab, DRAFT + name);

/** @type {(name: string, value: unknown) => boolean} */
export const keepDraft = (name, value) => write(ofTab, DRAFT + name, value);

/** @param {() => unknown} listener told when another tab has stored more than its view of a game */
export function onOtherTab(listener) {
  if (isEmbedded) return;
  addEventListener("storage", ({ key }) => key?.startsWith(VIEW) || listener());
  // A page that comes back by the Back button has heard nothing meanwhile.
  addEventListener("pageshow", ({ persisted }) => persisted && listener());
}
