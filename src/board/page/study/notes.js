// The Notes tab: the shown move's comment and marks, and the game's names.

/** @import { Node, Notes } from "../model.js" */

import { find, html, onClick, setText } from "../dom.js";
import { amend } from "../game/changes.js";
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

/** The node whose comment is in the box, that comment, and its commands, which the box leaves out. */
let editing = { id: 0, comment: "", commands: /** @type {string[]} */ ([]), hasTyped: false };

/** @type {(id: number, change: (node: Node) => Notes, joinsLast?: boolean) => void} */
export const annotate = (id, change, joinsLast) =>
  amend((game) => {
    if (!game.tree.nodes.has(id)) return game;
    return { ...game, tree: withNotes(game.tree, id, change(nodeOf(game.tree, id))) };
  }, joinsLast);

function onTyping() {
  const comment = notes.commentOf(box.value, ...editing.commands);
  editing.comment = comment ?? "";
  annotate(editing.id, () => ({ comment }), editing.hasTyped);
  editing.hasTyped = true;
}

/** @param {string} typed */
const tagValue = (typed) => notes.oneLine(typed) || "?";

/** @type {(name: string, typed: string) => void} */
const setTag = (name, typed) =>
  amend((game) => {
    const others = game.tags.filter(([known]) => known !== name);
    return { ...game, tags: [...others, [name, tagValue(typed)]] };
  });

export function writeComment() {
  update({ tab: "notes" });
  box.focus();
}

function draw() {
  if (!isOpen("notes")) return;
  const node = shownNode();
  const isRoot = node.parent === null;
  const { id, comment = "" } = node;
  // A field keeps the focus while another tab changes its text.
  if (editing.id !== id || editing.comment !== comment || document.activeElement !== box) {
    editing = { id, comment, commands: notes.commandsOf(comment), hasTyped: false };
    box.value = notes.proseOf(comment);
  }
  setText(find("#notes h2"), isRoot ? "Before the first move" : `On ${notes.numbered(node)}`);
  find("#glyphs").hidden = isRoot;
  for (const { code, button } of glyphButtons) {
    button.ariaPressed = String(node.glyphs?.includes(code) ?? false);
  }
  for (const name of TAGS) {
    const field = find(`[data-tag=${name}]`, HTMLInputElement);
    const isOwn = state.game.tags.some(
      (tag) => tag[0] === name && tag[1] === tagValue(field.value),
    );
    if (field !== document.activeElement || !isOwn) field.value = tagOf(state.game, name);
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
