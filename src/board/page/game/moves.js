// Making moves: in the game while it is played, and as trials in analysis.

/** @import { Gesture, Legal, Ply } from "../model.js" */

import * as api from "../api.js";
import { isInHand } from "../board/pieces.js";
import { painted } from "../dom.js";
import { sendMove } from "../friends/actions.js";
import { ending, isEnginesTurn, movableSide, state, update } from "../state.js";
import { enqueue, revise, show } from "./changes.js";
import { explored, extended, isAtEnd, isRemote, scoreOf } from "./game.js";
import { remember } from "./positions.js";
import { forgetVersions } from "./versions.js";

/**
 * @param {string} token
 * @param {Promise<void>} [ready] what to wait for before the answer is drawn
 */
async function makeMove(token, ready) {
  const { analysing, cursor, tree } = state.game;
  const score = scoreOf(state.game, analysing ? cursor : tree.end);
  const [after] = await Promise.all([api.position(score, token), ready]);
  const [ply] = after.moves;
  const game = analysing ? explored(state.game, ply) : extended(state.game, ply, state.spent);
  remember(analysing ? game.cursor : game.tree.end, Promise.resolve(after));
  if (analysing && state.practice && !tree.nodes.has(game.cursor)) {
    const tries = [...(game.tree.tries ?? []), game.cursor];
    return show({ ...game, tree: { ...game.tree, tries } });
  }
  if (analysing) return revise(game);
  forgetVersions();
  // A piece picked up while the engine thought stays in the player's fingers.
  return show(game, { selected: isEnginesTurn() && isAtEnd(game) ? state.selected : null });
}

/**
 * Makes a person's move, in any notation.
 * @param {string} token
 * @param {{square?: string, ready?: Promise<void>}} [options]
 */
export function play(token, { square, ready } = {}) {
  return enqueue(() => {
    if (!state.game.analysing) {
      if (ending()) throw new Error("The game is over. Choose Analyse to try other moves.");
      if (isEnginesTurn()) throw new Error("It is Tabiya's turn.");
      if (!isAtEnd(state.game)) throw new Error("Go to the last move to play on.");
      if (state.paused) update({ paused: false });
    }
    if (!isRemote(state.game)) return makeMove(token, ready);
    if (movableSide() !== state.live.turn) throw new Error("It is not your turn.");
    return sendMove(token);
  }, square);
}

/** Shows the move at once, ahead of the server's answer. @param {Legal} move */
export function playLegal(move) {
  // The marks stay until the answer comes, which leaves this frame one square to paint.
  update({ pending: move, choosing: null, notice: null });
  return play(move.uci, { ready: document.hidden ? undefined : painted() });
}

/** Has the server say what is wrong with a gesture. @param {Gesture} gesture */
export const playIllegal = ({ from, to }) =>
  play(isInHand(from) ? `${from[1]}@${to}` : from + to, { square: to });

/** @type {(uci: string, signal: AbortSignal) => Promise<boolean>} */
export const playForEngine = (uci, signal) =>
  enqueue(() => (signal.aborted ? undefined : makeMove(uci)));

/** Tries a line in analysis, from a node. @type {(cursor: number, line: Ply[]) => Promise<boolean>} */
export const tryLine = (cursor, line) =>
  enqueue(() => {
    if (!state.game.tree.nodes.has(cursor)) return undefined;
    return revise(line.reduce(explored, { ...state.game, cursor }));
  });
