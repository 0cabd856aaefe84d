// The board on which a side's zones and starting men are painted, seen from its own edge.

/** @import { RuleFile, Side } from "../model.js" */

import { ROLES, pieceImage, pieceName } from "../board/pieces.js";
import { html } from "../dom.js";
import { RANKS, ownView, putStarter, rulesOf, squaresOf } from "./men.js";
import { startingMen, zoneOf, zoneSquares } from "./men.js";

/** @typedef {{paints: "zone" | "start", letter: string}} Brush */

const SQUARES = RANKS.flatMap((rank) => squaresOf(9 - rank));
/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -8, ArrowDown: 8 };

/**
 * A mouse paints by dragging. A finger only taps, so that the form can still be scrolled.
 * @param {RuleFile} draft
 * @param {Side} side
 * @param {Brush} brush is read at each stroke
 * @param {() => void} onPaint
 */
export function painter(draft, side, brush, onPaint) {
  const { zones } = rulesOf(draft, side);
  const piece = () => side[0] + brush.letter;
  const zone = () => zoneSquares(zones[ROLES[brush.letter]]);
  /** @param {string} square */
  const isPainted = (square) =>
    brush.paints === "zone"
      ? zone().has(square)
      : startingMen(draft).get(ownView(side, square)) === piece();

  /** @type {(square: string, isOn: boolean) => void} */
  function paint(square, isOn) {
    if (isPainted(square) === isOn) return;
    if (brush.paints === "start") {
      putStarter(draft, ownView(side, square), isOn ? piece() : null);
    } else {
      const others = [...zone()].filter((other) => other !== square);
      zones[ROLES[brush.letter]] = zoneOf(new Set(isOn ? [...others, square] : others));
    }
    onPaint();
    board.dispatchEvent(new Event("change", { bubbles: true }));
  }

  /** Whether the mouse's last stroke paints or wipes. @type {boolean | null} */
  let stroke = null;
  const cells = SQUARES.map((square, index) => {
    const isDark = (index + Math.floor(index / 8)) % 2 === (side === "white" ? 1 : 0);
    const attributes = {
      type: "button",
      class: isDark ? "square dark" : "square",
      tabindex: index === 56 ? 0 : -1,
    };
    const cell = html("button", { ...attributes, "data-paint": square });
    cell.addEventListener("pointerdown", ({ pointerType, button }) => {
      stroke = pointerType === "mouse" && button === 0 ? !isPainted(square) : null;
      if (stroke !== null) paint(square, stroke);
    });
    cell.addEventListener("pointerenter", ({ buttons }) => {
      if (buttons !== 1) stroke = null;
      else if (stroke !== null) paint(square, stroke);
    });
    cell.addEventListener("click", () => stroke === null && paint(square, !isPainted(square)));
    cell.addEventListener("keydown", (event) => {
      stroke = null;
      if (!(event.key in STEPS)) return;
      event.preventDefault();
      cells[index + STEPS[event.key]]?.focus();
    });
    return cell;
  });
  const board = html("div", { id: "rule-board", role: "group", "aria-label": "Board" }, ...cells);

  function draw() {
    const men = startingMen(draft);
    for (const [index, square] of SQUARES.entries()) {
      const [cell, man] = [cells[index], men.get(ownView(side, square))];
      cell.ariaPressed = String(isPainted(square));
      cell.ariaLabel = cell.title = man ? `${square}, ${pieceName(man)}` : square;
      cell.replaceChildren(...(man ? [pieceImage(man)] : []));
    }
  }
  draw();
  return { board, draw };
}
