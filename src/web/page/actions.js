// Everything that changes the game. Changes run one at a time, and the server vets each first.

/** @import { Ending, Game, Gesture, Legal, Ply, Review, State } from "./model.js" */

import * as api from "./api.js";
import { capitalised, messageOf } from "./dom.js";
import * as games from "./game.js";
import { ending, isEnginesTurn, state, update } from "./state.js";
import { keepInTab, shelve } from "./store.js";

const NOT_SAVED = "The browser could not store this game. Save it as PGN, or delete older games.";

let queue = Promise.resolve(true);

/**
 * @param {() => Promise<unknown> | undefined} change
 * @param {string} [square] where to point if it is refused
 * @returns {Promise<boolean>} whether it was accepted
 */
function enqueue(change, square) {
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
async function show(game, changes = {}) {
  const [live, earlier] = await Promise.all([
    changes.live ?? api.position(games.scoreOf(game, game.moves)),
    games.isAtEnd(game) ? null : api.position(games.scoreOf(game, games.shownMoves(game))),
  ]);
  const shown = earlier ?? live;
  const before = state.game;
  const hasMoved = shown.fen !== state.shown?.fen || game.id !== before.id;
  const finishing = state.finishing && (game.analysing ? shown : live).placing && !shown.ending;
  const stale = hasMoved ? { selected: null, analysis: null, why: null } : {};
  /** @type {State["notice"]} */
  let notice = null;
  try {
    const hasGrown =
      game.id === before?.id
        ? game.moves !== before.moves ||
          game.ending !== before.ending ||
          game.review !== before.review
        : !game.saved && (game.moves.length > 0 || game.fen !== null);
    if (hasGrown) game = shelve({ ...game, ending: live.ending ?? game.ending });
    keepInTab(game);
  } catch {
    notice = { text: NOT_SAVED };
  }
  update({ game, live, shown, finishing, notice, pending: null, ...stale, ...changes });
}

/** @param {Game} game */
export function open(game) {
  const rest = { premove: null, finishing: false, paused: false, reviewing: null };
  return enqueue(() => show(game, rest));
}

/** A change that leaves the moves alone. @param {(game: Game) => Partial<Game>} changes */
function adjust(changes) {
  return enqueue(() => show({ ...state.game, ...changes(state.game) }, { live: state.live }));
}

/** @param {string} token */
async function makeMove(token) {
  const { analysing, moves } = state.game;
  const score = games.scoreOf(state.game, analysing ? games.shownMoves(state.game) : moves);
  const after = await api.position({ ...score, moves: [...score.moves, token] });
  const ply = after.moves[score.moves.length];
  if (analysing) return show(games.explored(state.game, ply));
  // A piece picked up while the engine thought stays in the player's fingers.
  const selected = isEnginesTurn() && games.isAtEnd(state.game) ? state.selected : null;
  return show(games.extended(state.game, ply), { live: after, selected });
}

/**
 * Makes a person's move, in any notation.
 * @param {string} token
 * @param {string} [square]
 */
export function play(token, square) {
  return enqueue(() => {
    if (!state.game.analysing) {
      if (ending()) throw new Error("The game is over. Choose Analyse to try other moves.");
      if (isEnginesTurn()) throw new Error("It is Tabiya's turn.");
      if (!games.isAtEnd(state.game)) throw new Error("Go to the last move to play on.");
    }
    return makeMove(token);
  }, square);
}

/** Shows the move at once, ahead of the server's answer. @param {Legal} move */
export function playLegal(move) {
  // The marks stay until the answer comes, which leaves this frame one square to paint.
  update({ pending: move, notice: null });
  return play(move.uci);
}

/** Has the server say what is wrong with a gesture. @param {Gesture} gesture */
export function playIllegal({ from, to }) {
  return play(games.isInHand(from) ? `${from[1]}@${to}` : from + to, to);
}

/** @type {(uci: string, signal: AbortSignal) => Promise<boolean>} */
export const playForEngine = (uci, signal) =>
  enqueue(() => (signal.aborted ? undefined : makeMove(uci)));

/** Tries a line in analysis. @type {(cursor: number, line: Ply[]) => Promise<boolean>} */
export const explore = (cursor, line) =>
  enqueue(() => show(line.reduce(games.explored, { ...state.game, cursor })));

/** Moves along the current line. @param {number} plies */
export const step = (plies) =>
  adjust((game) => {
    const cursor = Math.max(0, Math.min(games.lineOf(game).length, game.cursor + plies));
    return { cursor };
  });

/** Shows a ply of the game itself, or of its branch. @type {(cursor: number, inBranch?: boolean) => unknown} */
export const goTo = (cursor, inBranch) =>
  adjust(() => (inBranch ? { cursor } : { cursor, branch: null }));

export const flip = () => adjust((game) => ({ bottom: games.other(game.bottom) }));

/** @param {boolean} analysing */
export function setAnalysing(analysing) {
  update({ finishing: false, premove: null, selected: null, analysis: null, why: null });
  return adjust((game) =>
    analysing ? { analysing } : { analysing, branch: null, cursor: game.moves.length },
  );
}

/** @type {(review: Review, reviewed: Ply[]) => Promise<boolean>} */
export const setReview = (review, reviewed) =>
  adjust(({ moves }) => (moves === reviewed ? { review } : {}));

/** @param {() => Ending | null} verdict asked when the change's turn comes */
export const end = (verdict) => adjust(() => ({ ending: ending() ?? verdict() }));

export function resign() {
  return end(() => {
    const people = games.people(state.game);
    const loser = people.length === 1 ? people[0] : state.live.turn;
    return { result: loser === "white" ? "0-1" : "1-0", reason: `${capitalised(loser)} resigns` };
  });
}

export function takeBack() {
  return enqueue(() => {
    const cursor = games.takeBackPoint(state.game);
    if (cursor < 0) return undefined;
    const moves = state.game.moves.slice(0, cursor);
    const game = { ...state.game, moves, cursor, ending: null, review: null, spent: 0 };
    return show(game, { finishing: false, premove: null });
  });
}
