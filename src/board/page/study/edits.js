// Reshaping the tree: promoting and deleting variations, and undoing it.

/** @import { Game, Tree } from "../model.js" */

import { find, onClick } from "../dom.js";
import { enqueue, revise, travel } from "../game/changes.js";
import { numbered } from "../game/notes.js";
import * as trees from "../game/tree.js";
import { versions } from "../game/versions.js";
import { onChange, shownNode, state, update } from "../state.js";
import { confirm } from "../ui/dialogs.js";
import { awaitNewGesture } from "../ui/gesture.js";

/**
 * Asks first if the change would alter the moves that were played.
 * @param {(game: Game) => {tree: Tree, cursor?: number}} change
 */
async function reshape(change) {
  awaitNewGesture();
  const { game } = state;
  const changed = change(game);
  const question = game.ending
    ? "This changes the moves that were played, and removes the result. Go on?"
    : "This changes the moves that were played. Go on?";
  const altersGame = !game.study && changed.tree.end !== game.tree.end;
  if (altersGame && !(await confirm(question, "Change the game"))) return false;
  await enqueue(() =>
    state.game.tree === game.tree ? revise({ ...state.game, ...changed }) : undefined,
  );
  return state.game.tree !== game.tree;
}

export async function deleteMove() {
  const node = shownNode();
  const cursor = node.parent;
  if (cursor && (await reshape(({ tree }) => ({ tree: trees.without(tree, node.id), cursor })))) {
    update({
      notice: { text: `Deleted from ${numbered(node)}. Undo brings it back.`, isCalm: true },
    });
  }
}

function draw() {
  const { tree, cursor } = state.game;
  const isMain = trees.isOnMainLine(tree, cursor);
  const disabled = {
    promote: isMain,
    "make-main": isMain,
    "delete-move": cursor === tree.root,
    undo: versions.undo.length === 0,
    redo: versions.redo.length === 0,
  };
  for (const [id, isOff] of Object.entries(disabled)) {
    find(`#${id}`, HTMLButtonElement).disabled = isOff;
  }
}

export function startEdits() {
  onClick("#promote", () =>
    reshape(({ tree, cursor }) => ({ tree: trees.promoted(tree, cursor) })),
  );
  onClick("#make-main", () =>
    reshape(({ tree, cursor }) => ({ tree: trees.withEnd(tree, trees.leafOf(tree, cursor)) })),
  );
  onClick("#delete-move", deleteMove);
  onClick("#undo", () => travel("undo"));
  onClick("#redo", () => travel("redo"));
  onChange(draw);
}
