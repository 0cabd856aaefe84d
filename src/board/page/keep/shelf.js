// The list of stored games: opening, deleting, exporting and importing them.

/** @import { Game } from "../model.js" */

import { SIDES } from "../board/pieces.js";
import { counted, download, find, html, messageOf, onClick, onFile } from "../dom.js";
import { adjust, open } from "../game/changes.js";
import { playerName, reasonOf, tagOf } from "../game/game.js";
import { numbered, resultText, spelled } from "../game/notes.js";
import { mainLine } from "../game/tree.js";
import { variantTitle } from "../rules/variants.js";
import { onChange, state } from "../state.js";
import { closeDialogs, confirm, showDialog } from "../ui/dialogs.js";
import { awaitNewGesture } from "../ui/gesture.js";
import { undoableRow } from "../ui/undoable.js";
import { exportCollection, importCollection } from "./backup.js";
import { toPgn } from "./pgn.js";
import {
  deletedGames,
  emptyBin,
  onOtherTab,
  setDeleted,
  shelfIndex,
  shelvedGame,
  shelvedGames,
} from "./store.js";

const OPENING_PLIES = 6;

/** Which games the rows were drawn for. */
let listedIndex = "";

/** How the game began, and how far it got. @param {Game} game */
function outline({ tree, fen }) {
  const line = mainLine(tree);
  const last = line.slice(OPENING_PLIES).at(-1);
  const moves = [...spelled(line.slice(0, OPENING_PLIES)), last && `… ${numbered(last)}`];
  return moves.filter(Boolean).join(" ") || (fen ?? "No moves");
}

/**
 * A button that opens a game and closes its dialog.
 * @param {Game} game
 * @param {(game: Game) => number} [at] the node at which to analyse it
 */
export function gameButton(game, at) {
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
  const isOnBoard = game.id === state.game.id;
  // The game may have changed since this was drawn.
  const click = () => {
    const latest = shelvedGame(game.id) ?? game;
    closeDialogs();
    if (game.id === state.game.id) return;
    open(at ? { ...latest, cursor: at(latest), analysing: true } : latest);
  };
  return html(
    "button",
    { type: "button", class: "game", "aria-current": isOnBoard, click },
    html("b", {}, SIDES.map((side) => playerName(game, side)).join(" – ")),
    html("b", {}, ending && resultText(ending.result)),
    html("span", {}, outline(game)),
    html("small", {}, facts.filter(Boolean).join(" · ")),
  );
}

/** @type {(game: Game, isDeleted: boolean) => HTMLElement} */
const row = (game, isDeleted) =>
  undoableRow([gameButton(game)], isDeleted, (toDelete) => {
    const isDone = setDeleted(game, toDelete);
    listedIndex = shelfIndex();
    find("#empty-bin").hidden = deletedGames().length === 0;
    // There may now be room for the game on the board.
    if (toDelete && state.game.unsaved && state.game.id !== game.id) adjust(() => ({}));
    return isDone;
  });

function list() {
  const [games, deleted] = [shelvedGames(), deletedGames()];
  listedIndex = shelfIndex();
  find("#shelf").replaceChildren(
    ...games.map((game) => row(game, false)),
    ...deleted.map((game) => row(game, true)),
  );
  find("#export-all").hidden = games.length === 0;
  find("#empty-bin").hidden = deleted.length === 0;
}

/** A row must not offer to bring back a game that a move has brought back already. */
function followShelf() {
  if (!find("#games", HTMLDialogElement).open || shelfIndex() === listedIndex) return;
  awaitNewGesture();
  list();
}

function offerGames() {
  list();
  find("#shelf-errors").replaceChildren();
  find("#imported").replaceChildren();
  closeDialogs();
  showDialog("#games");
}

async function forgetDeleted() {
  const question = `Remove ${counted(deletedGames().length, "deleted game")} for good?`;
  if (await confirm(question, "Remove")) emptyBin();
  list();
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

/** @param {Blob} file */
export async function offerImported(file) {
  offerGames();
  const { summary, errors } = await importCollection(file).catch((error) => ({
    summary: "",
    errors: [messageOf(error)],
  }));
  list();
  find("#imported").textContent = summary;
  find("#shelf-errors").replaceChildren(...errors.map((text) => html("li", {}, text)));
  find("#games footer").scrollIntoView();
}

export function startShelf() {
  onClick("#export-collection", exportCollection);
  onFile("#import-collection", offerImported);
  onClick("#open-games", offerGames);
  onClick("#resume", offerGames);
  onClick("#export-all", exportAll);
  onClick("#empty-bin", forgetDeleted);
  onChange(followShelf);
  onOtherTab(followShelf);
}
