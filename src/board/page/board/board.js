// A board that owns what it shows, and knows no game.

/** @import { Gesture, Piece, Side } from "../model.js" */
/** @import { Arrow } from "./arrows.js" */

import { html, redraw, styled, svg } from "../dom.js";
import { arrowShape } from "./arrows.js";
import { imageOf, pieceImage, pieceName } from "./pieces.js";

/**
 * @typedef {object} View
 * @property {Record<string, Piece>} pieces
 * @property {Side} bottom
 * @property {Gesture | null} last
 * @property {string | null} check
 * @property {Arrow[]} arrows
 * @property {Record<string, string[]>} marks the squares that have each class of `board.css`
 * @property {Record<string, {text: string, shade?: number, title?: string}>} labels by square
 * @property {Record<string, Piece>} planned pieces that are to come, drawn faintly
 * @property {Piece | null} held a piece from the hand, shown under the pointer
 * @property {boolean} slides whether a piece that has moved is seen to travel
 */

/**
 * @typedef {object} Hooks
 * @property {(piece: Piece) => Element | undefined} [slotOf] where a dropped piece flies in from
 * @property {(isCapture: boolean) => void} [onLanding]
 */

const FILES = "abcdefgh";
const SLIDE = { duration: 190, easing: "cubic-bezier(.2, .7, .3, 1)" };
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** From a8 to h1. */
const SQUARES = [..."87654321"].flatMap((rank) => [...FILES].map((file) => file + rank));

/** @param {string} name */
const squareElement = (name) =>
  html(
    "div",
    { role: "img", "data-square": name },
    html("span", { class: "label" }),
    html("span", { class: "rank" }, name[1]),
    html("span", { class: "file" }, name[0]),
    html("span", { class: "stand" }),
  );

export class Board {
  /** @type {View} */
  #view = {
    pieces: {},
    bottom: "white",
    last: null,
    check: null,
    arrows: [],
    marks: {},
    labels: {},
    planned: {},
    held: null,
    slides: true,
  };
  #arrows = svg("svg", { class: "arrows", viewBox: "0 0 8 8", "aria-hidden": "true" });
  #grid = html("div", { class: "squares" });
  #hooks;
  squares = Object.fromEntries(SQUARES.map((name) => [name, squareElement(name)]));

  /**
   * @param {HTMLElement} element
   * @param {Hooks} [hooks]
   */
  constructor(element, hooks = {}) {
    this.#hooks = hooks;
    this.#grid.append(...Object.values(this.squares));
    element.classList.add("board");
    element.append(this.#grid, this.#arrows);
    this.set({});
  }

  /** @param {Partial<View>} changes */
  set(changes) {
    const before = this.#view.pieces;
    const { arrows, bottom, held } = Object.assign(this.#view, changes);
    for (const name of SQUARES) this.#drawSquare(name);
    redraw(this.#arrows, [arrows, bottom], () =>
      arrows.map((arrow) => arrowShape(arrow, (square) => this.cellOf(square))),
    );
    this.#grid.classList.toggle("dropping", held !== null);
    styled(this.#grid, { "--held": held ? imageOf(held) : "none" });
    this.#travel(before);
  }

  /** A square's column and row on the screen. @param {string} name */
  cellOf(name) {
    const [x, y] = [FILES.indexOf(name[0]), 8 - Number(name[1])];
    return this.#view.bottom === "white" ? [x, y] : [7 - x, 7 - y];
  }

  /** @param {string} name */
  #drawSquare(name) {
    const { pieces, planned, last, check, marks, labels } = this.#view;
    const [element, piece, label] = [this.squares[name], pieces[name], labels[name]];
    const [x, y] = this.cellOf(name);
    const classes = [
      (x + y) % 2 ? "square dark" : "square light",
      x === 0 && "left-edge",
      y === 7 && "bottom-edge",
      piece && "taken",
      (name === last?.from || name === last?.to) && "last",
      name === check && "check",
      ...Object.keys(marks).filter((mark) => marks[mark].includes(name)),
    ];
    const attributes = {
      class: classes.filter(Boolean).join(" "),
      "aria-label": piece ? `${name}, ${pieceName(piece)}` : name,
      "data-shade": String(label?.shade ?? ""),
      title: label?.title ?? "",
    };
    for (const [key, value] of Object.entries(attributes)) {
      if (element.getAttribute(key) !== value) element.setAttribute(key, value);
    }
    element.style.order = String(8 * y + x);
    redraw(element.children[0], label?.text ?? "", () => [label?.text ?? null]);
    const shown = piece ?? planned[name] ?? null;
    redraw(element.children[3], shown, () => [shown && pieceImage(shown)]);
  }

  /** Shows how the pieces came here, if one move brought them. @param {View["pieces"]} before */
  #travel(before) {
    const { pieces, slides } = this.#view;
    const arrived = Object.keys(pieces).filter((name) => pieces[name] !== before[name]);
    const left = Object.keys(before).filter((name) => pieces[name] !== before[name]);
    if (arrived.length === 0 || arrived.length > 2 || left.length > 2) return;
    this.#hooks.onLanding?.(left.includes(arrived[0]));
    if (!slides || stillness.matches) return;
    for (const to of arrived) {
      const from = left.find((name) => before[name] === pieces[to]);
      const origin = from ? this.squares[from] : !left.length && this.#hooks.slotOf?.(pieces[to]);
      if (origin) slide(origin, this.squares[to]);
    }
  }
}

/** @type {(from: Element, square: Element) => void} */
function slide(from, square) {
  const [start, end] = [from, square].map((place) => place.getBoundingClientRect());
  if (start.width === 0) return;
  const translate = [`${start.x - end.x}px ${start.y - end.y}px`, "0 0"];
  const stand = /** @type {HTMLElement} */ (square.lastElementChild);
  // With only its place animated, the piece moves without the page being painted again.
  stand.style.zIndex = "5";
  stand.animate({ translate }, SLIDE).onfinish = () => stand.style.removeProperty("z-index");
}
