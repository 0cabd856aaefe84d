// The status line: whose turn it is, the result, and whatever has gone wrong.

/** @import { Ending, Side } from "../model.js" */

import { other } from "../board/pieces.js";
import { capitalised, find, html, redraw } from "../dom.js";
import { connectionTrouble, offerText, offerToAnswer, sharedStatus } from "../friends/actions.js";
import { isAtEnd, isDrop, isRemote, people, playerName, reasonOf } from "../game/game.js";
import { numbered, resultText, scoreText } from "../game/notes.js";
import { isOnMainLine, pathTo } from "../game/tree.js";
import { lessonIn } from "../play/guide.js";
import { hintText } from "../play/hint.js";
import { pieStage } from "../play/openings.js";
import { premoveText } from "../play/premove.js";
import { ending, isEnginesTurn, onChange, state } from "../state.js";
import { practiceStatus } from "../study/practice.js";

const NOT_SAVED = "The browser could not store this game. Save it as PGN, or delete older games.";
/** In characters. A longer refusal takes the headline's room too. */
const LONG = 80;

/** @type {Record<string, Side | undefined>} */
const WINNERS = { "1-0": "white", "0-1": "black" };
/** How a reason's verb reads after "you". @type {Record<string, string>} */
const OWN_VERBS = { " resigns": " resigned", " mates": " gave mate", " has": " have" };

const toMove = () => `${capitalised(state.shown.turn)} to ${state.shown.placing ? "drop" : "move"}`;

const shownEnding = () => (isAtEnd(state.game) ? ending() : state.shown.ending);

/** The side of the one person at this board, if there is just one. */
const ownSide = () => (people(state.game).length === 1 ? people(state.game)[0] : null);

/** @param {Side} side */
const shortName = (side) =>
  ownSide() && state.game.levels[side] !== null ? "Tabiya" : playerName(state.game, side);

/** Who won and why, as the player would put it. @type {(ending: Ending) => [string, string]} */
function verdict({ result, reason: stated }) {
  const [winner, own, reason] = [WINNERS[result], ownSide(), reasonOf(state.game, stated)];
  if (result === "*") return [resultText(result), reason];
  const who = !winner ? "Draw" : winner === own ? "You win" : `${shortName(winner)} wins`;
  /** @type {(all: string, side: string, verb: string | undefined, at: number) => string} */
  const named = (_all, side, verb = "", at) =>
    side.toLowerCase() === own
      ? (at === 0 ? "You" : "you") + (OWN_VERBS[verb] ?? "")
      : shortName(other(own ?? "white")) + verb;
  const why = own ? reason.replace(/\b(White|Black)( resigns| mates| has)?\b/g, named) : reason;
  return [`${who} · ${resultText(result)}`, why];
}

/** Who is playing, which is said until each side has had a turn. */
function introduction() {
  const [{ army, tree }, own] = [state.game, ownSide()];
  if (tree.nodes.size > 2 + (state.room?.game.opening ?? state.game.opening ?? 0)) return "";
  if (!own) return "Two people share this board. ";
  const opponent = shortName(other(own)) + (army ? ` and the army “${army.name}”` : "");
  return `You are ${capitalised(own)}, against ${opponent}. `;
}

/** What the pie rule means on the player's turn. */
function pieAdvice() {
  const { game, live, room } = state;
  const [pie, own] = [room?.game.pie ?? game.pie, ownSide()];
  const plies = game.tree.nodes.size - 1;
  if (!own || !pie || pie === "off") return null;
  if (pie === "swapped")
    return plies === 1 ? `The sides are swapped: you are ${capitalised(own)}.` : null;
  const opponent = shortName(other(own));
  if (plies === 0) return `Pie rule: after this drop, ${opponent} may take your side.`;
  const maySwap = room ? room.game.may_swap : pieStage(game, live) === "choose";
  return maySwap ? `Reply as ${capitalised(own)}, or swap sides and keep that drop.` : null;
}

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
  const shared = isRemote(game) && sharedStatus();
  if (shared) return [shared[0], premoveText() ?? shared[1]];
  if (paused) return ["Paused", toMove()];
  if (offering) return ["You offer a draw", "Tabiya is considering it…"];
  if (isEnginesTurn()) return ["Tabiya is thinking…", premoveText() ?? toMove()];
  const lesson = lessonIn(game, shown);
  if (lesson) return [lesson.headline, lesson.advice];
  const headline = ownSide() ? "Your turn" : toMove();
  const pie = pieAdvice();
  if (pie) return [headline, pie];
  const hasJustBegun = pathTo(game.tree, game.cursor).slice(-2).some(isDrop);
  const how = introduction()
    ? "Drag a piece from the hand."
    : "Drag a piece from the hand, or pick it and then a square.";
  if (shown.placing) return [headline, introduction() + how];
  if (shown.check) return [headline, "Check!"];
  return [
    headline,
    hasJustBegun ? "Both hands are empty. From here on it is chess." : introduction(),
  ];
}

/** A headline, and a line of advice. @returns {[string, string]} */
function status() {
  const { game, shown, finishing, practice, preview } = state;
  const [over, final] = [shownEnding(), ending()];
  if (practice) return practiceStatus(practice);
  if (preview) return ["Looking ahead", capitalised(preview.fact.text)];
  if (over) {
    const advice = shown.bars.length > 0 ? ". Pick a square to see the rule that bars it." : "";
    const [headline, reason] = verdict(over);
    return [headline, reason + advice];
  }
  if (finishing) return ["Placing the rest…", "Tabiya makes the remaining drops."];
  const [headline, advice] = game.analysing ? analysisStatus() : playStatus();
  if (!final) return [headline, advice];
  const withResult = `${resultText(final.result)} · ${headline}`;
  return [withResult, game.analysing ? advice : verdict(final)[1]];
}

function draw() {
  const { game, notice, practice } = state;
  const waiting = connectionTrouble() ?? state.waiting;
  const [headline, advice] = status();
  const trouble = waiting ?? (notice?.isCalm ? null : notice?.text) ?? (game.unsaved && NOT_SAVED);
  const text = trouble || (notice?.text ?? offerText() ?? hintText() ?? advice);
  const line = find("#status");
  const isOver = shownEnding() && !practice;
  const calm = isOver ? "over" : lessonIn(game, state.shown) || offerToAnswer() ? "lesson" : "";
  line.className = waiting ? "waiting" : trouble ? "refusal" : calm;
  line.classList.toggle("long", text.length > LONG);
  if (
    redraw(line, [headline, text], () => [html("strong", {}, headline), html("span", {}, text)])
  ) {
    document.title = `${headline} · Tabiya`;
  }
}

export const startStatus = () => onChange(draw);
