// The status line, the buttons around the board and the keyboard.

import * as actions from "./actions.js";
import { capitalised, find, html, onClick, redraw } from "./dom.js";
import { isAtEnd, lineOf, people, takeBackPoint } from "./game.js";
import { cancel } from "./pointer.js";
import { ending, isEnginesTurn, state, update } from "./state.js";

/** How long Resign waits for its second click. */
const CONFIRM_MS = 3000;

/** @type {Record<string, () => unknown>} */
const STEPS = {
  first: () => actions.step(-Infinity),
  back: () => actions.step(-1),
  forward: () => actions.step(1),
  last: () => actions.step(Infinity),
};

/** @type {Record<string, () => unknown>} */
const KEYS = {
  Home: STEPS.first,
  ArrowLeft: STEPS.back,
  ArrowRight: STEPS.forward,
  End: STEPS.last,
  Escape: cancel,
  Enter: () => find("#typed").focus(),
  f: actions.flip,
};

const shownEnding = () => (isAtEnd(state.game) ? ending() : state.shown.ending);

/** A headline, and a line of advice. @returns {[string, string]} */
function status() {
  const { game, shown, paused, finishing } = state;
  const over = shownEnding();
  const toMove = `${capitalised(shown.turn)} to ${shown.placing ? "drop" : "move"}`;
  if (over) return [over.result.replaceAll("1/2", "½").replace("-", "–"), over.reason];
  if (finishing) return ["Placing the rest…", "Tabiya makes the remaining drops."];
  if (game.analysing)
    return [toMove, game.branch ? "You are trying another line." : "Try any move."];
  if (!isAtEnd(game)) return ["Looking back", "Go to the last move to play on."];
  if (paused) return ["Paused", toMove];
  if (isEnginesTurn()) return ["Tabiya is thinking…", toMove];
  const headline = people(game).length === 1 ? "Your turn" : toMove;
  if (shown.placing)
    return [headline, "Drag a piece from the hand, or click it and then a square."];
  if (shown.check) return [headline, "Check!"];
  const hasJustBegun = game.moves.slice(-2).some((ply) => ply.san.includes("@"));
  return [headline, hasJustBegun ? "Both hands are empty. From here on it is chess." : ""];
}

export function drawControls() {
  const { game, shown, notice, finishing, paused } = state;
  const [headline, advice] = status();
  const line = find("#status");
  line.className = notice ? "refusal" : shownEnding() ? "over" : "";
  redraw(line, [headline, advice, notice], () => [
    html("strong", {}, headline),
    html("span", {}, notice?.text ?? advice),
  ]);
  document.title = `${headline} · Tabiya`;
  document.body.classList.toggle("analysing", game.analysing);

  const isPlaying = !game.analysing && people(game).length > 0;
  const offered = {
    finish: shown.placing && !shown.ending && (game.analysing || (isPlaying && !ending())),
    "take-back": isPlaying,
    resign: isPlaying && !ending(),
    pause: !game.analysing && !isPlaying && !ending(),
    again: !game.analysing && !!ending(),
    "leave-branch": !!game.branch,
    "play-from-here": game.analysing && !shown.ending,
  };
  for (const [id, isOffered] of Object.entries(offered)) find(`#${id}`).hidden = !isOffered;
  const [atStart, atEnd] = [game.cursor === 0, game.cursor === lineOf(game).length];
  const disabled = { first: atStart, back: atStart, forward: atEnd, last: atEnd };
  for (const [id, isOff] of Object.entries({ ...disabled, "take-back": takeBackPoint(game) < 0 })) {
    find(`#${id}`, HTMLButtonElement).disabled = isOff;
  }
  const forWhom = people(game).length === 2 && !game.analysing ? "us" : "me";
  find("#finish").textContent = finishing ? "Stop placing" : `Finish placing for ${forWhom}`;
  find("#pause").textContent = paused ? "Resume" : "Pause";
  find("#mode-play").ariaPressed = String(!game.analysing);
  find("#mode-analyse").ariaPressed = String(game.analysing);
  find("#typed", HTMLInputElement).placeholder = shown.placing ? "Type N@f3" : "Type Nf3";
}

function resign() {
  const button = find("#resign");
  const arm = (/** @type {boolean} */ isArmed) => {
    button.classList.toggle("danger", isArmed);
    button.textContent = isArmed ? "Really resign?" : "Resign";
  };
  const isConfirmed = button.classList.contains("danger");
  arm(!isConfirmed);
  if (isConfirmed) actions.resign();
  else setTimeout(() => arm(false), CONFIRM_MS);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const isTaken = event.key === "Enter" ? "input, button, summary, a" : "input";
  if (event.target instanceof Element && event.target.matches(isTaken)) return;
  if (event.ctrlKey || event.metaKey || event.altKey || !(event.key in KEYS)) return;
  if (document.querySelector("dialog[open]")) return;
  event.preventDefault();
  KEYS[event.key]();
}

export function listenToControls() {
  for (const [id, step] of Object.entries(STEPS)) onClick(`#${id}`, step);
  onClick("#flip", actions.flip);
  onClick("#take-back", actions.takeBack);
  onClick("#resign", resign);
  onClick("#finish", () => update({ finishing: !state.finishing, selected: null, premove: null }));
  onClick("#pause", () => update({ paused: !state.paused }));
  onClick("#leave-branch", () => {
    const { branch, moves } = state.game;
    actions.goTo(Math.min(moves.length, (branch?.from ?? 0) + 1));
  });
  onClick("#mode-play", () => actions.setAnalysing(false));
  onClick("#mode-analyse", () => state.game.analysing || actions.setAnalysing(true));
  addEventListener("keydown", onKey);
  find("#typing").addEventListener("submit", async (event) => {
    event.preventDefault();
    const input = find("#typed", HTMLInputElement);
    const token = input.value.trim();
    if (token && (await actions.play(token))) input.value = "";
    else input.select();
  });
}
