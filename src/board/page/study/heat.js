// The heat map of the piece in hand: what each drop loses against the best.

/** @import { View } from "../board/board.js" */

import { ROLES } from "../board/pieces.js";
import { chosen, state } from "../state.js";

/** @returns {Pick<View, "labels" | "marks">} */
export function heatMap() {
  const { analysis, shown } = state;
  const role = ROLES[chosen()?.[1] ?? ""];
  const cells = analysis?.heat.find(({ piece }) => piece === role)?.squares ?? [];
  const ranked = cells.filter((cell) => cell.state === "ranked");
  const refused = cells.filter((cell) => cell.state === "refused");
  const barred = refused.filter(({ square }) => !(square in shown.board));
  const bestRank = Math.min(...ranked.map((cell) => cell.rank));
  const squares = (/** @type {{square: string}[]} */ some) => some.map(({ square }) => square);
  const costs = ranked.map((cell) => {
    const text = cell.tied && cell.rank > 1 ? "=" : String(cell.cost.cp ?? "#");
    return [cell.square, { text, shade: cell.shade }];
  });
  const reasons = barred.map(({ square, reason }) => [square, { text: "", title: reason }]);
  return {
    labels: Object.fromEntries([...costs, ...reasons]),
    marks: {
      hot: squares(ranked),
      tied: squares(ranked.filter((cell) => cell.tied)),
      best: squares(ranked.filter((cell) => cell.rank === bestRank)),
      barred: squares(barred),
    },
  };
}
