// A row of a list that can be deleted. It stays in its place, and offers to come back.

import { html } from "../dom.js";
import { awaitNewGesture } from "./gesture.js";

/**
 * @param {HTMLElement[]} parts
 * @param {() => () => boolean} remove returns what undoes it, which says whether it could
 */
export function undoableRow(parts, remove) {
  /** @type {(() => boolean) | null} */
  let restore = null;
  const button = html("button", { type: "button", class: "delete", click }, "Delete");
  const row = html("li", {}, ...parts, button);
  function click() {
    awaitNewGesture();
    if (restore && !restore()) return void (button.textContent = "No room: try again");
    restore = restore ? null : remove();
    row.classList.toggle("deleted", restore !== null);
    for (const part of parts) part.inert = restore !== null;
    button.textContent = restore ? "Undo" : "Delete";
  }
  return row;
}
