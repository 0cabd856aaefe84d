// Keeps running just the searches that the state calls for.

/** @import { Analysis, Review, Score, State } from "./model.js" */

import { playForEngine, setReview } from "./actions.js";
import { search, sleep } from "./api.js";
import { timeLeft } from "./clock.js";
import { messageOf } from "./dom.js";
import { scoreOf, shownMoves } from "./game.js";
import { isEnginesTurn, isRunning, state, update } from "./state.js";

/** A reply that comes sooner is hard to follow with the eye. */
const SHORTEST_THOUGHT_MS = 350;
const HURRY_BELOW_MS = 20_000;
const BEST_LEVEL = 8;

/**
 * A place for one search. Given another request, or none, it calls off the last.
 * @template {object} T
 * @param {(request: T, signal: AbortSignal) => Promise<unknown>} run
 * @param {Partial<State>} [onFailure]
 * @returns {(request: T | false) => void}
 */
function slot(run, onFailure) {
  let current = "false";
  let controller = new AbortController();
  return (request) => {
    const key = JSON.stringify(request);
    if (key === current) return;
    current = key;
    controller.abort();
    controller = new AbortController();
    const { signal } = controller;
    if (!request) return;
    run(request, signal).catch((error) => {
      if (!signal.aborted) update({ notice: { text: messageOf(error) }, ...onFailure });
    });
  };
}

const move = slot(
  async (/** @type {{game: Score, level: number, quick: boolean}} */ request, signal) => {
    const { game, live } = state;
    const remaining = game.clock && !game.analysing ? timeLeft(live.turn) : Infinity;
    const clock = Number.isFinite(remaining)
      ? { remaining: Math.round(remaining), increment: game.clock?.increment }
      : null;
    const pause = sleep(request.quick || remaining < HURRY_BELOW_MS ? 0 : SHORTEST_THOUGHT_MS);
    let uci = "";
    await search("move", { ...request, clock }, signal, (/** @type {{uci: string}} */ reply) => {
      uci = reply.uci;
    });
    await pause;
    await playForEngine(uci, signal);
  },
  { finishing: false },
);

const analysis = slot((request, signal) =>
  search("analysis", request, signal, (/** @type {Analysis} */ analysis) => update({ analysis })),
);

const why = slot(
  (request, signal) =>
    search("why", request, signal, (/** @type {{why: string[]}} */ { why }) => update({ why })),
  { why: null },
);

const review = slot(
  (request, signal) =>
    search("review", request, signal, (/** @type {{done: number, review?: Review}} */ event) => {
      if (event.review) setReview(event.review, state.game.moves);
      update({ reviewing: event.review ? null : event.done });
    }),
  { reviewing: null },
);

export function syncSearches() {
  const { game, live, shown, finishing, reviewing } = state;
  const whole = scoreOf(game, game.moves);
  const upToBoard = scoreOf(game, shownMoves(game));
  const isToMove = game.analysing ? finishing : isRunning() && isEnginesTurn();
  move(
    isToMove && {
      game: game.analysing ? upToBoard : whole,
      level: (game.analysing ? null : game.levels[live.turn]) ?? BEST_LEVEL,
      quick: finishing,
    },
  );
  const isAsked = state.why?.length === 0;
  const isFree = !state.pending && !finishing && reviewing === null && !shown.ending;
  analysis(game.analysing && isFree && { game: upToBoard });
  why(isAsked && { game: upToBoard });
  review(reviewing !== null && { game: whole });
}
