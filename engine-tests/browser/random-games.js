// Seeded games with random trees. It runs in the page, and builds them with the page's own edits.

/** @import { Game } from "../../src/board/page/model.js" */

/**
 * @param {number[]} seeds
 * @returns {Promise<{seed: number, original: object, copies: Record<string, object>}[]>}
 */
export async function roundTrips(seeds) {
  /** @param {string} name */
  const load = (name) => import(new URL(`${name}.js`, document.scripts[0].src).href);
  const [api, games, notes, trees, store, pgn, links] = await Promise.all(
    "api game/game game/notes game/tree keep/store keep/pgn keep/link".split(" ").map(load),
  );
  const VARIANTS = ["equinox", "chess", "placement", "randomopening", "equinox-g1"];
  const WORDS = [
    ...String.raw`<b>x</b> &amp; "so" \ { } ( ) ; % $1 1-0 * 2. e4 é 象 🐴 [Event [ ] !? wins`.split(
      " ",
    ),
    ...["[%eval -0.3]", "[%clk 0:01:02.5]", '[White "x"]', "\n", "\t", "White is better", "\ud800"],
  ];

  /** @param {number} seed */
  async function randomGame(seed) {
    let bits = seed;
    const below = (/** @type {number} */ count) => {
      bits = (Math.imul(bits, 1664525) + 1013904223) >>> 0;
      return Math.floor((bits / 2 ** 32) * count);
    };
    /** @type {<T>(some: T[]) => T} */
    const pick = (some) => some[below(some.length)];
    const text = () => Array.from({ length: below(14) }, () => pick(WORDS)).join(pick([" ", ""]));
    const tags = [["White", notes.oneLine(text()) || "?"]];
    let game = games.newGame({ variant: pick(VARIANTS), tags });
    for (let edits = below(50); edits > 0; edits--) {
      const { tree } = game;
      const id = below(3) ? game.cursor : pick([...tree.nodes.keys()]);
      const kind = below(12);
      if (kind < 7) {
        const from = kind < 2 ? tree.end : id;
        const { legal, ending } = await api.position(games.scoreOf(game, from));
        if (ending) continue;
        const [ply] = (await api.position(games.scoreOf(game, from), pick(legal).uci)).moves;
        game =
          kind < 2 ? games.extended(game, ply, 0) : games.explored({ ...game, cursor: id }, ply);
      } else if (kind < 9)
        game.tree = trees.withNotes(tree, id, { comment: notes.commentOf(text()) });
      else if (id === tree.root) continue;
      else if (kind === 9) {
        const { code } = pick(notes.GLYPH_GROUPS.flat());
        const glyphs = notes.toggled(trees.nodeOf(tree, id).glyphs, code);
        const isSideline = trees.nodeOf(tree, trees.nodeOf(tree, id).parent).children[0] !== id;
        const preface = isSideline ? notes.commentOf(text()) : undefined;
        game.tree = trees.withNotes(tree, id, { glyphs, preface });
      } else if (kind === 10) game.tree = trees.promoted(tree, id);
      else if (below(3) === 0) game = { ...game, tree: trees.without(tree, id), cursor: tree.root };
    }
    const ending = pick([
      null,
      { result: "1-0", reason: "" },
      { result: "0-1", reason: "White resigns" },
    ]);
    return { ...game, ending };
  }

  /** All that must survive, in a form that does not rest on the page's own. @param {Game} game */
  function essence({ variant, tags, ending, tree }) {
    /** @type {(id: number) => object} */
    const describe = (id) => {
      const { uci, san, number, side, comment, preface, glyphs, children } = trees.nodeOf(tree, id);
      const move = { uci, san, number, side, comment, preface, glyphs };
      return { ...move, isEnd: id === tree.end, children: children.map(describe) };
    };
    const white = tags.find(([name]) => name === "White")?.[1];
    return JSON.parse(JSON.stringify({ variant, white, ending, root: describe(tree.root) }));
  }

  const trips = [];
  for (const seed of seeds) {
    const game = await randomGame(seed);
    const { games: read, errors } = await api.importGames(
      "auto",
      new Blob([await pgn.toPgn(game)]),
    );
    const copies = {
      store: essence(store.shelvedGame(store.shelve(game).id)),
      pgn: errors.length > 0 ? errors : essence(pgn.fromImported(read[0])),
      link: await links.fromLink(await links.toLink(game)).then(essence, String),
    };
    trips.push({ seed, original: essence(game), copies });
  }
  return trips;
}
