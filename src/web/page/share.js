// Games in and out: PGN, FEN and links.

/** @import { Game } from "./model.js" */

import { open } from "./actions.js";
import * as api from "./api.js";
import { capitalised, find, html, messageOf, onClick } from "./dom.js";
import { SIDES, newGame, playerName, scoreOf, shownMoves } from "./game.js";
import { gameButton } from "./lobby.js";
import { ending, state } from "./state.js";

const LINK_VERSION = "1";

/** @param {string} selector */
const field = (selector) => find(selector, HTMLTextAreaElement);

/** @param {Game} game */
function linkTo(game) {
  const { variant, fen, moves } = scoreOf(game, shownMoves(game));
  const fields = new URLSearchParams({ v: LINK_VERSION, variant, ...(fen && { fen }) });
  if (moves.length > 0) fields.set("moves", moves.join(" "));
  return `${location.origin}/#${fields.toString().replaceAll("%40", "@")}`;
}

/** The game in the page's address, which is then cleared so that a reload keeps later moves. */
export async function takeLinkedGame() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [name, fen] = [fields.get("variant"), fields.get("fen")];
  if (!name) return null;
  history.replaceState(null, "", "/");
  if ((fields.get("v") ?? LINK_VERSION) !== LINK_VERSION) {
    throw new Error("it was made by a newer Tabiya");
  }
  const tokens = fields.get("moves")?.split(" ").filter(Boolean) ?? [];
  const { variant, moves } = await api.position({ variant: name, fen, moves: tokens });
  return newGame({ variant, fen, moves, analysing: true });
}

async function offerSave() {
  const { game, shown } = state;
  const players = SIDES.map((side) => [capitalised(side), playerName(game, side)]);
  const { clock } = game;
  const timing = clock
    ? [["TimeControl", `${clock.initial / 1000}+${clock.increment / 1000}`]]
    : [];
  const tags = [...game.tags, ...players, ...timing];
  field("#link").value = linkTo(game);
  field("#fen").value = shown.fen;
  field("#pgn").value = "";
  const download = find("#download", HTMLAnchorElement);
  URL.revokeObjectURL(download.href);
  download.removeAttribute("href");
  find("#save", HTMLDialogElement).showModal();
  try {
    const request = { game: scoreOf(game, game.moves), tags, ending: ending() };
    const { pgn } = await api.exportGame(request);
    field("#pgn").value = pgn;
    download.href = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
    download.download = `tabiya-${game.variant}.pgn`;
  } catch (error) {
    field("#pgn").value = `This game cannot be saved as PGN: ${messageOf(error)}`;
  }
}

/** @param {Blob} file */
async function load(file) {
  const variant = find("#load-variant", HTMLSelectElement).value;
  const found = await api
    .importGames(variant, file)
    .catch((error) => ({ games: [], errors: [messageOf(error)] }));
  const games = found.games.map((game) => newGame({ ...game, analysing: true }));
  find("#load-errors").replaceChildren(...found.errors.map((text) => html("li", {}, text)));
  if (games.length === 1 && found.errors.length === 0) {
    find("#load", HTMLDialogElement).close();
    open(games[0]);
  } else {
    find("#found").replaceChildren(...games.map((game) => html("li", {}, gameButton(game))));
  }
}

function offerLoad() {
  find("#load form", HTMLFormElement).reset();
  for (const list of ["#load-errors", "#found"]) find(list).replaceChildren();
  find("#load", HTMLDialogElement).showModal();
}

/** @param {string} name */
async function copy(name) {
  const button = find(`[data-copy=${name}]`);
  field(`#${name}`).select();
  await navigator.clipboard.writeText(field(`#${name}`).value);
  button.textContent = "Copied";
  await api.sleep(1500);
  button.textContent = "Copy";
}

export function listenToSharing() {
  onClick("#open-save", offerSave);
  onClick("#open-load", offerLoad);
  for (const name of ["link", "fen", "pgn"]) onClick(`[data-copy=${name}]`, () => copy(name));
  find("#load form").addEventListener("submit", (event) => {
    event.preventDefault();
    load(new Blob([field("#pasted").value]));
  });
  const picker = find("#file", HTMLInputElement);
  picker.addEventListener("change", () => picker.files?.[0] && load(picker.files[0]));
}
