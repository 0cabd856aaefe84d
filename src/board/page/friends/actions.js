// What a player of a shared game can do, and what the status line says of it.

/** @import { Action, Proposal, Room } from "../model.js" */

import * as api from "../api.js";
import { SIDES, other } from "../board/pieces.js";
import { capitalised, messageOf, onClick } from "../dom.js";
import { isRemote, playerName, scoreOf } from "../game/game.js";
import { mainLine } from "../game/tree.js";
import { state, update } from "../state.js";
import { awaitNewGesture } from "../ui/gesture.js";
import { isFree } from "./dialogs.js";
import { host } from "./host.js";
import { send } from "./line.js";

/** @type {Record<Proposal, string>} */
const OFFERS = { draw: "a draw", "take-back": "a take-back", rematch: "a rematch" };

/** @param {Action} action */
export function act(action) {
  // The buttons are about to change places.
  awaitNewGesture();
  update({ notice: null });
  return send(action).catch((error) => {
    update({ pending: null, notice: { text: messageOf(error) } });
  });
}

/** It does not wait for the answer, which may be as long in coming as the connection. @param {string} token */
export async function sendMove(token) {
  const { game, live, room } = state;
  if (!room) return;
  const thought = Math.round(performance.now() - (room.shown ?? 0));
  const isUci = live.legal.some(({ uci }) => uci === token);
  const uci = isUci
    ? token
    : (await api.position(scoreOf(game, game.tree.end), token)).moves[0].uci;
  update({ pending: state.pending ?? live.legal.findLast((move) => move.uci === uci) });
  send({ move: { uci, step: room.game.step, thought } }).catch((error) => {
    // If the game has ended meanwhile, the status already says how.
    update({
      pending: null,
      notice: error.cause?.code === "over" ? null : { text: messageOf(error) },
    });
  });
}

/** The opponent's offer, if it is this player's to answer. */
export function offerToAnswer() {
  const { side, game } = state.room ?? {};
  return side && game?.offer && game.offer.by !== side ? game.offer.of : null;
}

/** Which of the buttons around the board a shared game has. */
export function sharedButtons() {
  const { game, room } = state;
  const isAsked = offerToAnswer() !== null;
  const isPlaying = isRemote(game) && !!room?.side && !isFree(room) && !isAsked;
  const hasMoved = mainLine(game.tree)
    .slice(room?.game.opening)
    .some(({ side }) => side === room?.side);
  const mayRematch = !!room && (!!room.next || (!!room.side && !room.game.names.includes(null)));
  return {
    ...{ hint: false, pause: false, accept: isAsked, decline: isAsked },
    ...(isRemote(game) && { finish: false, "mode-play": false, "mode-analyse": false }),
    "take-back": isPlaying && hasMoved,
    draw: isPlaying,
    resign: isRemote(game) && !!room?.side,
    swap: isPlaying && room.game.may_swap && room.side === state.live.turn,
    share: isRemote(game) && !!room,
    "take-seat": !!room && !room.side && isFree(room),
    rematch: !isRemote(game) && !game.analysing && mayRematch && !isAsked,
  };
}

/** Who has offered what. */
export function offerText() {
  const { offer } = state.room?.game ?? {};
  if (!offer) return null;
  const verb = offer.of === "take-back" ? "ask for" : "offer";
  if (offer.by === state.room?.side) return `You ${verb} ${OFFERS[offer.of]}.`;
  return `${playerName(state.game, offer.by)} ${verb.replace(/\w+/, "$&s")} ${OFFERS[offer.of]}.`;
}

export function connectionTrouble() {
  if (!isRemote(state.game)) return null;
  if (!host) return "This game is shared. To go on with it, start tabiya serve with --listen.";
  return state.isCutOff ? "The connection is lost, and is being tried again." : null;
}

/** @param {Room} room */
function otherTurnAdvice({ side, present, game }) {
  if (!side) return "You are watching.";
  const name = playerName(state.game, other(side));
  if (!present[SIDES.indexOf(other(side))])
    return `${name} is away, and can come back by the link.`;
  return game.may_swap
    ? `${name} may reply, or take your side.`
    : "You can make your next move now.";
}

/** Null on this player's own turn. @returns {[string, string] | null} */
export function sharedStatus() {
  const { game, room, live } = state;
  if (!room) return ["Connecting…", ""];
  if (isFree(room)) {
    return room.side
      ? ["Waiting for your friend", "The game starts when someone accepts your link."]
      : ["A seat is free", "Take it, or wait and watch."];
  }
  if (room.side === live.turn) return null;
  const turn = `${playerName(game, live.turn)} to ${live.placing ? "drop" : "move"}`;
  return [capitalised(turn), otherTurnAdvice(room)];
}

export function startSharedActions() {
  onClick("#accept", () => {
    const accept = offerToAnswer();
    if (accept) act({ accept });
  });
  onClick("#decline", () => act("decline"));
}
