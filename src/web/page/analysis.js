// The analysis panel: the score bar, the best lines, the heat map's title and "why".

/** @import { Line } from "./model.js" */

import { explore } from "./actions.js";
import { find, html, onClick, redraw, styled } from "./dom.js";
import { ROLES, numbered, scoreText, shownMoves } from "./game.js";
import { chosen, state, update } from "./state.js";

/** @type {Record<string, number>} */
const SHARES = { "1-0": 1, "0-1": 0, "1/2-1/2": 0.5 };

/** Any move of a line plays it that far. @param {Line} line */
function lineRow({ score, moves }) {
  const buttons = moves.map((ply, index) =>
    html(
      "button",
      { pointerdown: () => explore(state.game.cursor, moves.slice(0, index + 1)), tabindex: -1 },
      index === 0 || ply.side === "white" ? numbered(ply) : ply.san,
    ),
  );
  const leader = score.share >= 0.5 ? "white" : "black";
  return html(
    "li",
    {},
    html("b", { class: leader }, scoreText(score)),
    html("span", {}, ...buttons),
  );
}

function drawScore() {
  const { analysis, shown, game } = state;
  const score = analysis?.lines[0]?.score;
  const share = shown.ending ? SHARES[shown.ending.result] : score?.share;
  const bar = find("#score-bar");
  bar.dataset.bottom = game.bottom;
  // Between two searches the bar stays where it was.
  if (share !== undefined) styled(bar, { "--share": String(share) });
  find("#score").textContent = shown.ending?.result ?? (score ? scoreText(score) : "…");
  const nodes = analysis?.nodes.toLocaleString("en", { notation: "compact" });
  find("#depth").textContent = analysis
    ? `Depth ${analysis.depth} · ${nodes} positions`
    : (shown.ending?.reason ?? "");
}

function drawHeatTitle() {
  const { analysis, shown } = state;
  find("#heat").hidden = !shown.placing || !!shown.ending;
  if (!analysis?.heat.length) return;
  find("#heat h2").textContent = `Where should the ${ROLES[chosen()?.[1] ?? ""] ?? "piece"} go?`;
}

function drawWhy() {
  const { why, game } = state;
  const last = shownMoves(game).at(-1);
  find("#why").hidden = !last?.san.includes("@");
  if (!last) return;
  const button = find("#ask-why", HTMLButtonElement);
  button.textContent = why ? "Looking into it…" : `How good was ${numbered(last)}?`;
  button.disabled = why !== null;
  button.hidden = !!why?.length;
  redraw(find("#reasons"), why, () => why?.map((text) => html("li", {}, text)) ?? []);
}

export function drawAnalysis() {
  if (!state.game.analysing) return;
  const lines = state.analysis?.lines ?? [];
  drawScore();
  redraw(find("#lines"), lines, () => lines.map(lineRow));
  drawHeatTitle();
  drawWhy();
}

export function listenToAnalysis() {
  onClick("#ask-why", () => update({ why: [] }));
}
