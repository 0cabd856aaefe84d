// The explorer: what was played in the shown position, in the stored games or a loaded file's.

/** @import { Explored, Game, GameMoves } from "../model.js" */

import { explore } from "../api.js";
import { counted, find, html, styled } from "../dom.js";
import { scoreOf } from "../game/game.js";
import { tryLine } from "../game/moves.js";
import { slot } from "../game/slot.js";
import { listedGames } from "../keep/load.js";
import { shelvedGames } from "../keep/store.js";
import { state, update } from "../state.js";
import { isOpen } from "./tabs.js";

/** A request may be 1 MB. */
const MOST_CHARACTERS = 900_000;

const source = find("#explorer select", HTMLSelectElement);

/** @type {{key: string, games: {game: GameMoves, result: string}[], all: number}} */
let library = { key: "", games: [], all: 0 };

/** As many of the games as one request can hold. @param {Game[]} all */
function entries(all) {
  let size = 0;
  return all
    .map((game) => ({ game: scoreOf(game, game.tree.end), result: game.ending?.result ?? "*" }))
    .filter((entry) => (size += JSON.stringify(entry).length) < MOST_CHARACTERS);
}

/** @type {(row: Explored["next"][number], from: number) => HTMLElement} */
function moveRow({ move, games, white, draws, black }, from) {
  const finished = white + draws + black;
  const bars = Object.entries({ white, draws, black }).map(([kind, count]) => {
    const share = html("span", { class: kind }, `${Math.round((100 * count) / finished)}%`);
    return count > 0 && styled(share, { flex: String(count) });
  });
  const title = `White won ${white}, ${draws} drawn, Black won ${black}`;
  return html(
    "button",
    { title, click: () => tryLine(from, [move]) },
    html("b", {}, move.san),
    html("span", { class: "count" }, String(games)),
    html("span", { class: "results" }, ...(finished > 0 ? bars : ["unfinished"])),
  );
}

/** @type {(request: {game: GameMoves, key: string}, signal: AbortSignal) => Promise<void>} */
async function look({ game, key }, signal) {
  const from = state.game.cursor;
  if (library.key !== key) {
    const found = source.value === "file" ? listedGames() : shelvedGames();
    const all = found.filter(({ variant }) => variant === game.variant);
    library = { key, games: entries(all), all: all.length };
  }
  const { games, next } = await explore(game, library.games);
  if (signal.aborted) return;
  const searched = counted(library.games.length, "game");
  const cut = library.games.length < library.all ? `, the newest of ${library.all}` : "";
  find("#explored").textContent = `Reached in ${games} of ${searched}${cut}.`;
  find("#continuations").replaceChildren(...next.map((row) => moveRow(row, from)));
}

function wanted() {
  const { game } = state;
  if (!isOpen("explorer")) {
    library.key = "";
    return null;
  }
  source.hidden = listedGames().length === 0;
  const key = [source.value, game.tree.end, game.ending?.result, listedGames()[0]?.id].join();
  return { game: scoreOf(game, game.cursor), key };
}

export function startExplorer() {
  source.addEventListener("change", () => update({}));
  slot(wanted, look);
}
