// White's winning chances over a reviewed game.

/** @import { Node, Assessment } from "../model.js" */

import { svg } from "../dom.js";
import { isDrop } from "../game/game.js";
import { numbered, scoreText } from "../game/notes.js";
import { goTo } from "../game/steps.js";

const [WIDTH, HEIGHT] = [320, 100];

/** @type {(line: Node[], verdicts: Assessment[]) => SVGElement} */
export function graph(line, verdicts) {
  const stride = WIDTH / verdicts.length;
  const points = verdicts.map(({ score }, index) => [
    (index + 0.5) * stride,
    4 + (1 - score.share) * (HEIGHT - 8),
  ]);
  const outline = [[0, points[0][1]], ...points, [WIDTH, points[points.length - 1][1]]];
  const columns = verdicts.map(({ ply, score, judgement }, index) =>
    svg(
      "g",
      {
        "data-node": line[ply - 1].id,
        class: judgement ?? "",
        click: () => goTo(line[ply - 1].id),
      },
      svg("title", {}, `${numbered(line[ply - 1])}: ${scoreText(score)}`),
      svg("rect", { x: index * stride, width: stride, height: HEIGHT }),
      judgement && svg("circle", { cx: points[index][0], cy: points[index][1], r: 3.5 }),
    ),
  );
  const playBegins = stride * verdicts.findIndex(({ ply }) => !isDrop(line[ply - 1]));
  return svg(
    "svg",
    { id: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-label": "White's winning chances" },
    svg("polygon", { points: [[0, HEIGHT], ...outline, [WIDTH, HEIGHT]].join(" ") }),
    svg("line", { x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2 }),
    playBegins > 0 && svg("line", { x1: playBegins, x2: playBegins, y2: HEIGHT }),
    playBegins > 0 && svg("text", { x: playBegins + 3, y: 11 }, "Play"),
    ...columns,
  );
}
