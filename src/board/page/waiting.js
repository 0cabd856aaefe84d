// Requests that must wait, for a server or a download, and what the page says meanwhile.

import { sleep } from "./dom.js";

const RETRY_MS = 400;

/** A failure that time may cure. */
export class Wait extends Error {}

/** @type {((reason: string | null) => void)[]} */
const listeners = [];
/** The latest reason of each request that waits. @type {Map<object, string>} */
const reasons = new Map();

/** @param {(reason: string | null) => void} listener told why requests are waiting, and null once none is */
export function onWait(listener) {
  listeners.push(listener);
}

/**
 * Tries until an attempt has not had to wait.
 * @template T
 * @param {(waitsFor: (reason: string | null) => void) => Promise<T>} attempt
 * @returns {Promise<T>}
 */
export async function persist(attempt) {
  const waitsFor = (/** @type {string | null} */ reason) => {
    if ((reasons.get(attempt) ?? null) === reason) return;
    if (reason === null) reasons.delete(attempt);
    else reasons.set(attempt, reason);
    const [first = null] = reasons.values();
    for (const listener of listeners) listener(first);
  };
  try {
    for (;;) {
      try {
        return await attempt(waitsFor);
      } catch (error) {
        if (!(error instanceof Wait)) throw error;
        waitsFor(error.message);
        await sleep(RETRY_MS);
      }
    }
  } finally {
    waitsFor(null);
  }
}
