// The dialog that starts a game.

/** @import { Army, Game, Node, Side } from "../model.js" */

import { readArmy } from "../api.js";
import { SIDES, other } from "../board/pieces.js";
import { find, html, messageOf, onClick } from "../dom.js";
import { act } from "../friends/actions.js";
import { host } from "../friends/host.js";
import { hasEngine, invite } from "../friends/line.js";
import { enter, enterRematch } from "../friends/mirror.js";
import { open } from "../game/changes.js";
import { newGame, people, scoreOf } from "../game/game.js";
import { mainLine, pathTo, plantLine } from "../game/tree.js";
import { isShelfEmpty, preference, setPreference } from "../keep/store.js";
import { listOdds, withOdds } from "../rules/odds.js";
import { state } from "../state.js";
import { closeDialogs, showDialog } from "../ui/dialogs.js";
import { armiesFor } from "./armies.js";
import { guidedGame } from "./guide.js";
import { BOOK_VARIANT, evenOpening } from "./openings.js";

const form = find("#new-game form", HTMLFormElement);

/** @type {Promise<unknown> | null} */
let starting = null;

const choices = () =>
  /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));

/** @type {(name: string, value: string) => HTMLInputElement} */
const radio = (name, value) => find(`#new-game [name=${name}][value=${value}]`, HTMLInputElement);

/** Takes a choice off the menu, or puts it back. @type {(choice: HTMLInputElement, isOffered: boolean, instead: HTMLInputElement) => void} */
function offer(choice, isOffered, instead) {
  choice.disabled = !isOffered;
  if (choice.checked && !isOffered) instead.checked = true;
}

const isByLink = () => choices().opponent === "friend" && choices().where === "link";

/** @type {(variant: string, chosen: string) => void} */
function listArmies(variant, chosen) {
  const option = (/** @type {Army} */ { name }) =>
    html("option", { value: name, selected: name === chosen }, name);
  const own = html("option", { value: "" }, "Its own choice");
  find("#choose-army select").replaceChildren(own, ...armiesFor(variant).map(option));
}

function showWhatApplies() {
  for (const value of ["engine", "watch"])
    offer(radio("opponent", value), hasEngine, radio("opponent", "friend"));
  offer(radio("where", "link"), host !== null, radio("where", "here"));
  const hasBook = choices().variant === BOOK_VARIANT && !choices().odds;
  offer(radio("opening", "even"), hasBook, radio("opening", "usual"));
  const { opponent, variant } = choices();
  const hasOwnSide = opponent === "engine" || isByLink();
  const hasArmies = variant !== "chess" && armiesFor(variant).length > 0;
  listArmies(variant, choices().army);
  find("#choose-side").hidden = !hasOwnSide;
  find("#choose-where").hidden = opponent !== "friend" || !host;
  find("#how-to-share").hidden = opponent !== "friend" || !!host;
  find("#choose-name").hidden = !isByLink();
  find("#choose-opening").hidden =
    !hasOwnSide || variant === "chess" || find("#choose-variant").hidden;
  find("#start").textContent = isByLink() ? "Invite" : "Start";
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
  listArmies("", "");
  for (const [name, value] of Object.entries({
    ...preference("new-game", {}),
    name: preference("name", ""),
    army: "",
    odds: "",
    ...preset,
  })) {
    const field = form.elements.namedItem(name);
    if (field && "value" in field) field.value = value;
  }
  find("#choose-variant").hidden = find("#set-up").hidden = fromHere;
  find("#new-game h2").textContent = fromHere ? "Play from here" : "New game";
  find("#resume").hidden = fromHere || state.game.tree.nodes.size > 1 || isShelfEmpty();
  showWhatApplies();
  closeDialogs();
  showDialog("#new-game");
}

/** A tree of these moves, without their notes. @param {Node[]} path */
const bare = (path) =>
  plantLine(path.map(({ uci, san, number, side }) => ({ uci, san, number, side })));

/** Where the game starts, and under what rule. @returns {Promise<Partial<Game>>} */
async function chosenStart() {
  const { fen, tree, cursor } = state.game;
  if (find("#choose-variant").hidden) return { fen, tree: bare(pathTo(tree, cursor)) };
  const opening = find("#choose-opening").hidden ? "usual" : choices().opening;
  if (opening !== "even") return opening === "pie" ? { pie: "on" } : {};
  const drops = await evenOpening();
  return { tree: plantLine(drops), opening: drops.length };
}

/** @type {(game: Game, side: Side, name: string) => Promise<unknown>} */
async function share(game, side, name) {
  setPreference("name", name);
  const terms = { game: scoreOf(game, game.tree.end), clock: game.clock, pie: !!game.pie };
  return enter(await invite({ ...terms, side, name }));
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
export const firstGame = () =>
  newGame({ variant: "equinox", levels: { white: null, black: hasEngine ? 3 : null } });

/** The same game again, with the colours changed. */
function rematch() {
  if (state.room) return state.room.next ? enterRematch(state.room) : act({ offer: "rematch" });
  const { variant, fen, clock, army, levels, bottom, opening = 0, pie } = state.game;
  const start = {
    tree: bare(mainLine(state.game.tree).slice(0, opening)),
    opening,
    pie: pie && /** @type {const} */ ("on"),
  };
  const turned = people(state.game).length === 1 ? other(people(state.game)[0]) : bottom;
  const changed = { white: levels.black, black: levels.white };
  return begin(newGame({ ...start, variant, fen, clock, army, levels: changed, bottom: turned }));
}

async function start() {
  const { variant: even, odds, opponent, side, level, clock, army: armyName, name } = choices();
  const variant = odds && !find("#choose-odds").hidden ? await withOdds(even, odds) : even;
  const army = armiesFor(even).find((it) => it.name === armyName && !find("#choose-army").hidden);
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
    ...(await chosenStart()),
  });
  await (isByLink() ? share(game, yours, name) : begin(game));
}

export function startLobby() {
  listOdds();
  find("#learn").hidden = !hasEngine;
  form.addEventListener("change", showWhatApplies);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // A second press must not send a second invitation.
    starting ??= start()
      .catch((error) => (find("#new-game-error").textContent = messageOf(error)))
      .finally(() => (starting = null));
  });
  onClick("#open-new-game", offerNewGame);
  onClick("#rematch", rematch);
  onClick("#learn", () => begin(guidedGame()));
  onClick("#play-from-here", () => {
    offerNewGame({ variant: state.game.variant, side: state.shown.turn }, true);
  });
}
