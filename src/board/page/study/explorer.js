// The explorer: what was played in the shown position, in the stored games or a loaded file's.

/** @import { Explored, Game, GameMoves } from "../model.js" */

import { explore } from "../api.js";
import { counted, find, html, styled } from "../dom.js";
import { scoreOf } from "../game/game.js";
import { tryLine } from "../game/moves.js";
import { slot } from "../game/slot.js";
import { mainLine } from "../game/tree.js";
import { listedGames } from "../keep/load.js";
import { gameButton } from "../keep/shelf.js";
import { shelvedGames } from "../keep/store.js";
import { state, update } from "../state.js";
import { isOpen } from "./tabs.js";

/** A request may be 1 MB. */
const MOST_CHARACTERS = 900_000;

const MOST_LISTED = 20;

const source = find("#explorer select", HTMLSelectElement);

/** @type {{key: string, games: {game: GameMoves, result: string}[], all: Game[]}} */
let library = { key: "", games: [], all: [] };
/** The first game of the file that was last seen. A new one becomes the source. @type {string | undefined} */
let file;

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
    library = { key, games: entries(all), all };
  }
  const { games, next, reached } = await explore(game, library.games);
  if (signal.aborted) return;
  const searched = counted(library.games.length, "game");
  const cut =
    library.games.length < library.all.length ? `, the newest of ${library.all.length}` : "";
  find("#explored").textContent = `Reached in ${games} of ${searched}${cut}.`;
  find("#continuations").replaceChildren(...next.map((row) => moveRow(row, from)));
  const rows = reached.slice(0, MOST_LISTED).map(([index, ply]) => {
    const at = (/** @type {Game} */ { tree }) => mainLine(tree)[ply - 1]?.id ?? tree.root;
    return html("li", {}, gameButton(library.all[index], at));
  });
  find("#reached").replaceChildren(...rows);
}

function wanted() {
  const { game } = state;
  if (!isOpen("explorer")) {
    library.key = "";
    return null;
  }
  if (file !== listedGames()[0]?.id) [file, source.value] = [listedGames()[0]?.id, "file"];
  source.hidden = listedGames().length === 0;
  const key = [source.value, game.tree.end, game.ending?.result, file].join();
  return { game: scoreOf(game, game.cursor), key };
}

export function startExplorer() {
  source.addEventListener("change", () => update({}));
  slot(wanted, look);
}
