// Arrows over a board that is eight units wide.

import { svg } from "../dom.js";
import { isInHand, pictureOf } from "./pieces.js";

/** @typedef {{from: string, to: string, kind?: "best" | "bad" | "threat" | "hint"}} Arrow */

/**
 * A drop has no square to start from, so it is a ring around its piece. A bare ring starts where
 * it ends.
 * @param {Arrow} arrow
 * @param {(square: string) => number[]} cellOf
 */
export function arrowShape({ from, to, kind = "best" }, cellOf) {
  const [x, y] = cellOf(to);
  const attributes = { class: `arrow ${kind}`, "data-arrow": `${from}-${to}` };
  if (isInHand(from) || from === to) {
    const place = { href: pictureOf(from), x: x + 0.17, y: y + 0.17 };
    return svg(
      "g",
      attributes,
      svg("circle", { cx: x + 0.5, cy: y + 0.5, r: 0.45 }),
      from !== to && svg("image", { ...place, width: 0.66, height: 0.66 }),
    );
  }
  const [startX, startY] = cellOf(from);
  const tip = Math.hypot(x - startX, y - startY);
  const neck = tip - 0.42;
  const degrees = (Math.atan2(y - startY, x - startX) * 180) / Math.PI;
  return svg("path", {
    ...attributes,
    d: `M.2 -.09H${neck}V-.27L${tip} 0L${neck} .27V.09H.2Z`,
    transform: `translate(${startX + 0.5} ${startY + 0.5}) rotate(${degrees})`,
  });
}
