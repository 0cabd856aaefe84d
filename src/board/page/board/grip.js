// Turns clicks, taps and drags on squares and hands into gestures.

/** @import { Gesture, Origin, Piece } from "../model.js" */

import { html, styled } from "../dom.js";
import { isInHand, pieceImage } from "./pieces.js";

/**
 * @typedef {object} Player what a grip asks and tells
 * @property {(place: string) => Piece | null} press returns the piece that is now held, if any
 * @property {(place: string, wasDragged: boolean) => void} putBack
 * @property {(gesture: Gesture) => void} drop
 * @property {(from: Origin) => void} discard it was let go off the board
 * @property {() => void} cancel
 * @property {(gesture: Gesture, withShift: boolean) => void} [sketch] made with the right button
 */

/** A press that strays no further than this is a click. */
const CLICK_SLACK_PX = 5;

/** @param {PointerEvent} event */
const elementAt = (event) =>
  document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-square], [data-piece]");

/** @param {Element | null | undefined} element */
const placeOf = (element) =>
  element?.getAttribute("data-square") ?? element?.getAttribute("data-piece") ?? null;

export class Grip {
  /** @type {{from: Origin, piece: Piece, source: Element, x: number, y: number} | null} */
  #held = null;
  /** @type {HTMLElement | null} */
  #ghost = null;
  /** Where the right button went down. @type {string | null} */
  #sketchFrom = null;
  #table;
  #player;

  /**
   * @param {HTMLElement} table holds the board and the hands
   * @param {Player} player
   */
  constructor(table, player) {
    this.#table = table;
    this.#player = player;
    table.addEventListener("pointerdown", (event) => this.#press(event));
    addEventListener("pointermove", (event) => this.#drag(event));
    addEventListener("pointerup", (event) => this.#release(event));
    addEventListener("pointercancel", () => this.letGo());
    table.querySelector(".squares")?.addEventListener("contextmenu", (event) => {
      event.preventDefault();
    });
  }

  letGo() {
    this.#ghost?.remove();
    this.#held?.source.removeAttribute("data-lifted");
    this.#hover(null);
    this.#held = this.#ghost = null;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const source = elementAt(event);
    const from = placeOf(source);
    if (!source || !from || !event.isPrimary) return;
    const wasHolding = this.#held !== null;
    this.letGo();
    this.#sketchFrom = event.button === 2 && !wasHolding ? from : null;
    if (event.button !== 0) return this.#player.cancel();
    const piece = this.#player.press(from);
    if (piece) this.#held = { from, piece, source, x: event.clientX, y: event.clientY };
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    if (!this.#held || !event.isPrimary) return;
    const { clientX: x, clientY: y } = event;
    if (!this.#ghost) {
      if (Math.hypot(x - this.#held.x, y - this.#held.y) <= CLICK_SLACK_PX) return;
      const width = `${this.#table.querySelector(".square")?.clientWidth}px`;
      const image = html("div", { class: "ghost" }, pieceImage(this.#held.piece));
      this.#ghost = this.#table.appendChild(styled(image, { width }));
      this.#held.source.setAttribute("data-lifted", "");
    }
    styled(this.#ghost, { translate: `calc(${x}px - 50%) calc(${y}px - 50%)` });
    this.#hover(elementAt(event));
  }

  /** @param {Element | null | undefined} element */
  #hover(element) {
    this.#table.querySelector("[data-hovered]")?.removeAttribute("data-hovered");
    element?.setAttribute("data-hovered", "");
  }

  /** @param {PointerEvent} event */
  #sketch(event) {
    const [from, to] = [this.#sketchFrom, placeOf(elementAt(event))];
    this.#sketchFrom = null;
    if (from && to && ![from, to].some(isInHand))
      this.#player.sketch?.({ from, to }, event.shiftKey);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (event.button === 2) this.#sketch(event);
    if (!this.#held || !event.isPrimary) return;
    const [{ from }, wasDragged] = [this.#held, this.#ghost !== null];
    const to = placeOf(elementAt(event));
    this.letGo();
    if (!wasDragged || to === from) this.#player.putBack(from, wasDragged);
    else if (to && !isInHand(to)) this.#player.drop({ from, to });
    else this.#player.discard(from);
  }
}
