// Keeps the game on the board the same as the server's, until it ends and is the player's to study.

/** @import { Game, Room } from "../model.js" */

import * as api from "../api.js";
import { SIDES } from "../board/pieces.js";
import { capitalised, messageOf } from "../dom.js";
import { enqueue, open, show } from "../game/changes.js";
import { isAtEnd, isRemote, nearestIn, newGame } from "../game/game.js";
import { withClock } from "../game/notes.js";
import { remember } from "../game/positions.js";
import { slot } from "../game/slot.js";
import { mainLine, withMove, withNotes, without } from "../game/tree.js";
import { preference, shelvedGame } from "../keep/store.js";
import { state, update } from "../state.js";
import { closeDialogs } from "../ui/dialogs.js";
import { offerSeat } from "./dialogs.js";
import { host } from "./host.js";
import { follow, glance, keepToken, tokenOf, tryToken } from "./line.js";

/** @type {(game: Game, room: Room) => Promise<Game["tree"]>} */
async function treeOf({ tree, variant, fen }, { game: { moves: score, times, opening } }) {
  const [moves, line] = [score.split(" ").filter(Boolean), mainLine(tree)];
  const fork = line.findIndex((node, ply) => node.uci !== moves[ply]);
  const kept = fork < 0 ? line.length : fork;
  if (fork >= 0) tree = without(tree, line[fork].id);
  if (kept === moves.length) return tree;
  const position = await api.replay({ variant, fen, moves });
  for (let ply = kept; ply < moves.length; ply++) {
    const [grown, end] = withMove(tree, tree.end, position.moves[ply]);
    const left = times[ply - opening];
    const comment = withClock("", left && Math.round(left / 100) * 100);
    tree = { ...withNotes(grown, end, { comment }), end };
  }
  remember(tree.end, Promise.resolve(position));
  return tree;
}

/** @type {(game: Game, room: Room) => Promise<Game>} */
async function mirrored(game, room) {
  const [{ id, side }, { names, ending }] = [room, room.game];
  const tree = await treeOf(game, room);
  /** @type {[string, string][]} */
  const players = SIDES.map((seat, at) => [capitalised(seat), names[at] || "?"]);
  const tags = [...game.tags.filter(([name]) => name === "Date"), ...players];
  const isSameSeat = side === game.shared?.side;
  return {
    ...game,
    tree,
    ending,
    tags: isSameSeat && String(tags) === String(game.tags) ? game.tags : tags,
    shared: { id, side, isOver: ending !== null },
    bottom: isSameSeat ? game.bottom : (side ?? game.bottom),
    cursor: isAtEnd(game) || ending ? tree.end : nearestIn(tree, game),
  };
}

/**
 * Puts a shared game on the board.
 * @param {string} id
 * @param {string | null} [token] of a seat that this browser may not have yet
 */
export async function enter(id, token) {
  if (!host) throw new Error("this page shares no games");
  if (!/^[0-9a-f]{16}( [0-9a-f]{32})?$/.test(token ? `${id} ${token}` : id)) {
    throw new Error("it is cut short or damaged");
  }
  if (token) tryToken(id, token);
  const kept = shelvedGame(`shared-${id}`);
  if (kept && !isRemote(kept)) return (closeDialogs(), open(kept));
  const room = await glance(id);
  const { variant, fen, clock } = room.game;
  const fresh = newGame({ id: `shared-${id}`, variant, fen, clock, unsaved: true });
  const isOpened = await open(await mirrored(kept ?? fresh, room));
  closeDialogs();
  if (isOpened) offerSeat(room);
  return isOpened;
}

/** @param {Room} room */
export function enterRematch({ next }) {
  if (!next) return;
  if (next.token) keepToken(next.id, next.token);
  enter(next.id).catch((error) => update({ notice: { text: messageOf(error) } }));
}

/** @param {Room} heard */
async function catchUp(heard) {
  const { game, room: before } = state;
  const token = tokenOf(heard.id);
  if (heard.side && token && !preference(`seat:${heard.id}`, null)) keepToken(heard.id, token);
  if (!isRemote(game)) {
    update({ room: heard });
    if (before && !before.next && (heard.side || !game.analysing)) enterRematch(heard);
    return;
  }
  // Another tab has seen the end, and may have made notes since.
  const kept = shelvedGame(game.id);
  if (kept && !isRemote(kept)) return void open(kept);
  const changed = await mirrored(game, heard);
  const isSameTurn = before?.game.step === heard.game.step && !changed.ending;
  const room = { ...heard, shown: isSameTurn ? before.shown : performance.now() };
  const goesOn =
    changed.tree.nodes.has(game.tree.end) && heard.side === game.shared?.side && !changed.ending;
  await show(changed, {
    room,
    isCutOff: false,
    ...(isSameTurn && { pending: state.pending, notice: state.notice }),
    // A piece that was picked up in the opponent's time stays in the player's fingers.
    ...(goesOn ? { selected: state.pending ? null : state.selected } : { premove: null }),
  });
}

/** @param {Game} game @returns {Game} */
function studyCopy({ id, variant, fen, tags, tree, cursor, bottom }) {
  const copy = { id: `${id}-${mainLine(tree).length}`, variant, fen, tags, tree, cursor, bottom };
  const ending = { result: "*", reason: "The server no longer has this game" };
  return shelvedGame(copy.id) ?? newGame({ ...copy, ending, unsaved: true });
}

/** @type {(request: {id: string}, signal: AbortSignal) => Promise<void>} */
async function attend({ id }, signal) {
  /** States that come faster than they are drawn are skipped. @type {Room | null} */
  let latest = null;
  const onRoom = (/** @type {Room} */ room) => {
    latest = room;
    enqueue(() => (signal.aborted || latest !== room ? undefined : catchUp(room)));
  };
  const onCut = () =>
    isRemote(state.game) && enqueue(async () => signal.aborted || update({ isCutOff: true }));
  try {
    await follow(id, signal, onRoom, onCut);
  } catch (error) {
    if (signal.aborted || !isRemote(state.game)) return;
    // The server may only have been started on another folder, so the game itself is left as it is.
    await open(studyCopy(state.game));
    update({ notice: { text: `${messageOf(error)} This is a copy, to study.`, isCalm: true } });
  }
}

export function startMirror() {
  // A game that is opened again has another root, and needs to be told everything again.
  const wanted = () =>
    state.game.shared && { id: state.game.shared.id, root: state.game.tree.root };
  slot(() => (host && wanted()) ?? null, attend);
}
