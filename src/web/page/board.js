// Draws the board: squares, pieces, marks, the heat map and the best move's arrow.

/** @import { Gesture, Piece } from "./model.js" */

import { find, html, redraw, styled, svg } from "./dom.js";
import { ROLES, isInHand, pieceName } from "./game.js";
import { knock } from "./sound.js";
import { chosen, movableSide, state } from "./state.js";

const FILES = "abcdefgh";
const SLIDE = { duration: 190, easing: "cubic-bezier(.2, .7, .3, 1)" };
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** Each square's element, from a8 to h1. */
const squares = new Map(
  Array.from({ length: 64 }, (_, index) => {
    const [file, rank] = [index % 8, 7 - Math.floor(index / 8)];
    const name = `${FILES[file]}${rank + 1}`;
    const shade = (file + rank) % 2 ? "light" : "dark";
    const element = html(
      "div",
      { class: `square ${shade}`, role: "img", "data-square": name },
      html("span", { class: "heat" }),
      html("span", { class: "rank" }, name[1]),
      html("span", { class: "file" }, name[0]),
      html("span", { class: "stand" }),
    );
    return [name, element];
  }),
);

/** @type {Record<string, Piece>} */
let drawn = {};

/** @param {Piece} piece */
const imageOf = (piece) => `url(/pieces/${piece}.svg)`;

/** @param {Piece} piece */
export const pieceImage = (piece) =>
  styled(html("span", { class: `piece ${piece}` }), { "--image": imageOf(piece) });

/** The element of a square, or of a piece in hand. @param {string} origin */
export const placeOf = (origin) => squares.get(origin) ?? find(`[data-piece=${origin}]`);

/** A square's column and row on the screen. @param {string} name */
export function cellOf(name) {
  const [x, y] = [FILES.indexOf(name[0]), 8 - Number(name[1])];
  return state.game.bottom === "white" ? [x, y] : [7 - x, 7 - y];
}

function piecesToShow() {
  const { shown, pending } = state;
  if (!pending) return shown.board;
  const rest = Object.entries(shown.board).filter(([name]) => name !== pending.from);
  const castlesOntoRook = shown.board[pending.to]?.[0] === pending.piece[0];
  return castlesOntoRook ? shown.board : Object.fromEntries([...rest, [pending.to, pending.piece]]);
}

/** @type {(from: string, to: string) => void} */
function slide(from, to) {
  const [start, end] = [from, to].map((place) => placeOf(place).getBoundingClientRect());
  if (start.width === 0) return;
  const translate = [`${start.x - end.x}px ${start.y - end.y}px`, "0 0"];
  placeOf(to)
    .querySelector(".stand")
    ?.animate({ translate, zIndex: [5, 5] }, SLIDE);
}

function drawPieces() {
  const pieces = piecesToShow();
  const arrived = Object.keys(pieces).filter((name) => pieces[name] !== drawn[name]);
  const left = Object.keys(drawn).filter((name) => pieces[name] !== drawn[name]);
  for (const [name, element] of squares) {
    const piece = pieces[name];
    element.ariaLabel = piece ? `${name}, ${pieceName(piece)}` : name;
    redraw(element.children[3], piece ?? null, () => [!!piece && pieceImage(piece)]);
  }
  const isOneMove = arrived.length > 0 && arrived.length <= 2 && left.length <= 2;
  // What the player has just put down is there at once.
  if (isOneMove && !state.pending && !stillness.matches) {
    for (const to of arrived) {
      const from = left.find((name) => drawn[name] === pieces[to]);
      if (from ?? left.length === 0) slide(from ?? pieces[to], to);
    }
  }
  if (isOneMove) knock(left.includes(arrived[0]));
  drawn = pieces;
}

function drawMarks() {
  const { shown, pending, premove, notice } = state;
  const origin = chosen();
  const last = pending ?? shown.last;
  const targets = shown.legal.filter((move) => move.from === origin).map((move) => move.to);
  const mover = shown.placing ? null : movableSide()?.[0];
  for (const [name, element] of squares) {
    const [x, y] = cellOf(name);
    const marks = {
      last: name === last?.from || name === last?.to,
      premove: name === premove?.from || name === premove?.to,
      selected: name === origin,
      target: targets.includes(name),
      taken: name in drawn,
      movable: drawn[name]?.[0] === mover,
      check: !pending && name === shown.check,
      refused: name === notice?.square,
      "left-edge": x === 0,
      "bottom-edge": y === 7,
    };
    for (const [mark, isSet] of Object.entries(marks)) element.classList.toggle(mark, isSet);
    element.style.order = String(8 * y + x);
  }
  const isDropping = origin !== null && isInHand(origin);
  find("#board").classList.toggle("dropping", isDropping);
  styled(find("#board"), { "--held": isDropping ? imageOf(origin) : "none" });
}

function drawHeat() {
  const role = ROLES[chosen()?.[1] ?? ""];
  const cells = state.analysis?.heat.find(({ piece }) => piece === role)?.squares ?? [];
  const ranked = cells.filter((cell) => cell.state === "ranked");
  const bestRank = Math.min(...ranked.map((cell) => cell.rank));
  for (const [name, element] of squares) {
    const cell = cells.find(({ square }) => square === name);
    const hot = cell?.state === "ranked" ? cell : null;
    element.classList.toggle("hot", !!hot);
    element.classList.toggle("best", hot?.rank === bestRank);
    element.classList.toggle("barred", !!cell && !hot && !(name in drawn));
    element.dataset.shade = String(hot?.shade ?? "");
    element.title = cell?.state === "refused" && !(name in drawn) ? cell.reason : "";
    element.children[0].textContent = hot && String(hot.cost.cp ?? "#");
  }
}

/** @param {Gesture} move */
function arrow({ from, to }) {
  const [[x1, y1], [x2, y2]] = [cellOf(from), cellOf(to)];
  const tip = Math.hypot(x2 - x1, y2 - y1);
  const neck = tip - 0.42;
  const degrees = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  return svg("path", {
    d: `M.2 -.09H${neck}V-.27L${tip} 0L${neck} .27V.09H.2Z`,
    transform: `translate(${x1 + 0.5} ${y1 + 0.5}) rotate(${degrees})`,
  });
}

export function drawBoard() {
  const board = find("#board");
  if (!board.firstChild) board.append(...squares.values());
  drawPieces();
  drawMarks();
  drawHeat();
  const best = state.shown.placing ? null : state.analysis?.lines[0]?.first;
  redraw(find("#arrows"), [best, state.game.bottom], () => [!!best && arrow(best)]);
}
