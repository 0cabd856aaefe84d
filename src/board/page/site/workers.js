// The Workers that run the board's WebAssembly. One is kept for the rules, so that no search holds
// up a move. The others search, and are started as they are needed.

import { Wait, persist } from "../waiting.js";
import { engine, networks, obtainNetwork } from "./files.js";
import { release } from "./release.js";

/** @typedef {{event?: string, missing?: string, failure?: string}} Message any but an event ends the task */

/** Each holds its own networks and tables, so a fourth would take the tab past 300 MB. */
const MOST_SEARCHES = 3;
/** How many Workers share a review. */
export const WIDTH = Math.min(MOST_SEARCHES, navigator.hardwareConcurrency || 1);

const UNREACHABLE = "Tabiya cannot download its engine, and will go on once you are online.";

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** Lends Workers, to each who asks in turn. */
class Pool {
  /** The last is the latest, whose tables are the likeliest to help. @type {Worker[]} */
  idle = [];
  /** The signal of each task that has a Worker. @type {Map<Worker, AbortSignal | undefined>} */
  busy = new Map();
  /** @type {{signal?: AbortSignal, lend: (worker: Worker | null) => void}[]} */
  queue = [];

  /** @param {number} size */
  constructor(size) {
    this.size = size;
  }

  /** Null if the task is called off first. @type {(signal?: AbortSignal) => Promise<Worker | null>} */
  take(signal) {
    return new Promise((lend) => {
      this.queue.push({ signal, lend });
      this.serve();
    });
  }

  /** @type {(worker: Worker, isSound: boolean) => void} */
  giveBack(worker, isSound) {
    this.busy.delete(worker);
    if (isSound) this.idle.push(worker);
    else worker.terminate();
    this.serve();
  }

  serve() {
    for (const { signal, lend } of this.queue) if (signal?.aborted) lend(null);
    this.queue = this.queue.filter(({ signal }) => !signal?.aborted);
    // One that is stopping is free sooner than a new one would be ready.
    const stopping = [...this.busy.values()].filter((signal) => signal?.aborted).length;
    while (this.queue.length > (this.idle.length ? 0 : stopping) && this.busy.size < this.size) {
      const worker = this.idle.pop() ?? new Worker(new URL("worker.js", import.meta.url));
      const [{ signal, lend }] = this.queue.splice(0, 1);
      this.busy.set(worker, signal);
      lend(worker);
    }
  }
}

export const rulesPool = new Pool(1);
export const searchPool = new Pool(Math.min(WIDTH + 1, MOST_SEARCHES));

/**
 * Resolves to the name of a network, if the task could not go on without it.
 * @param {Pool} pool
 * @param {Record<string, Blob | string>} request
 * @param {(event: any) => void} onEvent
 * @param {AbortSignal} [signal]
 * @returns {Promise<string | undefined>}
 */
async function attempt(pool, request, onEvent, signal) {
  const module = await (compiled ??= engine());
  const worker = await pool.take(signal);
  if (!worker) return undefined;
  if (signal?.aborted) return void pool.giveBack(worker, true);
  const flag = signal && URL.createObjectURL(new Blob());
  const callOff = () => flag && URL.revokeObjectURL(flag);
  signal?.addEventListener("abort", callOff);
  return new Promise((resolve, reject) => {
    const end = (/** @type {boolean} */ isSound) => {
      callOff();
      signal?.removeEventListener("abort", callOff);
      pool.giveBack(worker, isSound);
    };
    worker.onerror = () => (end(false), reject(new Wait(UNREACHABLE)));
    worker.onmessage = (/** @type {MessageEvent<Message>} */ { data }) => {
      const { event, missing, failure } = data;
      if (event === undefined) {
        // A new Worker is the sure way to free the memory of an instance that was given up.
        end(!missing && !failure);
        return failure ? reject(new Error(failure)) : resolve(missing);
      }
      try {
        if (!signal?.aborted) onEvent(JSON.parse(event));
      } catch (error) {
        callOff();
        reject(error);
      }
    };
    const inputs = {
      ...(pool === searchPool && networks),
      settings: JSON.stringify(release?.settings),
    };
    worker.postMessage({ module, flag, inputs: { ...inputs, ...request } });
  });
}

/**
 * Has one Worker answer a request. If that turns out to need a download, its events start again.
 * @param {Pool} pool
 * @param {string} route
 * @param {Blob | object} body
 * @param {(event: any) => void} onEvent
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function run(pool, route, body, onEvent, signal) {
  const request = { route, body: body instanceof Blob ? body : JSON.stringify(body) };
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    const answered = persist(async (waitsFor) => {
      const hear = (/** @type {unknown} */ event) => (waitsFor(null), onEvent(event));
      for (let missing; (missing = await attempt(pool, request, hear, signal));) {
        await obtainNetwork(missing, signal);
      }
    });
    answered.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
