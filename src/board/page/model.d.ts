// What the page keeps. Only the type checker reads this file.

import type {
  Analysis,
  Ending,
  Entry,
  Fact,
  Gesture,
  Judged,
  Legal,
  Ply,
  Position,
  Review,
  Side,
} from "./types.js";

export type * from "./types.js";

/** A piece such as `wN` or `bP`. */
export type Piece = string;
/** Where a move starts: a square, or for a drop the piece in hand. */
export type Origin = string;

export type Notes = Pick<Entry, "comment" | "glyphs" | "preface">;

/** A position, and the move that led to it. The root has no parent and an empty move. */
export interface Node extends Ply, Notes {
  /** No other node of any tree has it. */
  id: number;
  parent: number | null;
  /** The first carries the line on, and the others start variations. */
  children: number[];
}

export interface Tree {
  nodes: ReadonlyMap<number, Node>;
  root: number;
  /** The last node of the main line. Any moves after it are trials. */
  end: number;
  /** Moves made in practice that have not earned a place in the game. They are never stored. */
  tries?: number[];
}

/** What is kept of a review's verdict on one ply. */
export type Assessment = Pick<Judged, "ply" | "score" | "judgement" | "best"> & { depth?: number };

/** What is kept of a review. One from version 0.1.0 has only the drops and their accuracy. */
export interface Reviewed
  extends Pick<Review, "accuracy">, Partial<Pick<Review, "play_accuracy" | "decided">> {
  plies: Assessment[];
  effort?: number;
}

export interface Army {
  name: string;
  /** As `placer=fixed:` reads it. */
  text: string;
  /** It can still be brought back. */
  isDeleted?: boolean;
}

export interface RuleQuota {
  men: string;
  ranks: number[];
  least?: number;
  most?: number;
  code?: string;
}

/** Whole ranks and single squares, from the side's own edge. */
export type Zone = (number | string)[];

export interface RuleSide {
  army: string;
  zones: Record<string, Zone>;
  quotas: RuleQuota[];
}

/** A rule file. Its own army, zones and quotas are White's, and Black's unless that has others. */
export interface RuleFile extends RuleSide {
  version: number;
  name: string;
  base: string;
  start?: string;
  order?: string;
  black?: RuleSide;
  allow: Record<string, boolean>;
  play: { "look-ahead": boolean; first: string; castling: string };
}

export interface Game {
  id: string;
  /** When it was last shelved, which also tells whether another tab has changed it since. */
  saved: number;
  /** Whether the shelf lacks some change to it. */
  unsaved: boolean;
  /** A built-in game's name, or the text of a rule file. */
  variant: string;
  fen: string | null;
  tags: [string, string][];
  tree: Tree;
  /** Nobody is playing, so the main line grows with the moves that are tried at its end. */
  study: boolean;
  ending: Ending | null;
  /** The engine's level for each side, or null for a person. */
  levels: Record<Side, number | null>;
  /** The army that the engine places, if it has no free choice. */
  army: Army | null;
  clock: { initial: number; increment: number } | null;
  review: Reviewed | null;
  /** Whether the page teaches the rules as the game goes. */
  guided?: boolean;
  /** How many of its plies came from a book. */
  opening?: number;
  /** The pie rule, against the engine. */
  pie?: "on" | "swapped";
  /** The server's name for a game between two devices, and the seat that this browser has. */
  shared?: { id: string; side: Side | null; isOver: boolean };
  bottom: Side;
  analysing: boolean;
  /** The node on the board. */
  cursor: number;
  /** Milliseconds used on the current turn when it was opened. */
  spent: number;
}

/** What Undo brings back. */
export type Version = Pick<Game, "tree" | "cursor" | "ending" | "review" | "study">;
export type Versions = Record<"undo" | "redo", Version[]>;

export interface Premove {
  /** Unknown for a typed move of a piece on the board. */
  from?: Origin;
  to?: string;
  typed?: string;
}

export interface Practice {
  side: Side;
  mistakes: Assessment[];
  index: number;
  /** The tree before the first try. */
  untouched: Tree;
}

export type Proposal = "draw" | "take-back" | "rematch";

/** What a player asks of a shared game's arbiter. */
export type Action =
  | "swap"
  | "resign"
  | "decline"
  | { join: string }
  | { move: { uci: string; step: number; thought: number } }
  | { offer: Proposal }
  | { accept: Proposal };

/** A shared game as the server last told it. White comes first in every pair. */
export interface Room {
  id: string;
  game: Pick<Game, "variant" | "fen" | "clock" | "ending"> & {
    /** In UCI's notation, between spaces. The first `opening` of them came with the invitation. */
    moves: string;
    opening: number;
    step: number;
    /** Null for a free seat. */
    names: (string | null)[];
    /** The mover's milliseconds after each ply since the opening. */
    times: number[];
    left: number[] | null;
    running: Side | null;
    pie: "off" | "on" | "swapped";
    may_swap: boolean;
    offer: { of: Proposal; by: Side } | null;
  };
  /** Null for a spectator. */
  side: Side | null;
  present: boolean[];
  /** The rematch, and this player's token for it. */
  next: { id: string; token: string | null } | null;
  /** By this page's clock: when `left` held, and when this step came on the board. */
  read: number;
  shown?: number;
}

export type Tab = "why" | "notes" | "review" | "explorer";

export interface State {
  game: Game;
  /** The position at the end of the main line. */
  live: Position;
  /** The position at the cursor. */
  shown: Position;
  /** Milliseconds used so far on the current turn. */
  spent: number;
  selected: Origin | null;
  /** A move on its way to the server, which the board already shows. */
  pending: Legal | null;
  /** The promotions among which the player is choosing. */
  choosing: Legal[] | null;
  /** A move to make as soon as the engine has made its own. */
  premove: Premove | null;
  notice: { text: string; square?: string; isCalm?: boolean } | null;
  /** Whether the engine makes every remaining drop. */
  finishing: boolean;
  paused: boolean;
  /** Whether the engine is weighing a draw offer. */
  offering: boolean;
  /** The first request names the piece, and the second the move. */
  hint: { asked: number; move?: Gesture & { san: string } } | null;
  /** Why the server is being asked again, while it is. */
  waiting: string | null;
  room: Room | null;
  /** Whether a shared game's connection is being tried again. */
  isCutOff: boolean;
  tab: Tab;
  analysis: Analysis | null;
  /** The verdict on the move that led to the shown position, or "asked" while it is worked out. */
  why: Judged | "asked" | null;
  /** The fact to show on the board, and its position once the engine has sent it. */
  preview: { fact: Fact; position: Position | null } | null;
  reviewing: { done: number; effort: number } | null;
  practice: Practice | null;
}
