// What pieces and sides are called, and how a piece is drawn.

/** @import { Piece, Side } from "../model.js" */

import { html, styled } from "../dom.js";

/** @type {Side[]} */
export const SIDES = ["white", "black"];

/** @type {Record<string, string>} */
export const ROLES = { K: "king", Q: "queen", R: "rook", B: "bishop", N: "knight", P: "pawn" };

/** @type {(side: Side) => Side} */
export const other = (side) => (side === "white" ? "black" : "white");

/** @type {(piece: Piece) => Side} */
export const sideOf = (piece) => (piece[0] === "w" ? "white" : "black");

/** @param {Side} side */
export const piecesOf = (side) => Object.keys(ROLES).map((role) => side[0] + role);

/** @param {Piece} piece */
export const pieceName = (piece) => `${sideOf(piece)} ${ROLES[piece[1]]}`;

/** Whether a place is a piece in hand, and not a square. @param {string} place */
export const isInHand = (place) => place[1] in ROLES;

/** @param {Piece} piece */
export const pictureOf = (piece) => new URL(`../pieces/${piece}.svg`, import.meta.url).href;

/** @param {Piece} piece */
export const imageOf = (piece) => `url("${pictureOf(piece)}")`;

/** @param {Piece} piece */
export const pieceImage = (piece) =>
  styled(html("span", { class: `piece ${piece}` }), { "--image": imageOf(piece) });
