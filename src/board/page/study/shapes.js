// Arrows and rings that the user draws. They live in a move's comment, as `[%cal]` and `[%csl]`.

/** @import { Arrow } from "../board/arrows.js" */
/** @import { Gesture } from "../model.js" */

import { commentOf } from "../game/notes.js";
import { shownNode, state } from "../state.js";
import { annotate } from "./notes.js";

const COMMAND = /\[%c[as]l\s+([^\]]*)\]/g;
/** By the letter of their colour. @type {Record<string, Arrow["kind"]>} */
const KINDS = { G: "hint", R: "bad", B: "best", Y: "threat" };

/** Such as `Ge2e4` and `Rd5`. */
const shapesOf = (comment = "") =>
  [...comment.matchAll(COMMAND)].flatMap(
    ([, list]) => list.match(/[GRBY]([a-h][1-8]){1,2}/g) ?? [],
  );

/** @returns {Arrow[]} */
export const drawnArrows = () =>
  shapesOf(state.game.analysing ? shownNode().comment : "").map((shape) => ({
    from: shape.slice(1, 3),
    to: shape.slice(-2),
    kind: KINDS[shape[0]],
  }));

/** Adds a shape, or removes it if it is there. @type {(gesture: Gesture, isRed: boolean) => void} */
export function toggleShape({ from, to }, isRed) {
  const shape = (isRed ? "R" : "G") + from + (from === to ? "" : to);
  annotate(state.game.cursor, ({ comment = "" }) => {
    const known = shapesOf(comment);
    const others = known.filter((other) => other.slice(1) !== shape.slice(1));
    const shapes = known.includes(shape) ? others : [...others, shape];
    const commands = Object.entries({ csl: 3, cal: 5 }).map(([name, length]) => {
      const list = shapes.filter((one) => one.length === length).join();
      return list && `[%${name} ${list}]`;
    });
    return { comment: commentOf(comment.replace(COMMAND, ""), ...commands) };
  });
}
