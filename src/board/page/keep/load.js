// The Load dialog, and links in the page's address. A file's list of games stays at hand.

/** @import { Game } from "../model.js" */

import * as api from "../api.js";
import { capitalised, counted, find, html, messageOf, onClick, onFile } from "../dom.js";
import { enter } from "../friends/mirror.js";
import { open } from "../game/changes.js";
import { openRuleFile } from "../rules/form.js";
import { variantTitle } from "../rules/variants.js";
import { onChange, state, update } from "../state.js";
import { closeDialogs, showDialog } from "../ui/dialogs.js";
import { isCollection } from "./backup.js";
import { fromLink } from "./link.js";
import { fromImported } from "./pgn.js";
import { gameButton, offerImported } from "./shelf.js";
import { isEmbedded, shelvedGame } from "./store.js";

const pasted = find("#pasted", HTMLTextAreaElement);
const variantChoice = find("#load-variant", HTMLSelectElement);

/** The games of the last file that held several. @type {Game[]} */
let listed = [];
/** What is read again when a variant is chosen. @type {Blob | null} */
let source = null;

export const listedGames = () => listed;

/** @param {unknown} error */
const linkFault = (error) => `The link cannot be opened: ${messageOf(error)}`;

/** @type {(errors: string[], variants?: string[]) => void} */
function report(errors, variants = []) {
  const choice = (/** @type {string} */ variant) => {
    const click = () => ((variantChoice.value = variant), source && load(source));
    return html(
      "button",
      { type: "button", "data-variant": variant, click },
      variantTitle(variant),
    );
  };
  // The question takes the place of the complaint that a variant is missing.
  const faults = errors.filter(
    (text) => !(variants[0] && text.includes("names no variant, and could")),
  );
  const sentences = faults.map((text) => capitalised(text.replace(/ \([a-z-]+\)$/, "")));
  find("#load-errors").replaceChildren(...sentences.map((text) => html("li", {}, text)));
  find("#which-variant").hidden = variants.length === 0;
  find("#which-variant div").replaceChildren(...variants.map(choice));
  if (errors.length > 0) find("#load footer").scrollIntoView();
}

function list() {
  // A game that has been opened before comes with the notes made on it since.
  const rows = listed.map((game) => html("li", {}, gameButton(shelvedGame(game.id) ?? game)));
  find("#found").replaceChildren(...rows);
  find("#found-title").textContent = listed.length ? `${counted(listed.length, "game")} found` : "";
}

/** By its name, or by a key before all else but TOML's comments. @param {Blob} file */
async function looksLikeRules(file) {
  if (file instanceof File && /\.toml$/i.test(file.name)) return true;
  const lines = (await file.slice(0, 1 << 16).text()).split(/[\r\n]/);
  return /^\s*["']?[a-z][a-z."'-]{3,}\s*=/i.test(
    lines.find((line) => /^\s*[^\s#]/.test(line)) ?? "",
  );
}

/** @param {Blob} loaded */
function clearPasted(loaded) {
  if (!(loaded instanceof File)) pasted.value = "";
}

/** @param {Blob} file */
async function load(file) {
  if (await isCollection(file)) return offerImported(file);
  if (await looksLikeRules(file)) {
    return openRuleFile(file).then(
      (isOpened) => isOpened && clearPasted(file),
      (error) => report([messageOf(error)]),
    );
  }
  source = file;
  const { games, errors, variants } = await api
    .importGames(variantChoice.value, file)
    .catch((error) => ({
      games: [],
      errors: [messageOf(error)],
      variants: error.cause?.variants ?? [],
    }));
  report(errors, variants);
  const isWhole = errors.length === 0 && variants.length === 0;
  if (isWhole) clearPasted(file);
  if (games.length === 1 && isWhole) {
    closeDialogs();
    open(fromImported(games[0]));
  } else if (games.length > 0) {
    listed = games.map(fromImported);
    list();
    // The explorer turns to it.
    update({});
  }
}

async function loadPasted() {
  try {
    // A shared game is at the server that its link names.
    if (/^\s*https?:\/\/\S+#game=\S+\s*$/.test(pasted.value)) {
      throw new Error("it is to a shared game, so paste it into the browser's address bar");
    }
    const game = await fromLink(pasted.value);
    if (!game) return load(new Blob([pasted.value]));
    pasted.value = "";
    closeDialogs();
    open(game);
  } catch (error) {
    report([linkFault(error)]);
  }
}

function offerLoad() {
  // Text that has not been loaded yet stays.
  variantChoice.value = "auto";
  source = null;
  report([]);
  list();
  showDialog("#load");
}

/** @returns {Promise<boolean>} whether the address held a link, good or bad */
export async function followLink() {
  const { hash } = location;
  // The address is cleared, so that a reload keeps later moves.
  if (hash) history.replaceState(null, "", location.pathname);
  try {
    const shared = new URLSearchParams(hash.slice(1));
    if (shared.has("game")) return await enter(shared.get("game") ?? "", shared.get("seat"));
    const game = await fromLink(hash);
    if (game) closeDialogs();
    return game !== null && (await open(game));
  } catch (error) {
    update({ notice: { text: linkFault(error) } });
    return true;
  }
}

function drawPlaceInFile() {
  const place = listed.findIndex((game) => game.id === state.game.id);
  find("#open-list").hidden = place < 0;
  find("#open-list").textContent = `Game ${place + 1} of ${listed.length}`;
}

export function startLoading() {
  onClick("#open-load", offerLoad);
  onClick("#open-list", () => (offerLoad(), find("#found-title").scrollIntoView()));
  find("#load form").addEventListener("submit", (event) => (event.preventDefault(), loadPasted()));
  onFile("#file", load);
  variantChoice.addEventListener("change", () => source && load(source));
  if (!isEmbedded) addEventListener("hashchange", followLink);
  onChange(drawPlaceInFile);
}
