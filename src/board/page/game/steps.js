// Ways of looking at a game, none of which changes it.

/** @import { Game } from "../model.js" */

import { other } from "../board/pieces.js";
import { state, update } from "../state.js";
import { adjust } from "./changes.js";
import { isRemote } from "./game.js";
import { isOnMainLine, leafOf, nodeOf, pathTo } from "./tree.js";

/** @param {(game: Game) => number | null | undefined} target */
const go = (target) => adjust((game) => ({ cursor: target(game) ?? game.cursor }));

/** @type {(game: Game) => number | undefined} */
export const nextNode = ({ tree, cursor, analysing }) =>
  cursor === tree.end && !analysing ? undefined : nodeOf(tree, cursor).children[0];

export const STEPS = {
  first: () => go(({ tree }) => tree.root),
  back: () => go(({ tree, cursor }) => nodeOf(tree, cursor).parent),
  forward: () => go(nextNode),
  last: () =>
    go(({ tree, cursor }) => (isOnMainLine(tree, cursor) ? tree.end : leafOf(tree, cursor))),
};

/** @param {number} id */
export const goTo = (id) => go(({ tree }) => (tree.nodes.has(id) ? id : null));

/** To another line at the nearest fork. @param {1 | -1} direction */
export const switchLine = (direction) =>
  go(({ tree, cursor, analysing }) => {
    const rivalsOf = (/** @type {number} */ id) =>
      nodeOf(tree, nodeOf(tree, id).parent ?? 0).children;
    const start = pathTo(tree, cursor).findLast(({ id }) => rivalsOf(id).length > 1)?.id;
    return start && analysing ? rivalsOf(start)[rivalsOf(start).indexOf(start) + direction] : null;
  });

/** To where the variation on the board leaves the main line. */
export const leaveVariation = () =>
  go(({ tree, cursor }) => {
    const played = pathTo(tree, tree.end);
    const fork = pathTo(tree, cursor).findIndex((node, ply) => node !== played[ply]);
    return played[fork]?.id ?? tree.end;
  });

export const flip = () => adjust((game) => ({ bottom: other(game.bottom) }));

/** @param {boolean} analysing */
export async function setAnalysing(analysing) {
  if (isRemote(state.game)) return;
  update({ finishing: false, premove: null, offering: false, practice: null });
  await adjust((game) => (analysing ? { analysing } : { analysing, cursor: game.tree.end }));
  update({ selected: null, choosing: null, hint: null, analysis: null, why: null });
}
