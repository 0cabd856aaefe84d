// A rule file's men and squares, as the form and the odds change them.

/** @import { Piece, RuleFile, RuleSide, Side, Zone } from "../model.js" */

import { sideOf } from "../board/pieces.js";

export const RANKS = [1, 2, 3, 4, 5, 6, 7, 8];

/** @param {number} rank */
export const squaresOf = (rank) => [..."abcdefgh"].map((file) => file + rank);

/** Turns a square of the board into the one that a side sees, or back. @type {(side: Side, square: string) => string} */
export const ownView = (side, square) =>
  side === "white" ? square : square[0] + (9 - Number(square[1]));

/** @param {Zone} zone */
export const zoneSquares = (zone) =>
  new Set(zone.flatMap((part) => (typeof part === "number" ? squaresOf(part) : part)));

/** Whole ranks by their numbers, then the other squares. @type {(squares: Set<string>) => Zone} */
export function zoneOf(squares) {
  const whole = RANKS.filter((rank) => squaresOf(rank).every((square) => squares.has(square)));
  return [...whole, ...[...squares].filter((square) => !whole.includes(Number(square[1])))];
}

/** The men on the board before the first drop. @type {(file: RuleFile) => Map<string, Piece>} */
export function startingMen({ start = "" }) {
  const rows = start.replace(/\d/g, (empty) => ".".repeat(Number(empty))).split("/");
  const men = new Map();
  for (const [index, row] of rows.entries()) {
    for (const [file, letter] of [...row].entries()) {
      const piece = (letter < "a" ? "w" : "b") + letter.toUpperCase();
      if (letter !== ".") men.set(squaresOf(8 - index)[file], piece);
    }
  }
  return men;
}

/** @type {(file: RuleFile, men: Map<string, Piece>) => void} */
export function setStartingMen(file, men) {
  const letter = (piece = "w.") => (piece[0] === "w" ? piece[1] : piece[1].toLowerCase());
  const rows = RANKS.map((rank) => squaresOf(9 - rank).map((square) => letter(men.get(square))));
  const board = rows.map((row) => row.join("")).join("/");
  file.start = board.replace(/\.+/g, (empty) => String(empty.length));
}

/** Gives Black every key of its own, so that a change to one side leaves the other. @param {RuleFile} file */
export function partSides(file) {
  const { army, zones, quotas } = structuredClone(file);
  file.black = { army, quotas, ...file.black, zones: { ...zones, ...file.black?.zones } };
}

/** @param {RuleFile} file */
export function hasUnevenStart(file) {
  const men = startingMen(file);
  const twin = (/** @type {Piece} */ piece) => (piece[0] === "w" ? "b" : "w") + piece[1];
  return [...men].some(([square, piece]) => men.get(ownView("black", square)) !== twin(piece));
}

/** Makes Black White's reflection again. @param {RuleFile} file */
export function joinSides(file) {
  delete file.black;
  if (!hasUnevenStart(file)) return;
  const men = new Map([...startingMen(file)].filter(([, piece]) => sideOf(piece) === "white"));
  for (const [square, piece] of [...men]) men.set(ownView("black", square), `b${piece[1]}`);
  setStartingMen(file, men);
}

/** @type {(file: RuleFile, side: Side) => RuleSide} */
export const rulesOf = (file, side) => (side === "black" && file.black) || file;

/**
 * Moves a man from the hand to a square, and whatever stood there back to its hand. While the
 * sides are alike, the other side does the same.
 * @param {RuleFile} file
 * @param {string} square
 * @param {Piece | null} piece
 */
export function putStarter(file, square, piece) {
  const men = startingMen(file);
  const [old, twin] = [men.get(square), ownView("black", square)];
  if (old) rulesOf(file, sideOf(old)).army += old[1];
  for (const cleared of file.black ? [square] : [square, twin]) men.delete(cleared);
  if (piece) {
    const rules = rulesOf(file, sideOf(piece));
    rules.army = rules.army.replace(piece[1], "");
    men.set(square, piece);
    if (!file.black) men.set(twin, `b${piece[1]}`);
  }
  setStartingMen(file, men);
}
