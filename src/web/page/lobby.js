// The dialogs that start a game or take up an earlier one.

/** @import { Game, Side } from "./model.js" */

import { open } from "./actions.js";
import { find, html, onClick } from "./dom.js";
import { SIDES, newGame, numbered, playerName, shownMoves } from "./game.js";
import { variantTitle } from "./rules.js";
import { state } from "./state.js";
import { discard, preference, setPreference, shelvedGames } from "./store.js";

const dialog = find("#new-game", HTMLDialogElement);
const form = find("#new-game form", HTMLFormElement);

const choices = () =>
  /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));

function showWhatApplies() {
  const { opponent } = choices();
  find("#choose-side").hidden = opponent !== "engine";
  find("#choose-level").hidden = opponent === "friend" || opponent === "analysis";
  find("#choose-clock").hidden = opponent === "analysis";
}

/** @param {boolean} [fromHere] whether the new game carries on from the board */
export function offerNewGame(fromHere = false) {
  const remembered = Object.entries(preference("new-game", {}));
  const { game, shown } = state;
  const carried = fromHere ? Object.entries({ variant: game.variant, side: shown.turn }) : [];
  for (const [name, value] of [...remembered, ...carried]) {
    const field = form.elements.namedItem(name);
    if (field instanceof RadioNodeList) field.value = value;
  }
  find("#choose-variant").hidden = fromHere;
  find("#new-game h2").textContent = fromHere ? "Play from here" : "New game";
  find("#resume").hidden = fromHere || game.moves.length > 0 || shelvedGames().length === 0;
  showWhatApplies();
  dialog.showModal();
}

function start() {
  const { variant, opponent, side, level, clock } = choices();
  setPreference("new-game", choices());
  const yours = SIDES.find((known) => known === side) ?? SIDES[Math.floor(Math.random() * 2)];
  const levelOf = (/** @type {Side} */ seat) =>
    opponent === "watch" || (opponent === "engine" && seat !== yours) ? Number(level) : null;
  const analysing = opponent === "analysis";
  const [minutes, seconds] = clock.split("+").map(Number);
  const moves = shownMoves(state.game).map((ply) => ({ ...ply, clock: undefined }));
  open(
    newGame({
      variant,
      levels: { white: levelOf("white"), black: levelOf("black") },
      clock: clock && !analysing ? { initial: minutes * 60_000, increment: seconds * 1000 } : null,
      bottom: opponent === "engine" ? yours : "white",
      analysing,
      ...(find("#choose-variant").hidden && { fen: state.game.fen, moves }),
    }),
  );
}

/** A button that opens a game and closes its dialog. @param {Game} game */
export function gameButton(game) {
  const facts = [
    variantTitle(game.variant),
    game.moves.length > 0 && numbered(game.moves[game.moves.length - 1]),
    game.ending?.result ?? "unfinished",
    game.saved &&
      new Date(game.saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
  ];
  const click = () => {
    find("dialog[open]", HTMLDialogElement).close();
    open(game);
  };
  return html(
    "button",
    { type: "button", class: "game", click },
    html("b", {}, SIDES.map((side) => playerName(game, side)).join(" – ")),
    html("small", {}, facts.filter(Boolean).join(" · ")),
  );
}

function listGames() {
  const rows = shelvedGames().map((game) => {
    const remove = () => (discard(game), listGames());
    return html("li", {}, gameButton(game), html("button", { click: remove }, "Delete"));
  });
  find("#shelf").replaceChildren(...rows);
}

function offerGames() {
  dialog.close();
  listGames();
  find("#games", HTMLDialogElement).showModal();
}

export function listenToLobby() {
  form.addEventListener("change", showWhatApplies);
  form.addEventListener("submit", start);
  onClick("#open-new-game", offerNewGame);
  onClick("#again", offerNewGame);
  onClick("#play-from-here", () => offerNewGame(true));
  onClick("#open-games", offerGames);
  onClick("#resume", offerGames);
}
