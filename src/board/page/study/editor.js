// The position editor. The server says what is left in hand, and which rule a position breaks.

/** @import { Arranged, Gesture, Piece } from "../model.js" */

import * as api from "../api.js";
import { Board } from "../board/board.js";
import { Grip } from "../board/grip.js";
import { Hand } from "../board/hand.js";
import { SIDES, isInHand, piecesOf } from "../board/pieces.js";
import { capitalised, find, messageOf, onClick } from "../dom.js";
import { open } from "../game/changes.js";
import { newGame } from "../game/game.js";
import { keepDraft, tabDraft } from "../keep/store.js";
import { offerNewGame } from "../play/lobby.js";
import { state } from "../state.js";
import { closeDialogs, showDialog } from "../ui/dialogs.js";

/** @typedef {{variant: string, turn: string, castling: string, pieces: Record<string, Piece>}} Draft */

const form = find("#editor form", HTMLFormElement);
const variant = find("#editor-variant", HTMLSelectElement);
const turn = find("#editor-turn", HTMLSelectElement);
const rights = [...form.querySelectorAll("input")];
const board = new Board(find("#editor-board"));
const palettes = SIDES.map((side) => new Hand(find(`#palette-${side}`), side));

/** @type {Record<string, Piece>} */
let pieces = {};
/** What a press on a square puts there. @type {Piece | null} */
let brush = null;
let wasBrush = false;
/** The server's word on the position, once it has come. @type {Arranged | null} */
let verdict = null;
/** Work that is no game yet. The editor comes back to it, however it was closed. */
let draft = /** @type {Draft | null} */ (tabDraft("position"));

/** @param {Draft | null} value */
function setDraft(value) {
  keepDraft("position", (draft = value));
  if (!value) find("#editor-resumed").hidden = true;
}

function draw() {
  const isPlacing = turn.value === "placing";
  const refused = verdict?.square ? [verdict.square] : [];
  board.set({ pieces, slides: false, held: brush, marks: { broken: refused } });
  // No slot is ever empty, so that a rule can be broken and named.
  const count = (/** @type {Piece} */ piece) => (isPlacing && verdict?.hands[piece]) || 1;
  const counts = Object.fromEntries(SIDES.flatMap(piecesOf).map((piece) => [piece, count(piece)]));
  for (const palette of palettes) palette.set({ counts, selected: brush });
  for (const right of rights) right.disabled = isPlacing;
  for (const button of form.querySelectorAll("footer button")) {
    button.toggleAttribute("disabled", !verdict || !!verdict.fault);
  }
}

/** @type {(changed: Record<string, Piece>, isWork?: boolean) => Promise<void>} */
async function arrange(changed, isWork = true) {
  const asked = (pieces = { ...changed });
  verdict = verdict && { ...verdict, fault: "…" };
  draw();
  const castling = rights.flatMap((right) => (right.checked ? right.value : [])).join("");
  setDraft(isWork ? { variant: variant.value, turn: turn.value, castling, pieces } : null);
  const side = SIDES.find((known) => known === turn.value) ?? null;
  const answer = await api
    .arrange({ variant: variant.value, board: asked, turn: side, castling })
    .catch((error) => ({ fen: "", hands: {}, square: null, fault: messageOf(error) }));
  if (pieces !== asked) return;
  verdict = answer;
  const line = find("#editor-verdict");
  line.textContent = answer.fault ? `${capitalised(answer.fault)}.` : answer.fen;
  line.className = answer.fault ? "error" : "";
  draw();
}

/** @param {string} square */
const cleared = (square) =>
  Object.fromEntries(Object.entries(pieces).filter(([at]) => at !== square));

/** @type {(place: string) => Piece | null} */
function press(place) {
  if (isInHand(place)) {
    [wasBrush, brush] = [brush === place, place];
    draw();
    return place;
  }
  if (pieces[place]) return pieces[place];
  if (brush) arrange({ ...pieces, [place]: brush });
  return null;
}

/** A click on a piece removes it, or replaces it by another. @type {(place: string, wasDragged: boolean) => void} */
function putBack(place, wasDragged) {
  if (wasDragged) return;
  if (!isInHand(place)) {
    arrange(brush && brush !== pieces[place] ? { ...pieces, [place]: brush } : cleared(place));
  } else if (wasBrush) putDown();
}

function putDown() {
  brush = null;
  draw();
}

/** @param {Gesture} gesture */
const drop = ({ from, to }) => arrange({ ...cleared(from), [to]: pieces[from] ?? from });

/** @type {(position: Pick<typeof state.shown, "board" | "placing" | "turn" | "fen">) => void} */
function edit(position) {
  turn.value = position.placing ? "placing" : position.turn;
  // A variant that castles with other rooks names them by their files.
  const held = position.fen.split(" ")[2].replace(/[E-H]/, "K").replace(/[A-D]/, "Q");
  const letters = held.replace(/[e-h]/, "k").replace(/[a-d]/, "q");
  for (const right of rights) right.checked = letters.includes(right.value);
  arrange(position.board, false);
}

const restart = async () =>
  edit(await api.position({ variant: variant.value, fen: null, moves: [] }));

/** @param {Draft} kept */
function resume(kept) {
  // Its rules may be on offer no longer.
  if ([...variant.options].some(({ value }) => value === kept.variant))
    variant.value = kept.variant;
  turn.value = kept.turn;
  for (const right of rights) right.checked = kept.castling.includes(right.value);
  arrange(kept.pieces);
}

/** @param {string} name */
async function offerEditor(name) {
  [variant.value, brush, verdict] = [name, null, null];
  board.set({ bottom: state.game.bottom });
  find("#editor-resumed").hidden = !draft;
  if (draft) resume(draft);
  else if (name === state.game.variant) edit(state.shown);
  else await restart();
  closeDialogs();
  showDialog("#editor");
}

/** @param {boolean} toPlay */
async function finish(toPlay) {
  closeDialogs();
  const fields = { variant: variant.value, fen: verdict?.fen ?? null, bottom: state.game.bottom };
  const isOpened = await open(newGame({ ...fields, study: true, analysing: true }));
  if (isOpened) setDraft(null);
  if (isOpened && toPlay) offerNewGame({ variant: fields.variant, side: state.shown.turn }, true);
}

export function startEditor() {
  const discard = (/** @type {string} */ from) => arrange(cleared(from));
  new Grip(find("#editor-table"), { press, putBack, drop, discard, cancel: putDown });
  form.addEventListener("change", ({ target }) => {
    if (target === variant && variant.value === "chess" && turn.value === "placing") {
      turn.value = "white";
    }
    arrange(pieces);
  });
  onClick("#editor-clear", () => arrange({}));
  onClick("#editor-discard", () => ((variant.value = state.game.variant), edit(state.shown)));
  onClick("#editor-start", restart);
  onClick("#editor-analyse", () => finish(false));
  onClick("#editor-play", () => finish(true));
  onClick("#edit-position", () => offerEditor(state.game.variant));
  onClick("#set-up", () => offerEditor(find("#variants :checked", HTMLInputElement).value));
}
