// Learn from your mistakes: each one of the review is set up again, for another try.

/** @import { Arrow } from "../board/arrows.js" */
/** @import { Game, Practice, Side, State } from "../model.js" */

import { SIDES } from "../board/pieces.js";
import { capitalised, counted, find, html, onClick } from "../dom.js";
import { amend, enqueue, show } from "../game/changes.js";
import { people, withoutTries } from "../game/game.js";
import { tryLine } from "../game/moves.js";
import { JUDGEMENT_SIGNS, numbered } from "../game/notes.js";
import { positionAt } from "../game/positions.js";
import { mainLine } from "../game/tree.js";
import { onChange, shownNode, state, update } from "../state.js";
import { awaitNewGesture } from "../ui/gesture.js";
import { judged } from "./why.js";

/** The move of the game that is to be bettered. @type {Arrow[]} */
let playedArrow = [];

/** @type {(game: Game, side: Side) => Practice["mistakes"]} */
const mistakesOf = ({ review }, side) =>
  review?.plies.filter(({ judgement, best }) => judgement && best.side === side) ?? [];

/** @param {Practice} practice */
const playedMove = ({ untouched, mistakes, index }) => mainLine(untouched)[mistakes[index].ply - 1];

/** How the try on the board stands. @param {Practice} practice */
function standing(practice) {
  const [node, played] = [shownNode(), playedMove(practice)];
  if (node.id === played.parent) return "open";
  if (node.parent !== played.parent) return "away";
  if (node.id === played.id) return "repeated";
  if (node.uci === practice.mistakes[practice.index].best.uci) return "best";
  const verdict = judged();
  return !verdict ? "judging" : verdict.judgement ? "wrong" : "good";
}

/** @type {(practice: Practice) => [string, string]} */
export function practiceStatus(practice) {
  const { index, mistakes, side } = practice;
  const { judgement, best } = mistakes[index];
  const played = numbered(playedMove(practice)) + JUDGEMENT_SIGNS[judgement ?? "mistake"];
  const { san } = shownNode();
  const texts = {
    open: ["Find a better move", `${capitalised(side)} played ${played}`],
    away: ["Off the track", "Try again goes back to the mistake."],
    repeated: ["That was the mistake", "Try another move."],
    judging: [`Looking into ${san}…`, ""],
    // The explanation would name the better move.
    wrong: [
      "You can do better",
      `${san} costs ${Math.round(judged()?.lost ?? 0)}% of winning chances. Try again.`,
    ],
    good: ["Good move", `${san} will do. Tabiya prefers ${best.san}.`],
    best: ["That is the move", `${san} is the best.`],
  };
  const [headline, advice] = texts[standing(practice)];
  return [`${index + 1} of ${mistakes.length} · ${headline}`, advice];
}

export const practiceArrows = () =>
  state.practice && standing(state.practice) === "open" ? playedArrow : [];

/** The try on the board has earned its place, as a variation. @param {Game} game */
function accepted(game) {
  const { tree } = game;
  const { cursor } = state.game;
  if (!tree.tries?.includes(cursor)) return game;
  return { ...game, tree: { ...tree, tries: tree.tries.filter((id) => id !== cursor) } };
}

/** @param {State["notice"]} [notice] */
export function stopPractice(notice = null) {
  awaitNewGesture();
  update({ practice: null });
  return enqueue(() => show(state.game, { notice }));
}

/** @param {Practice} practice */
function setUp(practice) {
  awaitNewGesture();
  return enqueue(async () => {
    const { id, parent } = playedMove(practice);
    const { last } = await positionAt(state.game, id);
    playedArrow = last ? [{ ...last, kind: "bad" }] : [];
    const game = { ...withoutTries(state.game), cursor: parent ?? id, bottom: practice.side };
    update({ practice, analysis: null, reviewing: null });
    await show(game);
  });
}

/** @param {Practice} practice */
function next(practice) {
  if (practice.index + 1 < practice.mistakes.length) {
    return setUp({ ...practice, index: practice.index + 1 });
  }
  const text = `You have been through all of ${capitalised(practice.side)}'s mistakes.`;
  return stopPractice({ text, isCalm: true });
}

/** @param {Practice} practice */
async function reveal(practice) {
  await setUp(practice);
  tryLine(state.game.cursor, [practice.mistakes[practice.index].best]);
}

/** @param {Game} game */
export function practiceButtons(game) {
  const sides = people(game).length === 1 ? people(game) : SIDES;
  return sides.map((side) => {
    const mistakes = mistakesOf(game, side);
    const whose = sides.length === 1 ? "your" : `${capitalised(side)}'s`;
    const click = () => {
      setUp({ side, mistakes, index: 0, untouched: state.game.tree });
      scrollTo(0, 0);
    };
    const text = `Learn from ${whose} ${counted(mistakes.length, "mistake")}`;
    return mistakes.length > 0 && html("button", { "data-learn": side, click }, text);
  });
}

function follow() {
  const { practice, game, why, notice } = state;
  if (!practice) return;
  if (game.tree.end !== practice.untouched.end) return queueMicrotask(stopPractice);
  const stands = standing(practice);
  const isSolved = stands === "good" || stands === "best";
  find("#retry", HTMLButtonElement).disabled = stands === "open";
  find("#reveal", HTMLButtonElement).disabled = stands === "best";
  find("#next-mistake").textContent = isSolved ? "Next" : "Skip";
  find("#next-mistake").classList.toggle("primary", isSolved);
  if (isSolved) queueMicrotask(() => amend(accepted));
  if (stands === "judging" && !why && !notice) queueMicrotask(() => update({ why: "asked" }));
}

export function startPractice() {
  const buttons = { retry: setUp, reveal, "next-mistake": next };
  for (const [id, action] of Object.entries(buttons)) {
    onClick(`#${id}`, () => state.practice && action(state.practice));
  }
  onClick("#stop-practice", stopPractice);
  onChange(follow);
}
