// Ending a game by choice, and taking a move back.

/** @import { Ending, Game, Side } from "../model.js" */

import { search } from "../api.js";
import { SIDES, other } from "../board/pieces.js";
import { capitalised, onClick } from "../dom.js";
import { act } from "../friends/actions.js";
import { adjust, enqueue, revise } from "../game/changes.js";
import { isRemote, lastOwnMove, people, scoreOf } from "../game/game.js";
import { proseOf, resultText } from "../game/notes.js";
import { slot } from "../game/slot.js";
import { isOnMainLine, subtree, without } from "../game/tree.js";
import { ending, isRunning, state, update } from "../state.js";
import { ask, confirm } from "../ui/dialogs.js";

/** @type {Ending} */
const AGREED = { result: "1/2-1/2", reason: "Draw by agreement" };

/** @param {() => Ending | null} verdict asked when the change's turn comes */
export const end = (verdict) =>
  adjust((game) => ({ ending: game.ending ?? verdict(), study: false }));

async function resignShared() {
  const { id } = state.game;
  const [question, answer] = state.room?.game.names.includes(null)
    ? ["Withdraw the invitation?", "Withdraw"]
    : ["Resign this game?", "Resign"];
  if ((await confirm(question, answer)) && state.game.id === id && isRemote(state.game))
    act("resign");
}

async function resign() {
  if (isRemote(state.game)) return resignShared();
  const sides = people(state.game);
  const resigns = (/** @type {Side} */ side) => `${capitalised(side)} resigns`;
  // Either of two people may resign, whoever's turn it is.
  const answer = await (sides.length === 1
    ? ask("Resign this game?", ["Resign"])
    : ask("Who resigns?", SIDES.map(resigns)));
  const loser = sides[answer];
  if (loser) end(() => ({ result: loser === "white" ? "0-1" : "1-0", reason: resigns(loser) }));
}

async function offerDraw() {
  if (isRemote(state.game)) return void act({ offer: "draw" });
  if (people(state.game).length === 1) return update({ offering: true, notice: null });
  const question = "A draw is offered. Does the other player accept?";
  if (await confirm(question, "Accept the draw", "Play on")) end(() => AGREED);
}

/** @type {(request: object, signal: AbortSignal) => Promise<void>} */
async function askEngine(request, signal) {
  const { accepts } = await /** @type {Promise<{accepts: boolean}>} */ (
    search("draw", request, signal)
  );
  if (accepts) await end(() => (signal.aborted ? null : AGREED));
  const notice = accepts ? null : { text: "Tabiya declines the draw.", isCalm: true };
  update({ offering: false, notice });
}

/** Moves that carry work, or that ended the game, stay as a variation. @param {Game} game */
function takenBack(game) {
  const last = lastOwnMove(game);
  if (!last?.parent) return game;
  const hasWork = subtree(game.tree, last.id).some(
    (node) => node.glyphs || proseOf(node.comment) || !isOnMainLine(game.tree, node.id),
  );
  const tree =
    hasWork || game.ending ? { ...game.tree, end: last.parent } : without(game.tree, last.id);
  return { ...game, tree, study: false, cursor: last.parent };
}

async function takeBack() {
  if (isRemote(state.game)) return void act({ offer: "take-back" });
  const over = ending();
  const question = `Take back the last move, and with it the result ${resultText(over?.result ?? "")}?`;
  if (over && !(await confirm(question, "Take back"))) return;
  update({ finishing: false, premove: null });
  // A game that has ended meanwhile keeps its result.
  enqueue(() => (ending() && !over ? undefined : revise(takenBack(state.game))));
}

export function startEndings() {
  onClick("#resign", resign);
  onClick("#draw", offerDraw);
  onClick("#take-back", takeBack);
  const offer = () => {
    const { game } = state;
    return { game: scoreOf(game, game.tree.end), side: other(people(game)[0]) };
  };
  slot(() => state.offering && isRunning() && offer(), askEngine, { offering: false });
}
