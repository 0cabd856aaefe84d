// One tree for a game's main line and its variations. Every change makes a new one.

/** @import { Entry, Lines, Node, Notes, Ply, Tree } from "../model.js" */

let lastId = 0;

/** @type {(tree: Tree, id: number) => Node} */
export const nodeOf = (tree, id) => /** @type {Node} */ (tree.nodes.get(id));

/** @type {(tree: Tree, id: number) => Node[]} */
export const childrenOf = (tree, id) => nodeOf(tree, id).children.map((at) => nodeOf(tree, at));

/** The moves that lead to a node. @type {(tree: Tree, id: number) => Node[]} */
export function pathTo(tree, id) {
  const path = [];
  for (let node = nodeOf(tree, id); node.parent !== null; node = nodeOf(tree, node.parent)) {
    path.push(node);
  }
  return path.reverse();
}

/** @param {Tree} tree */
export const mainLine = (tree) => pathTo(tree, tree.end);

/** @type {(tree: Tree, id: number) => boolean} */
export const isOnMainLine = (tree, id) =>
  id === tree.root || mainLine(tree).some((node) => node.id === id);

/** Where the line through a node ends. @type {(tree: Tree, id: number) => number} */
export function leafOf(tree, id) {
  while (nodeOf(tree, id).children.length > 0) id = nodeOf(tree, id).children[0];
  return id;
}

/** A node and all below it, each before its children. @type {(tree: Tree, id: number) => Node[]} */
export function subtree(tree, id) {
  const [found, waiting] = [/** @type {Node[]} */ ([]), [nodeOf(tree, id)]];
  for (let node; (node = waiting.pop());) {
    found.push(node);
    waiting.push(...childrenOf(tree, node.id).reverse());
  }
  return found;
}

/** Builds a tree from its flat form. @type {(lines: Lines) => Tree} */
export function plant({ comment, moves, played }) {
  /** @type {Node} */
  const root = {
    id: ++lastId,
    parent: null,
    children: [],
    uci: "",
    san: "",
    number: 0,
    side: "white",
  };
  const grown = [{ ...root, comment }];
  for (const entry of moves) {
    const parent = grown[entry.parent];
    parent.children.push(++lastId);
    grown.push({ comment: undefined, ...entry, id: lastId, parent: parent.id, children: [] });
  }
  const tree = {
    nodes: new Map(grown.map((node) => [node.id, node])),
    root: root.id,
    end: root.id,
  };
  for (let ply = 0; ply < played; ply++) tree.end = childrenOf(tree, tree.end)[0].id;
  return tree;
}

/** The tree, with another's ids for the moves that they share. @type {(tree: Tree, other: Tree) => Tree} */
export function alignedWith(tree, other) {
  const ids = new Map([[tree.root, other.root]]);
  const idOf = (/** @type {number} */ id) => ids.get(id) ?? id;
  /** @type {Map<number, Node>} */
  const nodes = new Map();
  for (const node of subtree(tree, tree.root)) {
    const id = idOf(node.id);
    const twins = other.nodes.has(id) ? childrenOf(other, id) : [];
    for (const child of childrenOf(tree, node.id)) {
      // A loaded variation may begin with the move that it stands beside.
      const at = twins.findIndex((twin) => twin.uci === child.uci);
      ids.set(child.id, at < 0 ? ++lastId : twins.splice(at, 1)[0].id);
    }
    const parent = node.parent && idOf(node.parent);
    nodes.set(id, { ...node, id, parent, children: node.children.map(idOf) });
  }
  return { nodes, root: other.root, end: idOf(tree.end) };
}

/** A tree with no variations. @param {(Ply & Notes)[]} plies */
export const plantLine = (plies) =>
  plant({ moves: plies.map((ply, parent) => ({ ...ply, parent })), played: plies.length });

/** Storing a change and each step after it need the same. @type {WeakMap<Tree, Node[]>} */
const orders = new WeakMap();

/** The nodes as the flat form lists them. @param {Tree} tree */
function ordered(tree) {
  const nodes = orders.get(tree) ?? subtree(tree, tree.root);
  orders.set(tree, nodes);
  return nodes;
}

/** The form in which a tree is stored and sent. @type {(tree: Tree) => Lines} */
export function flatten(tree) {
  const nodes = ordered(tree);
  const places = new Map(nodes.map((node, place) => [node.id, place]));
  /** @type {(node: Node) => Entry} */
  const entry = ({ parent, uci, san, number, side, preface, glyphs, comment }) => {
    return {
      parent: places.get(parent ?? 0) ?? 0,
      uci,
      san,
      number,
      side,
      preface,
      glyphs,
      comment,
    };
  };
  const moves = nodes.slice(1).map(entry);
  return { comment: nodes[0].comment, moves, played: mainLine(tree).length };
}

/** A node's place in the flat form. @type {(tree: Tree, id: number) => number} */
export const placeOf = (tree, id) => ordered(tree).indexOf(nodeOf(tree, id));

/** The node at such a place, if any. @type {(tree: Tree, place: number) => number | undefined} */
export const nodeAt = (tree, place) => ordered(tree)[place]?.id;

/** @type {(tree: Tree, id: number, notes: Notes) => Tree} */
export const withNotes = (tree, id, notes) => ({
  ...tree,
  nodes: new Map(tree.nodes).set(id, { ...nodeOf(tree, id), ...notes }),
});

/**
 * Adds a move, unless it is there already. The main line stays as it is.
 * @type {(tree: Tree, parent: number, ply: Ply) => [Tree, number]}
 */
export function withMove(tree, parent, { uci, san, number, side }) {
  const known = childrenOf(tree, parent).find((child) => child.uci === uci);
  if (known) return [tree, known.id];
  const id = ++lastId;
  const nodes = new Map(tree.nodes).set(id, { id, parent, children: [], uci, san, number, side });
  setChildren(nodes, nodeOf(tree, parent), [...nodeOf(tree, parent).children, id]);
  return [{ ...tree, nodes }, id];
}

/** Makes the way to a node the main line. @type {(tree: Tree, end: number) => Tree} */
export function withEnd(tree, end) {
  const nodes = new Map(tree.nodes);
  for (const { id, parent } of pathTo(tree, end).reverse()) {
    const fork = nodeOf(tree, parent ?? 0);
    if (fork.children[0] === id) continue;
    setChildren(nodes, fork, [id, ...fork.children.filter((child) => child !== id)]);
  }
  return { ...tree, nodes, end };
}

/** Moves a node's variation up one place. @type {(tree: Tree, id: number) => Tree} */
export function promoted(tree, id) {
  const forkOf = (/** @type {Node} */ node) => nodeOf(tree, node.parent ?? 0);
  const start = pathTo(tree, id).findLast((node) => forkOf(node).children[0] !== node.id);
  if (!start) return withEnd(tree, leafOf(tree, id));
  const children = [...forkOf(start).children];
  const place = children.indexOf(start.id);
  if (isOnMainLine(tree, children[place - 1])) return withEnd(tree, leafOf(tree, id));
  children.splice(place - 1, 2, start.id, children[place - 1]);
  const nodes = new Map(tree.nodes);
  setChildren(nodes, forkOf(start), children);
  return { ...tree, nodes };
}

/** Removes a move and all that follows it. @type {(tree: Tree, id: number) => Tree} */
export function without(tree, id) {
  const parent = nodeOf(tree, nodeOf(tree, id).parent ?? 0);
  const nodes = new Map(tree.nodes);
  for (const node of subtree(tree, id)) nodes.delete(node.id);
  setChildren(
    nodes,
    parent,
    parent.children.filter((child) => child !== id),
  );
  return { ...tree, nodes, end: nodes.has(tree.end) ? tree.end : parent.id };
}

/**
 * Only a variation has room for a comment before its first move, so a move that comes to carry
 * its line on takes that comment into its own.
 * @type {(nodes: Map<number, Node>, parent: Node, children: number[]) => void}
 */
function setChildren(nodes, parent, children) {
  nodes.set(parent.id, { ...parent, children });
  const first = nodes.get(children[0]);
  if (!first?.preface) return;
  const comment = [first.preface, first.comment].filter(Boolean).join(" ");
  nodes.set(first.id, { ...first, preface: undefined, comment });
}
