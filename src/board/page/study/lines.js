// The engine's view of the shown position: the score, its bar and the best lines.

/** @import { Analysis, Line } from "../model.js" */

import { search } from "../api.js";
import { ROLES } from "../board/pieces.js";
import { find, html, redraw, setText, sleep, styled } from "../dom.js";
import { hasEngine } from "../friends/line.js";
import { scoreOf } from "../game/game.js";
import { tryLine } from "../game/moves.js";
import { resultText, scoreText, spelled } from "../game/notes.js";
import { slot } from "../game/slot.js";
import { chosen, onChange, state, update } from "../state.js";

/** @type {Record<string, number>} */
const SHARES = { "1-0": 1, "0-1": 0, "1/2-1/2": 0.5 };

/** The first depths come faster than they can be read or drawn. */
const CALM_MS = 80;

/** The lines stand still under a finger, so that a tap plays the line that was seen. */
let isPressed = false;

/**
 * A line's score and moves. Any move plays it that far.
 * @type {(line: Line, from: number, isTied?: boolean) => HTMLElement}
 */
export function lineRow({ score, moves }, from, isTied = false) {
  const buttons = spelled(moves).map((text, index) => {
    const click = () => tryLine(from, moves.slice(0, index + 1));
    return html("button", { click, tabindex: index > 0 && -1 }, text);
  });
  const tie = { class: "tie", title: "Too close to the best to tell apart" };
  return html(
    "li",
    {},
    html("b", { class: score.share >= 0.5 ? "white" : "black" }, scoreText(score)),
    isTied && html("i", tie, "="),
    html("span", {}, ...buttons),
  );
}

function drawScore() {
  const { analysis, shown, game, reviewing } = state;
  const score = analysis?.lines[0]?.score;
  const share = shown.ending ? SHARES[shown.ending.result] : score?.share;
  const bar = find("#score-bar");
  bar.dataset.bottom = game.bottom;
  // Between two searches the bar stays where it was.
  if (share !== undefined) styled(bar, { "--share": String(share) });
  const result = shown.ending && resultText(shown.ending.result);
  setText(find("#score"), result ?? (score ? scoreText(score) : "…"));
  const nodes = analysis?.nodes.toLocaleString("en", { notation: "compact" });
  const idle = reviewing
    ? "Waiting for the review"
    : (shown.ending?.reason ?? (hasEngine ? "" : "This server has no engine for visitors"));
  setText(find("#depth"), analysis ? `Depth ${analysis.depth} · ${nodes} positions` : idle);
}

function draw() {
  const { game, analysis, shown } = state;
  if (!game.analysing) return;
  const [lines, ties] = [analysis?.lines ?? [], analysis?.ties ?? 0];
  drawScore();
  if (!isPressed) {
    redraw(find("#lines"), [lines, ties, game.cursor], () =>
      lines.map((line) => lineRow(line, game.cursor, ties > 1 && line.tied)),
    );
  }
  const kind = shown.placing ? "drops" : "moves";
  setText(find("#ties"), ties > 1 ? `= ${ties} ${kind} are too close to tell apart.` : "");
  find("#heat").hidden = !hasEngine || !shown.placing || !!shown.ending;
  setText(find("#heat h2"), `Where should the ${ROLES[chosen()?.[1] ?? ""] ?? "piece"} go?`);
}

function wanted() {
  const { game, shown, pending, finishing, reviewing, practice } = state;
  const isFree = !pending && !finishing && !reviewing && !practice && !shown.ending;
  return hasEngine && game.analysing && isFree && { game: scoreOf(game, game.cursor) };
}

/** @type {(request: object, signal: AbortSignal) => Promise<void>} */
async function follow(request, signal) {
  // The move that led here is painted first, and a held arrow key starts no search at all.
  await sleep(CALM_MS);
  /** @type {Analysis | null} */
  let latest = null;
  await search("analysis", request, signal, async (/** @type {Analysis} */ analysis) => {
    const isDue = latest !== null;
    latest = analysis;
    if (isDue) return;
    await sleep(CALM_MS);
    if (!signal.aborted) update({ analysis: latest });
    latest = null;
  });
}

export function startLines() {
  find("#lines").addEventListener("pointerdown", () => (isPressed = true));
  // A tap's click comes after its release.
  for (const name of ["click", "pointercancel"]) {
    addEventListener(name, () => isPressed && ((isPressed = false), draw()));
  }
  onChange(draw);
  slot(wanted, follow);
}
