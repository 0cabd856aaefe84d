// Questions to the server, which knows the rules and keeps no game.

/** @import { Arranged, Arrangement, Explored, Export, Found, Position, GameMoves, Rules } from "./model.js" */

import { sleep } from "./dom.js";
import { converse } from "./socket.js";

const RETRY_MS = 400;
const UNREACHABLE = "Tabiya is not answering. Your game is safe: start tabiya serve again.";

/** A failure that time may cure. */
class Wait extends Error {}

/** @type {(reason: string | null) => void} */
let reportWait = () => {};
let waiters = 0;

/** @param {typeof reportWait} listener told why requests are waiting, and null once none is */
export function onWait(listener) {
  reportWait = listener;
}

/**
 * Tries until the server has answered in full, through restarts and busy spells.
 * @template T
 * @param {(onAnswer: () => void) => Promise<T>} attempt
 * @returns {Promise<T>}
 */
async function persist(attempt) {
  let isWaiting = false;
  const stopWaiting = () => {
    if (isWaiting && --waiters === 0) reportWait(null);
    isWaiting = false;
  };
  try {
    for (;;) {
      try {
        return await attempt(stopWaiting);
      } catch (error) {
        if (!(error instanceof Wait)) throw error;
        if (!isWaiting) waiters++;
        isWaiting = true;
        reportWait(error.message);
        await sleep(RETRY_MS);
      }
    }
  } finally {
    stopWaiting();
  }
}

/** @param {{code: string, message: string}} cause */
const refusal = (cause) => new (cause.code === "busy" ? Wait : Error)(cause.message, { cause });

/** @type {(route: string, body: Blob | object) => Promise<any>} */
const post = (route, body) =>
  persist(async () => {
    const request = { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
    const answer = await fetch(`/api/v1/${route}`, request)
      .then((response) => response.json())
      .catch(() => Promise.reject(new Wait(UNREACHABLE)));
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

/** @type {(game: GameMoves, games: {game: GameMoves, result: string}[]) => Promise<Explored>} */
export const explore = (game, games) => post("explorer", { game, games });

/**
 * Runs a search. Aborting it ends it on the server too.
 * @template T
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} signal
 * @param {(event: T) => void} [onEvent]
 * @returns {Promise<T>} the last event
 */
export const search = (route, body, signal, onEvent) =>
  persist(async (onAnswer) => {
    /** @type {any} */
    let last;
    const isWhole = await converse(route, body, signal, (event) => {
      if (event.error) throw refusal(event.error);
      onAnswer();
      onEvent?.(event);
      last = event;
    });
    if (!isWhole) throw new Wait(UNREACHABLE);
    return last;
  });
