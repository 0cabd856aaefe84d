// The dialog that starts a game.

/** @import { Game, Side } from "../model.js" */

import { readArmy } from "../api.js";
import { SIDES, other } from "../board/pieces.js";
import { find, html, messageOf, onClick } from "../dom.js";
import { open } from "../game/changes.js";
import { newGame, people } from "../game/game.js";
import { pathTo, plantLine } from "../game/tree.js";
import { isShelfEmpty, preference, setPreference } from "../keep/store.js";
import { listOdds, withOdds } from "../rules/odds.js";
import { state } from "../state.js";
import { closeDialogs, showDialog } from "../ui/dialogs.js";
import { savedArmies } from "./armies.js";
import { guidedGame } from "./guide.js";

const form = find("#new-game form", HTMLFormElement);

const choices = () =>
  /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));

function showWhatApplies() {
  const { opponent, variant } = choices();
  const hasArmies = variant !== "chess" && savedArmies().length > 0;
  find("#choose-side").hidden = opponent !== "engine";
  find("#choose-level").hidden = opponent === "friend" || opponent === "analysis";
  find("#choose-army").hidden = opponent !== "engine" || !hasArmies;
  find("#choose-odds").hidden = variant === "chess" || find("#choose-variant").hidden;
  find("#choose-clock").hidden = opponent === "analysis";
  find("#new-game-error").textContent = "";
}

/**
 * @param {Record<string, string>} [preset] choices to show instead of the last ones
 * @param {boolean} [fromHere] whether the new game carries on from the board
 */
export function offerNewGame(preset = {}, fromHere = false) {
  find("#choose-army select").replaceChildren(
    html("option", { value: "" }, "Its own choice"),
    ...savedArmies().map(({ name }) => html("option", { value: name }, name)),
  );
  for (const [name, value] of Object.entries({
    ...preference("new-game", {}),
    army: "",
    odds: "",
    ...preset,
  })) {
    const field = form.elements.namedItem(name);
    if (field instanceof RadioNodeList || field instanceof HTMLSelectElement) field.value = value;
  }
  find("#choose-variant").hidden = find("#set-up").hidden = fromHere;
  find("#new-game h2").textContent = fromHere ? "Play from here" : "New game";
  find("#resume").hidden = fromHere || state.game.tree.nodes.size > 1 || isShelfEmpty();
  showWhatApplies();
  closeDialogs();
  showDialog("#new-game");
}

/** The moves that lead to the board, without their notes. */
function movesSoFar() {
  const path = pathTo(state.game.tree, state.game.cursor);
  return plantLine(path.map(({ uci, san, number, side }) => ({ uci, san, number, side })));
}

/** @param {Game} game */
async function begin(game) {
  await open(game);
  closeDialogs();
  // Moves can be typed at once, but a phone's keyboard would cover the board.
  const hasKeyboard = matchMedia("(pointer: fine)").matches;
  if (hasKeyboard && !game.analysing) find("#typed").focus({ preventScroll: true });
}

/** What stands behind the first dialog: the game that its usual choices start. */
export const firstGame = () => newGame({ variant: "equinox", levels: { white: null, black: 3 } });

/** The same game again, with the colours changed. */
function rematch() {
  const { variant, fen, clock, army, levels, bottom } = state.game;
  const turned = people(state.game).length === 1 ? other(people(state.game)[0]) : bottom;
  const changed = { white: levels.black, black: levels.white };
  return begin(newGame({ variant, fen, clock, army, levels: changed, bottom: turned }));
}

async function start() {
  const { variant: even, odds, opponent, side, level, clock, army: armyName } = choices();
  const variant = odds && !find("#choose-odds").hidden ? await withOdds(even, odds) : even;
  const army = savedArmies().find(({ name }) => name === armyName && !find("#choose-army").hidden);
  // An army that was saved in one variant may break the rules of another.
  if (army) await readArmy(variant, new Blob([army.text]));
  setPreference("new-game", choices());
  const yours = SIDES.find((known) => known === side) ?? SIDES[Math.floor(Math.random() * 2)];
  const levelOf = (/** @type {Side} */ seat) =>
    opponent === "watch" || (opponent === "engine" && seat !== yours) ? Number(level) : null;
  const study = opponent === "analysis";
  const [minutes, seconds] = clock.split("+").map(Number);
  const game = newGame({
    ...{ variant, study, analysing: study, army: army ?? null },
    levels: { white: levelOf("white"), black: levelOf("black") },
    clock: clock && !study ? { initial: minutes * 60_000, increment: seconds * 1000 } : null,
    bottom: opponent === "engine" ? yours : "white",
    ...(find("#choose-variant").hidden && { fen: state.game.fen, tree: movesSoFar() }),
  });
  await begin(game);
}

export function startLobby() {
  listOdds();
  form.addEventListener("change", showWhatApplies);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    start().catch((error) => (find("#new-game-error").textContent = messageOf(error)));
  });
  onClick("#open-new-game", offerNewGame);
  onClick("#rematch", rematch);
  onClick("#learn", () => begin(guidedGame()));
  onClick("#play-from-here", () => {
    offerNewGame({ variant: state.game.variant, side: state.shown.turn }, true);
  });
}
