// Everything that the page shows, and what follows from it.

/** @import { Origin, Side, State } from "./model.js" */

import { isAtEnd, isRemote, people } from "./game/game.js";
import { nodeOf } from "./game/tree.js";
import { lessonIn } from "./play/guide.js";

/** The first game fills in the rest, before anything is drawn. */
export const state = /** @type {State} */ ({ waiting: null, tab: "why" });

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/** @param {Partial<State>} changes */
export function update(changes) {
  Object.assign(state, changes);
  if (state.game) for (const listener of listeners) listener();
}

/** The rules' own words come first, unless they tell of a draw that nobody claimed. */
export function ending() {
  const { game, live } = state;
  return game.ending?.result === "*" ? game.ending : (live.ending ?? game.ending);
}

export const shownNode = () => nodeOf(state.game.tree, state.game.cursor);

/** Whether the game itself is going on, as opposed to over, paused or being analysed. */
export const isRunning = () => !ending() && !state.game.analysing && !state.paused;

export const isEnginesTurn = () => state.finishing || state.game.levels[state.live.turn] !== null;

/** Whether the engine is to move, or a friend on another device. */
export const isOthersTurn = () => state.finishing || !people(state.game).includes(state.live.turn);

/** The side whose pieces the user may pick up now. @returns {Side | null} */
export function movableSide() {
  const { game, shown, finishing, preview } = state;
  if (finishing || preview) return null;
  if (game.analysing) return shown.ending ? null : shown.turn;
  if (ending() || !isAtEnd(game)) return null;
  if (isRemote(game) && (state.room?.game.names.includes(null) ?? true)) return null;
  return isOthersTurn() ? (people(game)[0] ?? null) : shown.turn;
}

/** The piece picked up. A heat map needs one, so analysis suggests the best, as a lesson does its own. @returns {Origin | null} */
export function chosen() {
  const { selected, analysis, shown, game, finishing } = state;
  const suggested = shown.bars[0]?.piece ?? (shown.placing && analysis?.lines[0]?.first.from);
  return selected ?? (suggested || (!finishing && lessonIn(game, shown)?.piece) || null);
}
