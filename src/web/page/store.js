// Keeps games in the browser. Each tab has its own current game, and all tabs share a shelf.

/** @import { Game } from "./model.js" */

const PREFIX = "tabiya:v1:";
const TAB = `${PREFIX}tab`;
const SHELF = `${PREFIX}game:`;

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
 * @param {any} value
 * @returns {value is Game}
 */
function isGame(value) {
  return [value?.moves, value?.tags].every(Array.isArray) && !!value.levels;
}

/** @returns {Game | null} */
export function tabGame() {
  const game = read(() => sessionStorage, TAB);
  return isGame(game) ? game : null;
}

/** @param {Game} game */
export function keepInTab(game) {
  sessionStorage.setItem(TAB, JSON.stringify(game));
}

/** @returns {string[]} none if storage is switched off */
function shelfKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(SHELF));
  } catch {
    return [];
  }
}

/** Newest first. @returns {Game[]} */
export function shelvedGames() {
  const games = shelfKeys()
    .map((key) => read(() => localStorage, key))
    .filter(isGame);
  return games.sort((one, two) => two.saved - one.saved);
}

/**
 * Puts a game on the shelf. If another tab has changed it meanwhile, both versions are kept.
 * @param {Game} game
 * @returns {Game} the game as shelved
 */
export function shelve(game) {
  const known = read(() => localStorage, SHELF + game.id);
  const id = known && known.saved !== game.saved ? crypto.randomUUID() : game.id;
  const shelved = { ...game, id, saved: Date.now() };
  localStorage.setItem(SHELF + id, JSON.stringify(shelved));
  return shelved;
}

/** @param {Game} game */
export function discard(game) {
  localStorage.removeItem(SHELF + game.id);
}

/** @type {<T>(name: string, fallback: T) => T} */
export const preference = (name, fallback) => read(() => localStorage, PREFIX + name) ?? fallback;

/** @type {(name: string, value: unknown) => void} */
export function setPreference(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    // The choice still holds until the next reload.
  }
}
