// A review as notes in a game's PGN. Other programs read its glyphs, scores and words, and the page
// reads it back whole from a command of its own.

/** @import { Assessment, Game, Node, Reviewed, Tree } from "../model.js" */

import { SIDES } from "../board/pieces.js";
import { capitalised } from "../dom.js";
import { tagOf } from "../game/game.js";
import { GLYPH_GROUPS, JUDGEMENT_SIGNS, commentOf, scoreText } from "../game/notes.js";
import { mainLine } from "../game/tree.js";

/** The words are those of `tabiya review`, which replaces them. */
const NOTE = new RegExp(
  String.raw`\[%review (?<mate>#?)(?<value>[+-]?\d+(?:\.\d+)?) (?<share>[01](?:\.\d+)?) (?<depth>\d+) ` +
    String.raw`(?<uci>[\w@]{4,5}) (?<san>[\w@=+#-]+)(?: (?<judgement>inaccuracy|mistake|blunder))?\]` +
    String.raw`(?: \[%eval [^\]]*\])?(?: Tabiya: (?<isAsMarked>As marked\. )?\w+\. \S+ was best\.)?`,
);

const ACCURACIES = /** @type {const} */ ({ accuracy: "Accuracy", play_accuracy: "PlayAccuracy" });
const TAG = /^((White|Black)(Play)?Accuracy|Decided|ReviewEffort)$/;

/** @param {Assessment["judgement"]} judgement */
const glyphOf = (judgement) =>
  GLYPH_GROUPS[0].find(({ sign }) => judgement && sign === JUDGEMENT_SIGNS[judgement])?.code;

/** @type {(tree: Tree, changed: Node[]) => Tree} */
const withNodes = (tree, changed) => ({
  ...tree,
  nodes: new Map([...tree.nodes, ...changed.map((node) => /** @type {const} */ ([node.id, node]))]),
});

/** @type {(node: Node, verdict: Assessment) => Node} */
function noted(node, { score, judgement, best, depth = 0 }) {
  const { comment = "", glyphs = [] } = node;
  const [glyph, text] = [glyphOf(judgement), scoreText(score)];
  const isMarked = glyphs.some((code) => code === glyph);
  const fields = [text, score.share.toFixed(4), depth, best.uci, best.san, judgement ?? []].flat();
  const hasScore = comment.includes("[%eval") || node.san.endsWith("#");
  const words = `${isMarked ? "As marked. " : ""}${capitalised(judgement ?? "")}`;
  return {
    ...node,
    glyphs: glyph && !isMarked ? [...glyphs, glyph] : node.glyphs,
    comment: commentOf(
      comment,
      `[%review ${fields.join(" ")}]`,
      hasScore ? "" : `[%eval ${text.replace("+", "")}]`,
      judgement ? `Tabiya: ${words}. ${best.san} was best.` : "",
    ),
  };
}

/** The game with its review in its notes and tags. @type {(game: Game) => Game} */
export function withReviewInNotes(game) {
  const { review, tree } = game;
  if (!review) return game;
  const line = mainLine(tree);
  const accuracies = Object.entries(ACCURACIES).flatMap(([key, name]) =>
    SIDES.map((side) => [capitalised(side) + name, Reflect.get(review, key)?.[side]?.toFixed(1)]),
  );
  const tags = [...accuracies, ["Decided", review.decided?.text], ["ReviewEffort", review.effort]];
  const known = tags.filter(([, value]) => value !== undefined).map((tag) => tag.map(String));
  return {
    ...game,
    tree: withNodes(
      tree,
      review.plies.map((verdict) => noted(line[verdict.ply - 1], verdict)),
    ),
    tags: [...game.tags, .../** @type {Game["tags"]} */ (known)],
  };
}

/** @type {(node: Node, index: number) => {node: Node, verdict: Assessment} | null} */
function read(node, index) {
  const { comment = "", glyphs = [], number, side } = node;
  const found = NOTE.exec(comment)?.groups;
  if (!found) return null;
  const { mate, value, share, depth, uci, san, isAsMarked } = found;
  const judgement = /** @type {Assessment["judgement"]} */ (found.judgement ?? null);
  const own = glyphs.filter((code) => isAsMarked || code !== glyphOf(judgement));
  const score = mate ? { cp: null, mate: +value } : { cp: Math.round(100 * +value), mate: null };
  return {
    node: {
      ...node,
      comment: commentOf(comment.replace(NOTE, "")),
      glyphs: own[0] ? own : undefined,
    },
    verdict: {
      ...{ ply: index + 1, judgement, depth: +depth || undefined },
      score: { ...score, share: Math.min(+share, 1) },
      best: { uci, san, number, side },
    },
  };
}

/** The game with any such notes made a review again. @type {(game: Game) => Game} */
export function withReviewFromNotes(game) {
  const all = mainLine(game.tree).map(read);
  const found = all
    .slice(0, all.includes(null) ? all.indexOf(null) : undefined)
    .flatMap((it) => it ?? []);
  if (found.length === 0) return game;
  const figure = (/** @type {string} */ name) =>
    /^\d+(\.\d+)?$/.test(tagOf(game, name) ?? "") ? Number(tagOf(game, name)) : null;
  const both = (/** @type {string} */ name) => ({
    white: figure(`White${name}`),
    black: figure(`Black${name}`),
  });
  /** @type {Reviewed} */
  const review = {
    plies: found.map(({ verdict }) => verdict),
    accuracy: both(ACCURACIES.accuracy),
    play_accuracy: both(ACCURACIES.play_accuracy),
    decided: { ply: null, text: tagOf(game, "Decided") ?? "" },
    effort: [0, 1, 2, 3].find((effort) => effort === figure("ReviewEffort")),
  };
  const tree = withNodes(
    game.tree,
    found.map(({ node }) => node),
  );
  return { ...game, review, tree, tags: game.tags.filter(([name]) => !TAG.test(name)) };
}
