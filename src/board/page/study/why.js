// How good the last move was: the verdict, the played line against the better one, and the facts.

/** @import { Arrow } from "../board/arrows.js" */
/** @import { Fact, Judged } from "../model.js" */

import * as api from "../api.js";
import { capitalised, find, html, messageOf, onClick, redraw, setText } from "../dom.js";
import { scoreOf } from "../game/game.js";
import { numbered } from "../game/notes.js";
import { slot } from "../game/slot.js";
import { onChange, shownNode, state, update } from "../state.js";
import { lineRow } from "./lines.js";
import { isOpen } from "./tabs.js";

export const judged = () => (state.why === "asked" ? null : state.why);

/** The played move against the better one, and the reply that punishes it. @returns {Arrow[]} */
export function whyArrows() {
  const verdict = isOpen("why") && judged();
  if (!verdict) return [];
  const [played, best] = [verdict.played_line.first, verdict.best_line.first];
  if (verdict.played_line.tied) return [played];
  const threats = verdict.why?.facts.filter(
    (fact) => fact.at === 1 && fact.line[0]?.uci === shownNode().uci,
  );
  return [
    { ...played, kind: "bad" },
    { ...best, kind: "best" },
    ...(threats ?? []).flatMap((fact) =>
      fact.arrows.map((arrow) => /** @type {Arrow} */ ({ ...arrow, kind: "threat" })),
    ),
  ];
}

/** Puts a fact's position on the board, and leaves the game alone. @param {Fact} fact */
async function togglePreview(fact) {
  if (state.preview?.fact === fact) return update({ preview: null });
  const { game } = state;
  const score = scoreOf(game, shownNode().parent ?? game.tree.root);
  score.moves.push(...fact.line.slice(0, fact.at).map((ply) => ply.uci));
  // It is open from the click, so that Escape or another click can overtake the answer.
  const asked = { fact, position: null };
  update({ preview: asked, selected: null });
  try {
    const position = await api.position(score);
    if (state.preview === asked) update({ preview: { fact, position } });
  } catch (error) {
    update({ preview: null, notice: { text: messageOf(error) } });
  }
}

/** @param {Fact} fact */
function factRow(fact) {
  const attributes = { title: "Show it on the board", click: () => togglePreview(fact) };
  return html("li", {}, html("button", attributes, capitalised(fact.text)));
}

/** @param {Judged} verdict */
function report({ judgement, why, depth, best, played_line, best_line }) {
  const node = shownNode();
  const isBest = best.uci === node.uci;
  const praise = isBest ? "The best" : played_line.tied ? "As good as the best" : "Playable";
  const lines = isBest ? [played_line] : [played_line, best_line];
  return [
    html(
      "h2",
      { class: judgement ?? "" },
      `${numbered(node)}: ${judgement ? capitalised(judgement) : praise}`,
      html("small", {}, `Depth ${depth}`),
    ),
    html("ol", { class: "lines" }, ...lines.map((line) => lineRow(line, node.parent ?? node.id))),
    html("p", {}, why?.summary ?? null),
    html("ul", { class: "facts" }, ...(why?.facts.map(factRow) ?? [])),
  ];
}

function draw() {
  if (!isOpen("why")) return;
  const [node, verdict] = [shownNode(), judged()];
  const move = node.parent === null ? "the last move" : numbered(node);
  const button = find("#ask-why", HTMLButtonElement);
  setText(button, state.why ? "Looking into it…" : `How good was ${move}?`);
  button.disabled = state.why !== null || node.parent === null;
  button.hidden = !!verdict;
  redraw(find("#reasons"), [verdict, node.id], () => (verdict ? report(verdict) : []));
  for (const [index, row] of document.querySelectorAll(".facts button").entries()) {
    row.ariaPressed = String(verdict?.why?.facts[index] === state.preview?.fact);
  }
}

export function startWhy() {
  onClick("#ask-why", () => update({ why: "asked" }));
  onChange(draw);
  // At the review's effort the verdict is the review's own.
  const wanted = () =>
    state.why === "asked" && {
      game: scoreOf(state.game, state.game.cursor),
      effort: state.game.review?.effort,
    };
  slot(
    wanted,
    (request, signal) =>
      api.search("why", request, signal, (/** @type {{judged: Judged}} */ { judged }) => {
        update({ why: judged });
      }),
    { why: null },
  );
}
