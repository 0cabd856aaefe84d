// The game review: a graph of the score over the drops, and the drops that cost the most.

/** @import { Game, JudgedDrop, Review } from "./model.js" */

import { explore, goTo } from "./actions.js";
import { capitalised, find, html, onClick, redraw, svg } from "./dom.js";
import { SIDES, numbered, scoreText } from "./game.js";
import { state, update } from "./state.js";

export const GLYPHS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

const [WIDTH, HEIGHT] = [320, 110];

/** @type {(game: Game, drops: JudgedDrop[]) => SVGElement} */
function graph(game, drops) {
  const stride = WIDTH / drops.length;
  const points = drops.map(({ score }, index) => [
    (index + 0.5) * stride,
    4 + (1 - score.share) * (HEIGHT - 8),
  ]);
  const outline = [[0, points[0][1]], ...points, [WIDTH, points[points.length - 1][1]]];
  const columns = drops.map(({ ply, score, judgement }, index) =>
    svg(
      "g",
      { "data-ply": ply, class: judgement ?? "", click: () => goTo(ply) },
      svg("title", {}, `${numbered(game.moves[ply - 1])}: ${scoreText(score)}`),
      svg("rect", { x: index * stride, width: stride, height: HEIGHT }),
      judgement && svg("circle", { cx: points[index][0], cy: points[index][1], r: 4 }),
    ),
  );
  return svg(
    "svg",
    { id: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-label": "White's winning chances" },
    svg("polygon", { points: [[0, HEIGHT], ...outline, [WIDTH, HEIGHT]].join(" ") }),
    svg("line", { x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2 }),
    ...columns,
  );
}

/** @type {(game: Game, drop: JudgedDrop) => HTMLElement | null} */
function turningPoint(game, { ply, judgement, best }) {
  if (!judgement) return null;
  const played = numbered(game.moves[ply - 1]) + GLYPHS[judgement];
  const tryBest = () => (goTo(ply - 1), explore(ply - 1, [best]));
  return html(
    "li",
    {},
    html("button", { class: judgement, click: () => goTo(ply) }, played),
    html("span", {}, capitalised(judgement)),
    html("button", { title: "Try the better drop", click: tryBest }, `Better: ${best.san}`),
  );
}

/** @type {(game: Game, review: Review) => Element[]} */
function report(game, { drops, accuracy }) {
  const figures = SIDES.map((side) => {
    const percent = accuracy[side] === null ? "–" : `${Math.round(accuracy[side])}%`;
    return html("span", {}, html("b", {}, percent), ` ${capitalised(side)}'s accuracy`);
  });
  return [
    graph(game, drops),
    html("p", { class: "accuracy" }, ...figures),
    html("ul", { class: "turning-points" }, ...drops.map((drop) => turningPoint(game, drop))),
  ];
}

export function drawReview() {
  const { game, reviewing } = state;
  const { review } = game;
  find("#review").hidden = !game.moves[0]?.san.includes("@");
  find("#start-review").hidden = !!review;
  find("#start-review").textContent = reviewing === null ? "Review the drops" : "Stop the review";
  find("#review progress").hidden = reviewing === null;
  find("#review progress", HTMLProgressElement).value = reviewing ?? 0;
  redraw(find("#report"), review, () => (review ? report(game, review) : []));
  for (const column of document.querySelectorAll("#graph g")) {
    const isCurrent = !game.branch && column.getAttribute("data-ply") === String(game.cursor);
    column.classList.toggle("current", isCurrent);
  }
}

export function listenToReview() {
  onClick("#start-review", () => update({ reviewing: state.reviewing === null ? 0 : null }));
}
