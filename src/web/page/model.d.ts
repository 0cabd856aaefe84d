// What the page keeps. Only the type checker reads this file.

import type { Gesture, Imported, Legal, Ply as Played, Position } from "./types.js";

export type * from "./types.js";

/** With the mover's milliseconds after it, in a game with a clock. */
export type Ply = Played & { clock?: number };

export type Side = "white" | "black";
/** A piece such as `wN` or `bP`. */
export type Piece = string;
/** Where a move starts: a square, or for a drop the piece in hand. */
export type Origin = string;

/** From White's side. */
export interface Verdict {
  cp: number | null;
  mate: number | null;
  /** The expected result, from 0 to 1. */
  share: number;
}

export interface Line {
  score: Verdict;
  first: Gesture;
  moves: Ply[];
}

export type HeatCell = { square: string } & (
  | { state: "ranked"; rank: number; shade: number; cost: { cp: number | null } }
  | { state: "refused"; reason: string }
);

export interface Analysis {
  depth: number;
  nodes: number;
  lines: Line[];
  heat: { piece: string; squares: HeatCell[] }[];
}

export interface JudgedDrop {
  /** The number of plies once it is made. */
  ply: number;
  score: Verdict;
  judgement: "inaccuracy" | "mistake" | "blunder" | null;
  best: Ply;
}

export interface Review {
  drops: JudgedDrop[];
  accuracy: Record<Side, number | null>;
}

export interface Game extends Imported {
  moves: Ply[];
  id: string;
  /** When it was last shelved, which also tells whether another tab has changed it since. */
  saved: number;
  /** The engine's level for each side, or null for a person. */
  levels: Record<Side, number | null>;
  clock: { initial: number; increment: number } | null;
  /** Milliseconds used so far on the current turn. */
  spent: number;
  review: Review | null;
  bottom: Side;
  analysing: boolean;
  /** A line being tried, which leaves the game after `from` plies. */
  branch: { from: number; moves: Ply[] } | null;
  /** How many plies of the game, or of the game and its branch, are on the board. */
  cursor: number;
}

export interface State {
  game: Game;
  /** The position at the end of the game. */
  live: Position;
  /** The position at the cursor. */
  shown: Position;
  selected: Origin | null;
  /** A move on its way to the server, which the board already shows. */
  pending: Legal | null;
  /** A move to make as soon as the engine has made its own. */
  premove: Gesture | null;
  notice: { text: string; square?: string } | null;
  /** Whether the engine makes every remaining drop. */
  finishing: boolean;
  paused: boolean;
  /** Why the server is being asked again, while it is. */
  waiting: string | null;
  analysis: Analysis | null;
  /** Sentences on the drop that led to the shown position, or none yet while they are worked out. */
  why: string[] | null;
  /** The share of the review that is done, while one runs. */
  reviewing: number | null;
}
