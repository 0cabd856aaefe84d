// One side's pieces in hand.

/** @import { Piece, Side } from "../model.js" */

import { html } from "../dom.js";
import { pieceImage, pieceName, piecesOf } from "./pieces.js";

export class Hand {
  /** They are never rebuilt, since a finger may be on one. @type {Record<Piece, HTMLElement>} */
  slots = {};

  /**
   * @param {HTMLElement} element
   * @param {Side} side
   */
  constructor(element, side) {
    for (const piece of piecesOf(side)) {
      const attributes = { class: "slot", role: "img", "data-piece": piece };
      this.slots[piece] = html("div", attributes, pieceImage(piece));
    }
    element.classList.add("hand");
    element.append(...Object.values(this.slots));
  }

  /** @param {{counts: Partial<Record<Piece, number>>, selected?: string | null}} view */
  set({ counts, selected }) {
    for (const [piece, slot] of Object.entries(this.slots)) {
      const count = String(counts[piece] ?? 0);
      slot.classList.toggle("selected", piece === selected);
      if (slot.dataset.count === count) continue;
      slot.dataset.count = count;
      slot.ariaLabel = `${pieceName(piece)}: ${count} in hand`;
    }
  }
}
