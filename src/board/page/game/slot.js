// Keeps running just the requests that the state calls for.

/** @import { State } from "../model.js" */

import { messageOf } from "../dom.js";
import { onChange, update } from "../state.js";

/**
 * A place for one request. When the state calls for another, or for none, the last is called off.
 * @template {object} T
 * @param {() => T | false | null} wanted
 * @param {(request: T, signal: AbortSignal) => Promise<unknown>} run
 * @param {Partial<State>} [onFailure]
 */
export function slot(wanted, run, onFailure) {
  let current = "null";
  let controller = new AbortController();
  onChange(() => {
    const request = wanted() || null;
    const key = JSON.stringify(request);
    if (key === current) return;
    current = key;
    controller.abort();
    controller = new AbortController();
    const { signal } = controller;
    if (!request) return;
    run(request, signal).catch((error) => {
      if (!signal.aborted) update({ notice: { text: messageOf(error) }, ...onFailure });
    });
  });
}
