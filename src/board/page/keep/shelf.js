// The list of stored games: opening, deleting and exporting them.

/** @import { Game } from "../model.js" */

import { SIDES } from "../board/pieces.js";
import { counted, download, find, html, messageOf, onClick } from "../dom.js";
import { adjust, open } from "../game/changes.js";
import { playerName, reasonOf, tagOf } from "../game/game.js";
import { numbered, resultText, spelled } from "../game/notes.js";
import { mainLine } from "../game/tree.js";
import { variantTitle } from "../rules/variants.js";
import { state } from "../state.js";
import { closeDialogs, showDialog } from "../ui/dialogs.js";
import { undoableRow } from "../ui/undoable.js";
import { toPgn } from "./pgn.js";
import { discard, shelvedGames } from "./store.js";

const OPENING_PLIES = 6;

/** How the game began, and how far it got. @param {Game} game */
function outline({ tree, fen }) {
  const line = mainLine(tree);
  const last = line.slice(OPENING_PLIES).at(-1);
  const moves = [...spelled(line.slice(0, OPENING_PLIES)), last && `… ${numbered(last)}`];
  return moves.filter(Boolean).join(" ") || (fen ?? "No moves");
}

/** A button that opens a game and closes its dialog. @param {Game} game */
export function gameButton(game) {
  const { tree, ending, clock, saved } = game;
  const trials = tree.nodes.size - 1 - mainLine(tree).length;
  const facts = [
    tagOf(game, "Event"),
    tagOf(game, "Round") && `round ${tagOf(game, "Round")}`,
    variantTitle(game.variant),
    clock && `${clock.initial / 60_000}+${clock.increment / 1000}`,
    ending ? reasonOf(game, ending.reason) : game.study ? "study" : "unfinished",
    trials > 0 && `${counted(trials, "move")} in variations`,
    saved
      ? new Date(saved).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" })
      : tagOf(game, "Date"),
  ];
  const isOnBoard = game.id === state.game.id && game.saved === state.game.saved;
  const click = () => (closeDialogs(), isOnBoard || open(game));
  return html(
    "button",
    { type: "button", class: "game", "aria-current": isOnBoard, click },
    html("b", {}, SIDES.map((side) => playerName(game, side)).join(" – ")),
    html("b", {}, ending && resultText(ending.result)),
    html("span", {}, outline(game)),
    html("small", {}, facts.filter(Boolean).join(" · ")),
  );
}

/** @param {Game} game */
function remove(game) {
  const restore = discard(game);
  // There may now be room for the game on the board.
  if (state.game.unsaved && state.game.id !== game.id) adjust(() => ({}));
  return restore;
}

function offerGames() {
  const games = shelvedGames();
  const rows = games.map((game) => undoableRow([gameButton(game)], () => remove(game)));
  // What was deleted can come back until the page is closed.
  find("#shelf").replaceChildren(...rows, ...document.querySelectorAll("#shelf .deleted"));
  find("#export-all").hidden = games.length === 0;
  find("#shelf-errors").replaceChildren();
  closeDialogs();
  showDialog("#games");
}

async function exportAll() {
  const [texts, errors] = [/** @type {string[]} */ ([]), find("#shelf-errors")];
  errors.replaceChildren();
  for (const game of shelvedGames().reverse()) {
    await toPgn(game).then(
      (pgn) => texts.push(pgn),
      (error) => errors.append(html("li", {}, `Left out ${outline(game)}: ${messageOf(error)}`)),
    );
  }
  download("tabiya-games.pgn", texts.join(""));
}

export function startShelf() {
  onClick("#open-games", offerGames);
  onClick("#resume", offerGames);
  onClick("#export-all", exportAll);
}
