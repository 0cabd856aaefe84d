// Which buttons are on offer around the board, and those that step through the game.

import { find, onClick, setText } from "../dom.js";
import { sharedButtons } from "../friends/actions.js";
import { hasEngine } from "../friends/line.js";
import { isAtEnd, isRemote, lastOwnMove, people } from "../game/game.js";
import { STEPS, flip, leaveVariation, nextNode, setAnalysing } from "../game/steps.js";
import { isOnMainLine } from "../game/tree.js";
import { pieStage } from "../play/openings.js";
import { ending, isEnginesTurn, onChange, state, update } from "../state.js";

function draw() {
  const { game, shown, finishing, paused, practice, offering } = state;
  document.body.classList.toggle("analysing", game.analysing);
  document.body.classList.toggle("practising", !!practice);

  const isPlayer = !game.analysing && people(game).length > 0;
  const isPlaying = isPlayer && !ending();
  const offered = {
    finish: hasEngine && shown.placing && !shown.ending && (game.analysing || isPlaying),
    hint: hasEngine && isPlaying,
    swap: isPlaying && !isEnginesTurn() && pieStage(game, state.live) === "choose",
    "take-back": isPlayer,
    draw: isPlaying,
    resign: isPlaying,
    pause: !game.analysing && (!isPlayer || paused) && !ending(),
    rematch: !game.analysing && !!ending(),
    "go-review": hasEngine && !game.analysing && !!ending(),
    "leave-variation": !isOnMainLine(game.tree, game.cursor),
    "play-from-here": game.analysing && !shown.ending,
    "edit-position": game.analysing,
    "open-armies": game.variant !== "chess" && (game.analysing || !!ending()),
    ...{ accept: false, decline: false, share: false, "take-seat": false },
    ...{ "mode-play": true, "mode-analyse": true },
    ...(game.shared && (isRemote(game) || ending()) && sharedButtons()),
  };
  for (const [id, isOffered] of Object.entries(offered)) find(`#${id}`).hidden = !isOffered;

  const atStart = game.cursor === game.tree.root;
  const disabled = {
    first: atStart,
    back: atStart,
    forward: !nextNode(game),
    last: isAtEnd(game) || !nextNode(game),
    "take-back": !lastOwnMove(game),
    hint: isEnginesTurn() || !isAtEnd(game),
    draw: offering || isEnginesTurn(),
  };
  for (const [id, isOff] of Object.entries(disabled)) {
    find(`#${id}`, HTMLButtonElement).disabled = isOff;
  }
  setText(find("#finish"), finishing ? "Stop placing" : "Finish placing");
  setText(find("#resign"), state.room?.game.names.includes(null) ? "Withdraw" : "Resign");
  setText(find("#pause"), paused ? "Resume" : "Pause");
  find("#mode-play").ariaPressed = String(!game.analysing);
  find("#mode-analyse").ariaPressed = String(game.analysing);
  find("#typed", HTMLInputElement).placeholder = shown.placing ? "Type N@f3" : "Type Nf3";
}

export function startControls() {
  for (const [id, step] of Object.entries(STEPS)) onClick(`#${id}`, step);
  onClick("#flip", flip);
  onClick("#finish", () => update({ finishing: !state.finishing, selected: null, premove: null }));
  onClick("#pause", () => update({ paused: !state.paused, notice: null }));
  onClick("#leave-variation", leaveVariation);
  onClick("#mode-play", () => setAnalysing(false));
  onClick("#mode-analyse", () => state.game.analysing || setAnalysing(true));
  onChange(draw);
}
