// A game as plain data. Every change makes a new one, and nothing here knows a rule.

/** @import { Game, Imported, Piece, Ply, Score, Side, Verdict } from "./model.js" */

import { capitalised } from "./dom.js";

/** @type {Side[]} */
export const SIDES = ["white", "black"];

/** @type {Record<string, string>} */
export const ROLES = { K: "king", Q: "queen", R: "rook", B: "bishop", N: "knight", P: "pawn" };

/** @type {(side: Side) => Side} */
export const other = (side) => (side === "white" ? "black" : "white");

/** @type {(piece: Piece) => Side} */
export const sideOf = (piece) => (piece[0] === "w" ? "white" : "black");

/** @param {Piece} piece */
export const pieceName = (piece) => `${sideOf(piece)} ${ROLES[piece[1]]}`;

/** @param {string} origin */
export const isInHand = (origin) => origin[1] in ROLES;

/** @param {Ply} ply */
export const numbered = (ply) => `${ply.number}${ply.side === "white" ? "." : "…"} ${ply.san}`;

/** @param {Verdict} score */
export function scoreText({ cp, mate }) {
  return cp === null ? `#${mate}` : `${cp > 0 ? "+" : ""}${(cp / 100).toFixed(2)}`;
}

/**
 * @param {Partial<Game> & Pick<Imported, "variant">} fields
 * @returns {Game}
 */
export function newGame(fields) {
  const now = new Date();
  const date = [now.getFullYear(), now.getMonth() + 1, now.getDate()];
  return {
    id: crypto.randomUUID(),
    saved: 0,
    fen: null,
    moves: [],
    tags: [["Date", date.map((part) => String(part).padStart(2, "0")).join(".")]],
    ending: null,
    levels: { white: null, black: null },
    clock: null,
    spent: 0,
    review: null,
    bottom: "white",
    analysing: false,
    branch: null,
    cursor: fields.moves?.length ?? 0,
    ...fields,
  };
}

/** @type {(game: Game, moves: Ply[]) => Score} */
export const scoreOf = ({ variant, fen }, moves) => ({
  variant,
  fen,
  moves: moves.map((ply) => ply.uci),
});

/** The moves that stepping runs through. @param {Game} game */
export const lineOf = ({ moves, branch }) =>
  branch ? [...moves.slice(0, branch.from), ...branch.moves] : moves;

/** The moves that lead to the board. @param {Game} game */
export const shownMoves = (game) => lineOf(game).slice(0, game.cursor);

/** @param {Game} game */
export const isAtEnd = (game) => !game.branch && game.cursor === game.moves.length;

/** The sides that people play. @param {Game} game */
export const people = (game) => SIDES.filter((side) => game.levels[side] === null);

/** @type {(game: Game, side: Side) => string} */
export function playerName(game, side) {
  const tagged = game.tags.find(([name]) => name === capitalised(side))?.[1];
  if (tagged && tagged !== "?") return tagged;
  if (game.levels[side] !== null) return `Tabiya level ${game.levels[side]}`;
  return people(game).length === 1 ? "You" : capitalised(side);
}

/**
 * A side's time when its turn began, or undefined before its first move, which is free.
 * @type {(game: Game, side: Side) => number | undefined}
 */
export const bankedTime = (game, side) => game.moves.findLast((ply) => ply.side === side)?.clock;

/** The game one ply longer. @type {(game: Game, ply: Ply) => Game} */
export function extended(game, ply) {
  const banked = bankedTime(game, ply.side);
  const clock =
    game.clock && banked !== undefined
      ? Math.round(Math.max(0, banked - game.spent) + game.clock.increment)
      : game.clock?.initial;
  const moves = [...game.moves, { ...ply, clock }];
  const review = ply.san.includes("@") ? null : game.review;
  return { ...game, moves, review, spent: 0, cursor: game.cursor + Number(isAtEnd(game)) };
}

/** The game with a ply tried at the cursor. @type {(game: Game, ply: Ply) => Game} */
export function explored(game, ply) {
  const { branch, cursor } = game;
  const from = Math.min(branch?.from ?? cursor, cursor);
  if (from === cursor && game.moves[cursor]?.uci === ply.uci) {
    return { ...game, branch: null, cursor: cursor + 1 };
  }
  if (lineOf(game)[cursor]?.uci === ply.uci) return { ...game, cursor: cursor + 1 };
  const isOpenStudy = people(game).length === 2 && !game.clock && !game.ending;
  if (isOpenStudy && isAtEnd(game)) return extended(game, ply);
  const moves = [...shownMoves(game).slice(from), ply];
  return { ...game, branch: { from, moves }, cursor: cursor + 1 };
}

/** Where a take-back would cut the game: before a person's last move. @param {Game} game */
export const takeBackPoint = (game) =>
  game.moves.findLastIndex((ply) => game.levels[ply.side] === null);
