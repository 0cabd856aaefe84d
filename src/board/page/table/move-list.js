// The list of moves. In analysis it has the comments and variations too.

/** @import { Game, Node, Tree, Assessment } from "../model.js" */

import { find, html, setText } from "../dom.js";
import { isDrop, reasonOf, verdictsOf } from "../game/game.js";
import { JUDGEMENT_SIGNS, glyphSign, numbered, proseOf, resultText } from "../game/notes.js";
import { goTo } from "../game/steps.js";
import { childrenOf, mainLine, nodeOf } from "../game/tree.js";
import { ending, onChange, state } from "../state.js";

/**
 * An element as plain data: its kind, its text or its parts, and for a move its node and ply.
 * @typedef {{kind: string, text?: string, parts?: Part[], node?: number, ply?: number}} Part
 */

const list = find("#moves");
/** Each block by its data, so that a change to a long list rebuilds little. @type {Map<string, HTMLElement>} */
let blocks = new Map();
/** @type {unknown[]} */
let drawnFrom = [];

/** @param {Node} node */
const signs = (node) => node.glyphs?.map(glyphSign).join("") ?? "";

/** @type {(comment?: string) => Part[]} */
const remark = (comment) => (proseOf(comment) ? [{ kind: "comment", text: proseOf(comment) }] : []);

/** The variations that stand in a move's place. @type {(tree: Tree, node: Node) => Part[]} */
function alternatives(tree, node) {
  const [first, ...others] = childrenOf(tree, node.parent ?? tree.root);
  const isForked = first === node && node.parent !== tree.end;
  return isForked ? others.map((start) => variation(tree, start)) : [];
}

/** @type {(tree: Tree, start: Node) => Part} */
function variation(tree, start) {
  const parts = remark(start.preface);
  /** The number that the next move goes without. */
  let running = 0;
  for (let node = start; node; node = childrenOf(tree, node.id)[0]) {
    const text = node.number === running ? node.san : numbered(node);
    const after = [...remark(node.comment), ...alternatives(tree, node)];
    parts.push({ kind: "move", text: text + signs(node), node: node.id }, ...after);
    running = after.length > 0 ? 0 : node.number;
  }
  return { kind: "variation", parts };
}

/** @type {(node: Node, ply: number, verdict?: Assessment) => Part} */
function mainMove(node, ply, verdict) {
  const judgement = verdict?.judgement;
  const text = node.san + (signs(node) || (judgement ? JUDGEMENT_SIGNS[judgement] : ""));
  return { kind: `move ${node.side} ${judgement ?? ""}`, text, node: node.id, ply };
}

/** @type {(game: Game) => Part[]} */
function outline(game) {
  const { tree, analysing } = game;
  const [line, verdicts] = [mainLine(tree), verdictsOf(game)];
  /** @type {(parts: Part[]) => Part[]} */
  const notes = (parts) => (analysing && parts.length > 0 ? [{ kind: "notes", parts }] : []);
  const all = notes(remark(nodeOf(tree, tree.root).comment));
  for (const [index, node] of line.entries()) {
    if (index > 0 && isDrop(line[index - 1]) && !isDrop(node)) {
      all.push({ kind: "phase", text: "Play begins" });
    }
    if (node.number !== line[index - 1]?.number || all.at(-1)?.kind !== "row") {
      all.push({ kind: "row", parts: [{ kind: "number", text: String(node.number) }] });
    }
    all.at(-1)?.parts?.push(mainMove(node, index + 1, verdicts.get(node.id)));
    all.push(...notes([...remark(node.comment), ...alternatives(tree, node)]));
  }
  return [...all, ...notes(childrenOf(tree, tree.end).map((trial) => variation(tree, trial)))];
}

/** @type {(part: Part) => HTMLElement} */
function element({ kind, text, parts, node, ply }) {
  if (parts) return html("div", { class: kind }, ...parts.map(element));
  // The list is one tab stop, and the arrow keys move within it.
  const attributes = node ? { tabindex: -1, "data-node": node, "data-ply": ply } : {};
  return html(node ? "button" : "span", { class: kind, ...attributes }, text ?? null);
}

/** @param {Part[]} parts */
function rebuild(parts) {
  const old = blocks;
  blocks = new Map();
  for (const part of parts) {
    let key = JSON.stringify(part);
    while (blocks.has(key)) key += "+";
    blocks.set(key, old.get(key) ?? element(part));
  }
  for (const [key, block] of old) if (!blocks.has(key)) block.remove();
  let next = list.firstChild;
  for (const block of blocks.values()) {
    if (block === next) next = block.nextSibling;
    else list.insertBefore(block, next);
  }
}

/** @param {number} cursor */
function point(cursor) {
  const current = list.querySelector(`[data-node="${cursor}"]`);
  const marked = list.querySelector("[aria-current]");
  if (current === marked) return;
  marked?.removeAttribute("aria-current");
  current?.setAttribute("aria-current", "true");
  if (!current) return list.scrollTo(0, 0);
  // Not scrollIntoView, which would also scroll the board off a phone's screen.
  const [move, frame] = [current, list].map((box) => box.getBoundingClientRect());
  const isInView = move.top >= frame.top && move.bottom + move.height <= frame.bottom;
  if (!isInView) list.scrollBy(0, move.top - frame.top - frame.height / 3);
}

function draw() {
  const { game } = state;
  const inputs = [game.tree, game.review, game.analysing];
  if (inputs.some((input, index) => input !== drawnFrom[index])) rebuild(outline(game));
  drawnFrom = inputs;
  const end = ending();
  setText(find("#result"), end ? `${resultText(end.result)} ${reasonOf(game, end.reason)}` : "");
  point(game.cursor);
}

export function startMoveList() {
  list.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLElement) || !target.dataset.node) return;
    list.focus({ preventScroll: true });
    goTo(Number(target.dataset.node));
  });
  onChange(draw);
}
