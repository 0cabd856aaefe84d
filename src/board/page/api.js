// Questions to the board's Rust, which knows the rules and keeps no game. It runs in `tabiya serve`
// or, on the static site, in this browser.

/** @import { Army, Arranged, Arrangement, Explored, Export, Found, Position, GameMoves, Rules } from "./model.js" */

import { release } from "./site/release.js";
import * as workers from "./site/transport.js";
import * as server from "./socket.js";
import { Wait, persist } from "./waiting.js";

export { onWait } from "./waiting.js";

/**
 * Either fails with a `Wait` if it is worth trying again.
 * @typedef {object} Transport
 * @property {(route: string, body: Blob | object) => Promise<any>} post gives the one event of a quick request
 * @property {(route: string, body: object, signal: AbortSignal, onEvent: (event: any) => void) => Promise<void>} converse passes on each event of a search
 */

/** @type {Transport} */
const transport = release ? workers : server;

/** @param {{code: string, message: string}} cause */
const refusal = (cause) => new (cause.code === "busy" ? Wait : Error)(cause.message, { cause });

/** @type {(route: string, body: Blob | object) => Promise<any>} */
const post = (route, body) =>
  persist(async () => {
    const answer = await transport.post(route, body);
    if (answer.error) throw refusal(answer.error);
    return answer;
  });

/** With only the last ply in `moves`. @type {(game: GameMoves, typed?: string) => Promise<Position>} */
export const position = (game, typed) => post("position", { game, typed, brief: true });

/** With every ply in `moves`. @type {(game: GameMoves) => Promise<Position>} */
export const replay = (game) => post("position", { game });

/** @type {(request: Arrangement) => Promise<Arranged>} */
export const arrange = (request) => post("arrange", request);

/** @type {(variant: string, file: Blob) => Promise<Found>} */
export const importGames = (variant, file) => post(`import/${encodeURIComponent(variant)}`, file);

/** @type {(fileOrName: Blob) => Promise<Rules>} */
export const rules = (fileOrName) => post("rules", fileOrName);

/** @type {() => Promise<string[]>} */
export const servedVariants = () => post("rules/served", {});

/** @type {(request: Export) => Promise<{pgn: string}>} */
export const exportGame = (request) => post("export", request);

/** @type {(game: GameMoves, side: string) => Promise<{text: string}>} */
export const armyOf = (game, side) => post("army/of", { game, side });

/** @type {(variant: string, file: Blob) => Promise<{text: string}>} */
export const readArmy = (variant, file) => post(`army/read/${encodeURIComponent(variant)}`, file);

/** @type {() => Promise<(Army & {variant: string})[]>} */
export const builtInArmies = () => post("army/built-in", {});

/** @type {(game: GameMoves, games: {game: GameMoves, result: string}[]) => Promise<Explored>} */
export const explore = (game, games) => post("explorer", { game, games });

/**
 * Runs a search. Aborting it stops the engine too.
 * @template T
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} signal
 * @param {(event: T) => void} [onEvent]
 * @returns {Promise<T>} the last event
 */
export const search = (route, body, signal, onEvent) =>
  persist(async (waitsFor) => {
    /** @type {any} */
    let last;
    await transport.converse(route, body, signal, (event) => {
      if (event.error) throw refusal(event.error);
      waitsFor(null);
      onEvent?.(event);
      last = event;
    });
    return last;
  });
