// The board in a frame of someone's page: a game, a position or a puzzle from the frame's address.
// Also the code for such a frame, which the Save dialog offers.

/** @import { Game, Node, Ply } from "../model.js" */

import { capitalised, find, html, messageOf, onClick, sleep } from "../dom.js";
import { open } from "../game/changes.js";
import { newGame, withoutTries } from "../game/game.js";
import { play } from "../game/moves.js";
import { leafOf, mainLine, pathTo, plantLine } from "../game/tree.js";
import { fromLink, toLink } from "../keep/link.js";
import { onChange, state, update } from "../state.js";
import { release } from "./release.js";

/** Long enough to see a move before it is answered or taken back. */
const BEAT_MS = 500;

/** Notes might give a solution away. @type {(node: Node) => Ply} */
const bare = ({ uci, san, number, side }) => ({ uci, san, number, side });

/** The moves from the cursor on are its solution. @param {Game} game */
async function setPuzzle({ variant, fen, tree, cursor }) {
  const line = pathTo(tree, leafOf(tree, cursor)).map(bare);
  const start = pathTo(tree, cursor).length;
  if (line.length === start) throw new Error("a puzzle needs moves after its position");
  const { side } = line[start];
  const showUpTo = (/** @type {number} */ plies) =>
    open(newGame({ variant, fen, tree: plantLine(line.slice(0, plies)), bottom: side }));

  let [text, judged] = [`Find the best move for ${capitalised(side)}.`, 0];
  async function judge() {
    const [played, end] = [mainLine(state.game.tree), judged];
    const wrong = played.findIndex((node, at) => node.uci !== line[at]?.uci);
    const isWon = state.live.ending?.result === (side === "white" ? "1-0" : "0-1");
    const isAllFound = played.length >= line.length && [-1, line.length].includes(wrong);
    // Any mate will do in place of the solution's move.
    if (isAllFound || (isWon && wrong === played.length - 1)) return void (text = "Solved!");
    if (wrong >= 0) text = `${played[wrong].san} is not it. Try another move.`;
    else if (line[played.length].side !== side) text = "That is the move. Go on.";
    else return;
    await sleep(BEAT_MS);
    if (state.game.tree.end !== end) return;
    await (wrong >= 0 ? showUpTo(wrong) : play(line[played.length].uci));
  }
  document.body.classList.add("puzzle");
  await showUpTo(start);
  onChange(() => {
    const { game, notice } = state;
    if (game.tree.end !== judged) {
      judged = game.tree.end;
      judge();
    }
    if (!notice) queueMicrotask(() => update({ notice: { text, isCalm: true } }));
  });
  update({});
}

/** No engine runs, and no network is fetched, until the visitor chooses Analyse. */
export async function openEmbedded() {
  const link = html(
    "a",
    { id: "open-whole", href: location.href, target: "_blank" },
    "Open in Tabiya",
  );
  find("#top nav").before(link);
  document.body.classList.add("embedded");
  addEventListener("hashchange", () => location.reload());
  try {
    const game = (await fromLink(location.hash)) ?? newGame({ variant: "equinox" });
    if (new URLSearchParams(location.hash.slice(1)).has("puzzle")) await setPuzzle(game);
    else await open({ ...game, analysing: false });
  } catch (error) {
    await open(newGame({ variant: "equinox" }));
    update({ notice: { text: `The link cannot be opened: ${messageOf(error)}` } });
  }
}

async function writeCode() {
  const [game, field] = [withoutTries(state.game), find("#embed", HTMLInputElement)];
  const [menu, puzzle] = [
    find("#embed-what", HTMLSelectElement),
    find("[value=puzzle]", HTMLOptionElement),
  ];
  puzzle.disabled = leafOf(game.tree, game.cursor) === game.cursor;
  if (puzzle.disabled && puzzle.selected) menu.value = "game";
  const what = menu.value;
  const shown =
    what === "position" ? newGame({ variant: game.variant, fen: state.shown.fen }) : game;
  field.value = "";
  // The dialog says why a game cannot be saved.
  const link = await toLink(shown).catch(() => null);
  if (!link || menu.value !== what) return;
  const address = location.origin + location.pathname + link + (what === "puzzle" ? "&puzzle" : "");
  const size = 'width="400" height="640" style="border: 0; max-width: 100%"';
  field.value = `<iframe src="${address.replaceAll("&", "&amp;")}" title="Tabiya" ${size}></iframe>`;
}

/** `tabiya serve` lets no page frame it. */
export function startEmbedding() {
  if (!release) return;
  find("#embedding").hidden = false;
  onClick("#open-save", writeCode);
  find("#embed-what").addEventListener("change", writeCode);
}
