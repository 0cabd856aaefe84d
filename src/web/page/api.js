// Questions to the server, which knows the rules and keeps no game.

/** @import { Imported, Position, Score } from "./model.js" */

const RETRY_MS = 400;
const UNREACHABLE = "Tabiya is not answering. Your game is safe: start tabiya serve again.";

/** @type {(reason: string | null) => void} */
let reportWait = () => {};
let waiters = 0;

/** @param {typeof reportWait} listener told why requests are waiting, and null once none is */
export function onWait(listener) {
  reportWait = listener;
}

/** @type {(ms: number) => Promise<void>} */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Posts until the server has answered in full, through restarts and busy spells.
 * @template T
 * @param {string} route
 * @param {Blob | object} body
 * @param {(response: Response) => Promise<T>} read
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
async function post(route, body, read, signal) {
  const request = {
    method: "POST",
    body: body instanceof Blob ? body : JSON.stringify(body),
    signal,
  };
  let isWaiting = false;
  const stopWaiting = () => {
    if (isWaiting && --waiters === 0) reportWait(null);
    isWaiting = false;
  };
  try {
    for (;;) {
      let reason = UNREACHABLE;
      try {
        const response = await fetch(`/api/v1/${route}`, request);
        if (response.ok) {
          stopWaiting();
          return await read(response);
        }
        reason = (await response.json()).error.message;
        if (response.status !== 503) throw new Error(reason);
      } catch (error) {
        // A network failure is a TypeError, and the only kind that time may cure.
        if (!(error instanceof TypeError)) throw error;
      }
      if (!isWaiting) waiters++;
      isWaiting = true;
      reportWait(reason);
      await sleep(RETRY_MS);
    }
  } finally {
    stopWaiting();
  }
}

/** @param {Response} response */
const json = (response) => response.json();

/** @type {(game: Score) => Promise<Position>} */
export const position = (game) => post("position", { game }, json);

/** @type {(variant: string, file: Blob) => Promise<{games: Imported[], errors: string[]}>} */
export const importGames = (variant, file) => post(`import/${variant}`, file, json);

/** @type {(request: object) => Promise<{pgn: string}>} */
export const exportGame = (request) => post("export", request, json);

/**
 * Runs a search, whose answers come as lines of JSON. Aborting it ends it on the server too.
 * @template T
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} signal
 * @param {(event: T) => void} onEvent
 */
export function search(route, body, signal, onEvent) {
  /** @param {Response} response */
  async function readLines(response) {
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    while (reader) {
      const { done, value } = await reader.read();
      if (done) return;
      const lines = (unfinished + value).split("\n");
      unfinished = lines.pop() ?? "";
      for (const event of lines.map((line) => JSON.parse(line))) {
        signal.throwIfAborted();
        if (event.error) throw new Error(event.error.message);
        try {
          onEvent(event);
        } catch (cause) {
          // A TypeError of the page's own must not pass for a network failure.
          throw new Error("the answer could not be shown", { cause });
        }
      }
    }
  }
  return post(route, body, readLines, signal);
}
