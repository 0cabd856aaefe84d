// The keyboard: its shortcuts, and the box for typing a move.

import { find } from "../dom.js";
import { travel } from "../game/changes.js";
import { play } from "../game/moves.js";
import { STEPS, flip, switchLine } from "../game/steps.js";
import { isPremoving, planTyped } from "../play/premove.js";
import { state, update } from "../state.js";
import { deleteMove } from "../study/edits.js";
import { writeComment } from "../study/notes.js";
import { stopPractice } from "../study/practice.js";
import { cancel } from "./pointer.js";

const typed = find("#typed", HTMLInputElement);

/** What a move can start with. */
const FIRST_LETTER = /^[a-hkqrnpo0@]$/i;
/** What follows the `f` of a pawn's move. */
const AFTER_FILE = /^[1-8x]$/;

/** Whether the last key flipped the board. */
let hasFlipped = false;

/** @type {Record<string, () => unknown>} */
const ALWAYS = {
  Home: STEPS.first,
  ArrowLeft: STEPS.back,
  ArrowRight: STEPS.forward,
  End: STEPS.last,
  Enter: () => typed.focus(),
  f: flip,
};

/** @type {Record<string, () => unknown>} */
const IN_ANALYSIS = {
  ArrowUp: () => switchLine(-1),
  ArrowDown: () => switchLine(1),
  Delete: deleteMove,
  c: writeComment,
  "Ctrl+z": () => travel("undo"),
  "Ctrl+Z": () => travel("redo"),
  "Ctrl+y": () => travel("redo"),
};

/** Closes the innermost thing that is open. Dialogs do so themselves. @param {HTMLElement} focus */
function escape(focus) {
  const { choosing, selected, premove, preview, hint, notice } = state;
  if (choosing ?? selected ?? premove ?? preview ?? hint ?? notice) cancel();
  else if (focus.matches("input, textarea")) focus.blur();
  else if (state.practice) stopPractice();
  else update({ why: null });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target, key } = event;
  if (!state.game || !(target instanceof HTMLElement) || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  if (key === "Escape") return escape(target);
  const isStep = target === typed && !typed.value && /^(Arrow|Home|End)/.test(key);
  const ownKeys = `input, textarea, select${key === "Enter" ? ", button, a, summary" : ""}`;
  if (target.matches(ownKeys) && !isStep) return;
  const name = event.ctrlKey || event.metaKey ? `Ctrl+${key}` : key;
  const action = ALWAYS[name] ?? (state.game.analysing && IN_ANALYSIS[name]);
  const wasFile = hasFlipped && AFTER_FILE.test(name);
  hasFlipped = action === flip;
  if (action) {
    event.preventDefault();
    action();
  } else if (wasFile || FIRST_LETTER.test(name)) {
    // The key itself lands in the box. An `f` before it was no wish to flip the board after all.
    if (wasFile) flip();
    typed.value = wasFile ? "f" : "";
    typed.focus();
  }
}

/** @param {Event} event */
async function onTyped(event) {
  event.preventDefault();
  const token = typed.value.trim();
  const isTaken = token && (isPremoving() ? planTyped(token) : await play(token));
  // The next move may be under way by now.
  if (typed.value.trim() !== token) return;
  if (isTaken) typed.value = "";
  else typed.select();
}

export function startKeys() {
  addEventListener("keydown", onKey);
  find("#typing").addEventListener("submit", onTyped);
}
