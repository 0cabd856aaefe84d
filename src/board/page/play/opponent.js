// Has the engine move: as a player, or to finish placing.

/** @import { Choice, GameMoves } from "../model.js" */

import { search } from "../api.js";
import { sleep } from "../dom.js";
import { scoreOf } from "../game/game.js";
import { playForEngine } from "../game/moves.js";
import { slot } from "../game/slot.js";
import { isEnginesTurn, isRunning, state } from "../state.js";
import { timeLeft } from "./clock.js";
import { evenDrop, pieStage, swapIfWorse } from "./openings.js";

/** A reply that comes sooner is hard to follow with the eye. */
const SHORTEST_THOUGHT_MS = 350;
const HURRY_BELOW_MS = 20_000;
const BEST_LEVEL = 8;

function wanted() {
  const { game, live, finishing } = state;
  if (!(game.analysing ? finishing : isRunning() && isEnginesTurn())) return null;
  const level = game.analysing ? null : game.levels[live.turn];
  return {
    game: scoreOf(game, game.analysing ? game.cursor : game.tree.end),
    level: level ?? BEST_LEVEL,
    army: level === null ? undefined : game.army?.text,
    quick: finishing,
  };
}

/** @type {(request: {game: GameMoves, quick: boolean}, signal: AbortSignal) => Promise<void>} */
async function move(request, signal) {
  const { game, live } = state;
  const pie = request.quick ? null : pieStage(game, live);
  if (pie === "choose" && (await swapIfWorse(request.game, signal))) return;
  if (pie === "cut" && live.placing)
    return void playForEngine(await evenDrop(request.game, signal), signal);
  const clock =
    game.clock && !game.analysing
      ? { remaining: Math.round(timeLeft(live.turn)), increment: game.clock.increment }
      : null;
  const isHurried = request.quick || (clock && clock.remaining < HURRY_BELOW_MS);
  const pause = sleep(isHurried ? 0 : SHORTEST_THOUGHT_MS);
  /** @type {Choice} */
  const { uci } = await search("move", { ...request, clock }, signal);
  await pause;
  await playForEngine(uci, signal);
}

export const startOpponent = () => slot(wanted, move, { finishing: false });
