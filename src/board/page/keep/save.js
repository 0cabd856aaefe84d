// The Save dialog: the game as a link and as PGN, and the position as a FEN.

import { download, find, messageOf, onClick, sleep } from "../dom.js";
import { withoutTries } from "../game/game.js";
import { variantName } from "../rules/variants.js";
import { state } from "../state.js";
import { showDialog } from "../ui/dialogs.js";
import { toLink } from "./link.js";
import { toPgn } from "./pgn.js";

/** @param {string} name */
const field = (name) => find(`#${name}`, HTMLTextAreaElement);

async function offerSave() {
  const [game, shown] = [withoutTries(state.game), state.shown];
  const button = find("#download", HTMLButtonElement);
  field("fen").value = shown.fen;
  field("link").value = field("pgn").value = "";
  button.disabled = true;
  showDialog("#save");
  try {
    const [pgn, link] = await Promise.all([toPgn(game), toLink(game)]);
    field("pgn").value = pgn;
    field("link").value = location.origin + location.pathname + link;
    button.disabled = false;
  } catch (error) {
    field("pgn").value = `This game cannot be saved as PGN: ${messageOf(error)}`;
  }
}

/** @param {string} name */
async function copy(name) {
  const button = find(`[data-copy=${name}]`);
  field(name).select();
  // A page that came by plain HTTP, as on a home network, has no clipboard to write to.
  if (navigator.clipboard) await navigator.clipboard.writeText(field(name).value);
  else document.execCommand("copy");
  button.textContent = "Copied";
  await sleep(1500);
  button.textContent = "Copy";
}

export function startSaving() {
  onClick("#open-save", offerSave);
  onClick("#download", () =>
    download(`tabiya-${variantName(state.game.variant)}.pgn`, field("pgn").value),
  );
  for (const name of ["link", "fen", "embed", "pgn", "game-link", "seat-link"])
    onClick(`[data-copy=${name}]`, () => copy(name));
}
