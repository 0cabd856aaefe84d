// A game in a link. A bare line of moves is spelled out, and anything more is compressed PGN.

/** @import { Game } from "../model.js" */

import * as api from "../api.js";
import { newGame, scoreOf, tagOf } from "../game/game.js";
import { nodeAt, placeOf, plantLine, subtree } from "../game/tree.js";
import { isRuleFile } from "../rules/variants.js";
import { fromImported, toPgn } from "./pgn.js";

/** As for a loaded file. */
const MOST_BYTES = 1 << 20;
const DAMAGED = "it is cut short or damaged";

/** @param {string} text */
async function pack(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** It stops once there is more than the server will take. @param {string} packed */
async function unpack(packed) {
  const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))]);
  const reader = bytes.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const parts = [];
  for (let size = 0; size <= MOST_BYTES;) {
    const { done, value } = await reader.read();
    if (done) break;
    parts.push(value);
    size += value.length;
  }
  return new Blob(parts);
}

/** @param {Game} game */
function isBare(game) {
  const nodes = subtree(game.tree, game.tree.root);
  return (
    nodes.every((node) => node.children.length < 2 && !node.comment && !node.glyphs) &&
    [game.cursor, game.tree.end].every((id) => id === nodes.at(-1)?.id) &&
    game.tags.every(([name]) => name === "Date" || !tagOf(game, name)) &&
    !game.ending &&
    !game.review &&
    !isRuleFile(game.variant)
  );
}

/** The part of a link from its `#`. @param {Game} game */
export async function toLink(game) {
  const { variant, fen, moves } = scoreOf(game, game.cursor);
  /** @type {Record<string, string>} */
  const fields = isBare(game)
    ? { v: "1", variant, ...(fen && { fen }), ...(moves[0] && { moves: moves.join(" ") }) }
    : {
        // The PGN has the rules.
        ...{
          v: "2",
          variant: isRuleFile(variant) ? "auto" : variant,
          at: String(placeOf(game.tree, game.cursor)),
        },
        ...(game.study && { study: "1" }),
        pgn: await pack(await toPgn(game)),
      };
  return `#${new URLSearchParams(fields).toString().replaceAll("%40", "@")}`;
}

/**
 * @param {string} link whole, or from its `#`
 * @returns {Promise<Game | null>} null if the text is no link of ours
 */
export async function fromLink(link) {
  const fields = new URLSearchParams(/^(?:\S*\/)?#(.*)$/.exec(link.trim())?.[1]);
  const [version, variant] = [fields.get("v") ?? "1", fields.get("variant")];
  if (!variant) return null;
  if (version === "1") return fromMoves(variant, fields.get("fen"), fields.get("moves") ?? "");
  if (version !== "2") throw new Error("it was made by a newer Tabiya");
  const pgn = await unpack(fields.get("pgn") ?? "").catch(() => Promise.reject(new Error(DAMAGED)));
  const { games, errors } = await api.importGames(variant, pgn);
  if (games.length === 0) throw new Error(errors[0]);
  const game = fromImported(games[0]);
  const cursor = nodeAt(game.tree, Number(fields.get("at"))) ?? game.cursor;
  return { ...game, cursor, study: fields.has("study") };
}

/** @type {(name: string, fen: string | null, line: string) => Promise<Game>} */
async function fromMoves(name, fen, line) {
  const tokens = line.split(" ").filter(Boolean);
  const { variant, moves } = await api.replay({ variant: name, fen, moves: tokens });
  return newGame({ variant, fen, tree: plantLine(moves), study: !moves[0], analysing: true });
}
