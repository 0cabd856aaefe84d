// The status line: whose turn it is, the result, and whatever has gone wrong.

import { capitalised, find, html, redraw } from "../dom.js";
import { isAtEnd, isDrop, people, reasonOf } from "../game/game.js";
import { numbered, resultText, scoreText } from "../game/notes.js";
import { isOnMainLine, pathTo } from "../game/tree.js";
import { hintText } from "../play/hint.js";
import { premoveText } from "../play/premove.js";
import { ending, isEnginesTurn, onChange, state } from "../state.js";
import { practiceStatus } from "../study/practice.js";

const NOT_SAVED = "The browser could not store this game. Save it as PGN, or delete older games.";

const toMove = () => `${capitalised(state.shown.turn)} to ${state.shown.placing ? "drop" : "move"}`;

const shownEnding = () => (isAtEnd(state.game) ? ending() : state.shown.ending);

/** @returns {[string, string]} */
function analysisStatus() {
  const { game, analysis } = state;
  const best = analysis?.lines[0];
  const where = isOnMainLine(game.tree, game.cursor) ? "Try any move." : "In a variation.";
  const advice = best?.moves[0] && `${scoreText(best.score)} with ${numbered(best.moves[0])}.`;
  return [toMove(), [where, advice].filter(Boolean).join(" ")];
}

/** @returns {[string, string]} */
function playStatus() {
  const { game, shown, paused, offering } = state;
  if (!isAtEnd(game)) return ["Looking back", "Go to the last move to play on."];
  if (paused) return ["Paused", toMove()];
  if (offering) return ["You offer a draw", "Tabiya is considering it…"];
  if (isEnginesTurn()) return ["Tabiya is thinking…", premoveText() ?? toMove()];
  const headline = people(game).length === 1 ? "Your turn" : toMove();
  const hasJustBegun = pathTo(game.tree, game.cursor).slice(-2).some(isDrop);
  if (shown.placing) return [headline, "Drag a piece from the hand, or pick it and then a square."];
  if (shown.check) return [headline, "Check!"];
  return [headline, hasJustBegun ? "Both hands are empty. From here on it is chess." : ""];
}

/** A headline, and a line of advice. @returns {[string, string]} */
function status() {
  const { game, shown, finishing, practice, preview } = state;
  const [over, final] = [shownEnding(), ending()];
  if (practice) return practiceStatus(practice);
  if (preview) return ["Looking ahead", capitalised(preview.fact.text)];
  if (over) {
    const advice = shown.bars.length > 0 ? ". Pick a square to see the rule that bars it." : "";
    return [resultText(over.result), reasonOf(game, over.reason) + advice];
  }
  if (finishing) return ["Placing the rest…", "Tabiya makes the remaining drops."];
  const [headline, advice] = game.analysing ? analysisStatus() : playStatus();
  if (!final) return [headline, advice];
  const withResult = `${resultText(final.result)} · ${headline}`;
  return [withResult, game.analysing ? advice : reasonOf(game, final.reason)];
}

function draw() {
  const { game, notice, waiting, practice } = state;
  const [headline, advice] = status();
  const trouble = waiting ?? (notice?.isCalm ? null : notice?.text) ?? (game.unsaved && NOT_SAVED);
  const text = trouble || (notice?.text ?? hintText() ?? advice);
  const line = find("#status");
  const isOver = shownEnding() && !practice;
  line.className = waiting ? "waiting" : trouble ? "refusal" : isOver ? "over" : "";
  if (
    redraw(line, [headline, text], () => [html("strong", {}, headline), html("span", {}, text)])
  ) {
    document.title = `${headline} · Tabiya`;
  }
}

export const startStatus = () => onChange(draw);
