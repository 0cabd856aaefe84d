// Why a side has no legal drop: the rule that bars each empty square, numbered on the board.

/** @import { View } from "../board/board.js" */

import { ROLES } from "../board/pieces.js";
import { capitalised, find, html, redraw, setText } from "../dom.js";
import { chosen, onChange, state } from "../state.js";

function barsOfChosen() {
  const bars = state.shown.bars.filter(({ piece }) => piece === chosen());
  return { bars, reasons: [...new Set(bars.map(({ reason }) => reason))] };
}

/** @returns {Pick<View, "labels" | "marks">} */
export function barLabels() {
  const { bars, reasons } = barsOfChosen();
  const labels = bars.map(({ square, reason }) => [
    square,
    { text: String(reasons.indexOf(reason) + 1), title: reason },
  ]);
  return { labels: Object.fromEntries(labels), marks: { barred: bars.map((bar) => bar.square) } };
}

/** @param {string} square */
export const barOn = (square) => barsOfChosen().bars.find((bar) => bar.square === square)?.reason;

function draw() {
  const { bars, reasons } = barsOfChosen();
  find("#bars").hidden = bars.length === 0;
  if (bars.length === 0) return;
  setText(find("#bars h2"), `Why the ${ROLES[bars[0].piece[1]]} cannot be dropped`);
  redraw(find("#bars ol"), reasons, () => reasons.map((text) => html("li", {}, capitalised(text))));
}

export const startBars = () => onChange(draw);
