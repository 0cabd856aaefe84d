// A row of a list that can be deleted. It stays in its place, and offers to come back.

import { html } from "../dom.js";
import { awaitNewGesture } from "./gesture.js";

/**
 * @param {HTMLElement[]} parts
 * @param {boolean} isDeleted
 * @param {(isDeleted: boolean) => boolean} set deletes or restores, and says whether it could
 */
export function undoableRow(parts, isDeleted, set) {
  const button = html("button", { type: "button", class: "delete", click });
  const row = html("li", {}, ...parts, button);
  function draw() {
    row.classList.toggle("deleted", isDeleted);
    for (const part of parts) part.inert = isDeleted;
    button.textContent = isDeleted ? "Undo" : "Delete";
  }
  function click() {
    awaitNewGesture();
    if (!set(!isDeleted)) return void (button.textContent = "No room: try again");
    isDeleted = !isDeleted;
    draw();
  }
  draw();
  return row;
}
