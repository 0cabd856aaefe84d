// The Notes tab: the shown move's comment and marks, and the game's names.

/** @import { Node, Notes } from "../model.js" */

import { find, html, onClick, setText } from "../dom.js";
import { adjust, enqueue, revise } from "../game/changes.js";
import { tagOf } from "../game/game.js";
import * as notes from "../game/notes.js";
import { nodeOf, withNotes } from "../game/tree.js";
import { onChange, shownNode, state, update } from "../state.js";
import { isOpen } from "./tabs.js";

const TAGS = ["Event", "White", "Black"];

const box = find("#comment", HTMLTextAreaElement);
const glyphButtons = notes.GLYPH_GROUPS.flat().map(({ code, sign, name }) => {
  const click = () =>
    annotate(state.game.cursor, (node) => ({ glyphs: notes.toggled(node.glyphs, code) }));
  return { code, button: html("button", { title: name, "aria-label": name, click }, sign) };
});

/** The node whose comment is in the box, and its commands, which the box leaves out. */
let editing = { id: 0, commands: /** @type {string[]} */ ([]), hasTyped: false };

/** @type {(id: number, change: (node: Node) => Notes, joinsLast?: boolean) => Promise<boolean>} */
export const annotate = (id, change, joinsLast) =>
  enqueue(() => {
    const { game } = state;
    if (!game.tree.nodes.has(id)) return undefined;
    const tree = withNotes(game.tree, id, change(nodeOf(game.tree, id)));
    return revise({ ...game, tree }, joinsLast);
  });

function onTyping() {
  const comment = notes.commentOf(box.value, ...editing.commands);
  annotate(editing.id, () => ({ comment }), editing.hasTyped);
  editing.hasTyped = true;
}

/** @type {(name: string, value: string) => Promise<boolean>} */
const setTag = (name, value) =>
  adjust(({ tags }) => {
    const others = tags.filter(([known]) => known !== name);
    return { tags: [...others, [name, notes.oneLine(value) || "?"]] };
  });

export function writeComment() {
  update({ tab: "notes" });
  box.focus();
}

function draw() {
  if (!isOpen("notes")) return;
  const node = shownNode();
  const isRoot = node.parent === null;
  if (editing.id !== node.id || document.activeElement !== box) {
    editing = { id: node.id, commands: notes.commandsOf(node.comment), hasTyped: false };
    box.value = notes.proseOf(node.comment);
  }
  setText(find("#notes h2"), isRoot ? "Before the first move" : `On ${notes.numbered(node)}`);
  find("#glyphs").hidden = isRoot;
  for (const { code, button } of glyphButtons) {
    button.ariaPressed = String(node.glyphs?.includes(code) ?? false);
  }
  for (const name of TAGS) {
    const field = find(`[data-tag=${name}]`, HTMLInputElement);
    if (field !== document.activeElement) field.value = tagOf(state.game, name);
  }
}

export function startNotes() {
  find("#glyphs").append(...glyphButtons.map(({ button }) => button));
  box.addEventListener("input", onTyping);
  for (const name of TAGS) {
    const field = find(`[data-tag=${name}]`, HTMLInputElement);
    field.addEventListener("input", () => setTag(name, field.value));
  }
  onClick("#write-comment", writeComment);
  onChange(draw);
}
