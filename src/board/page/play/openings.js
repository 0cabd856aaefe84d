// Two ways to even a game in which the first drop is worth much: a book, and the pie rule.

/** @import { Analysis, Game, GameMoves, Ply, Position } from "../model.js" */

import { importGames, search } from "../api.js";
import { ROLES, other } from "../board/pieces.js";
import { onClick, sleep } from "../dom.js";
import { act } from "../friends/actions.js";
import { adjust } from "../game/changes.js";
import { mainLine } from "../game/tree.js";
import { state, update } from "../state.js";

/** The one game with a book, which `tabiya fairness --even` wrote. */
export const BOOK_VARIANT = "randomopening";

const THOUGHT_MS = 1000;
/** Drops that are this near to the most even are as good, in centipawns. */
const EVEN_ENOUGH = 15;

/** @type {<T>(all: T[]) => T} */
const anyOf = (all) => all[Math.floor(Math.random() * all.length)];

/** @returns {Promise<Ply[]>} */
export async function evenOpening() {
  const book = await fetch(new URL("even-openings.pgn", import.meta.url));
  const { games } = await importGames(BOOK_VARIANT, await book.blob());
  return anyOf(games).lines.moves.map(({ uci, san, number, side }) => ({ uci, san, number, side }));
}

/** Where a game against Tabiya stands under the pie rule. @type {(game: Game, live: Position) => "cut" | "choose" | null} */
export function pieStage(game, live) {
  if (game.pie !== "on" || game.ending) return null;
  const line = mainLine(game.tree);
  return line.length === 0 ? "cut" : line.every(({ side }) => side !== live.turn) ? "choose" : null;
}

/** The analysis after a short while. @type {(game: GameMoves, signal: AbortSignal) => Promise<Analysis>} */
async function appraise(game, signal) {
  const enough = new AbortController();
  signal.addEventListener("abort", () => enough.abort());
  /** @type {Analysis | undefined} */
  let latest;
  const onDepth = (/** @type {Analysis} */ analysis) => {
    if (!latest) sleep(THOUGHT_MS).then(() => enough.abort());
    latest = analysis;
  };
  await search("analysis", { game }, enough.signal, onDepth).catch((error) => {
    if (signal.aborted || !enough.signal.aborted) throw error;
  });
  return /** @type {Analysis} */ (latest);
}

/** In centipawns, for the side to move. @param {Analysis} analysis */
function moversLead({ lines: [{ score, moves }] }) {
  const forWhite = score.cp ?? (score.share > 0.5 ? 10_000 : -10_000);
  return moves[0].side === "white" ? forWhite : -forWhite;
}

/** A first drop after which neither side is worth having. @type {(game: GameMoves, signal: AbortSignal) => Promise<string>} */
export async function evenDrop(game, signal) {
  const analysis = await appraise(game, signal);
  const drops = analysis.heat.flatMap(({ piece, squares }) => {
    const letter = Object.keys(ROLES).find((role) => ROLES[role] === piece);
    return squares.flatMap((cell) => {
      if (cell.state !== "ranked" || cell.cost.cp === null) return [];
      return {
        uci: `${letter}@${cell.square}`,
        edge: Math.abs(moversLead(analysis) - cell.cost.cp),
      };
    });
  });
  const least = Math.min(...drops.map(({ edge }) => edge));
  const even = drops.filter(({ edge }) => edge <= least + EVEN_ENOUGH);
  return (anyOf(even) ?? analysis.lines[0].moves[0]).uci;
}

/** @param {AbortSignal} [signal] */
const swapSides = (signal) =>
  adjust((game) => {
    if (signal?.aborted || pieStage(game, state.live) !== "choose") return {};
    const levels = { white: game.levels.black, black: game.levels.white };
    return { levels, pie: "swapped", bottom: other(game.bottom) };
  });

/** Tabiya takes the first player's side if it is the better one. @type {(game: GameMoves, signal: AbortSignal) => Promise<boolean>} */
export async function swapIfWorse(game, signal) {
  if (moversLead(await appraise(game, signal)) >= 0) return false;
  update({ premove: null, selected: null });
  return swapSides(signal);
}

export function startOpenings() {
  onClick("#swap", () => (state.game.shared ? act("swap") : swapSides()));
}
