// Runs the board's WebAssembly, one request at a time. `site/workers.js` in the page is the other end.

/**
 * @typedef {object} Task
 * @property {WebAssembly.Module} module
 * @property {Record<string, Blob | string>} inputs the route, the body, the settings, and the networks so far
 * @property {string} [flag] a blob's address, which the page revokes to call the task off
 */
/** @typedef {{memory: WebAssembly.Memory, start(seed: bigint): number, answer(board: number): void}} Exports */

/** Each look at the flag is a round trip to the browser. */
const POLL_MS = 40;

/** Thrown through the WebAssembly, which asked for the input that is its message. */
class Missing extends Error {}

/** @type {Task} */
let task;
/** @type {Exports} */
let wasm;
/** Its address, or 0 while there is no sound instance. */
let board = 0;
let nextPoll = 0;

/** @type {(at: number, size: number) => Uint8Array} */
const bytesAt = (at, size) => new Uint8Array(wasm.memory.buffer, at >>> 0, size >>> 0);

/** @type {(at: number, size: number) => string} */
const textAt = (at, size) => new TextDecoder().decode(bytesAt(at, size));

/** @param {string} name */
function input(name) {
  const found = task.inputs[name];
  if (found === undefined) throw new Missing(name);
  return typeof found === "string" ? new TextEncoder().encode(found) : found;
}

/** Piece by piece, so that no second copy of a network is held. @type {(blob: Blob, at: number) => void} */
function copyBlob(blob, at) {
  for (let done = 0, step = 1 << 20; done < blob.size; done += step) {
    const piece = new FileReaderSync().readAsArrayBuffer(blob.slice(done, done + step));
    bytesAt(at + done, piece.byteLength).set(new Uint8Array(piece));
  }
}

/**
 * A busy Worker hears no message, and shared memory needs headers that few hosts can set. Ending
 * the Worker would lose its tables, and Chromium lets it run on for two seconds.
 * @param {string} flag
 */
function isRevoked(flag) {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", flag, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

const host = {
  milliseconds: () => performance.now(),
  /** @type {(name: number, size: number) => number} */
  input_size(name, size) {
    const found = input(textAt(name, size));
    return Math.min(found instanceof Blob ? found.size : found.length, 2 ** 31 - 1);
  },
  /** @type {(name: number, size: number, to: number) => void} */
  read_input(name, size, to) {
    const found = input(textAt(name, size));
    if (found instanceof Blob) copyBlob(found, to);
    else bytesAt(to, found.length).set(found);
  },
  /** @type {(at: number, size: number) => void} */
  tell_json: (at, size) => postMessage({ event: textAt(at, size) }),
  is_called_off() {
    if (!task.flag || performance.now() < nextPoll) return false;
    const isOff = isRevoked(task.flag);
    // From the answer on, or on a slow device the search would do little but ask.
    nextPoll = performance.now() + POLL_MS;
    return isOff;
  },
};

addEventListener("message", async ({ data }) => {
  [task, nextPoll] = [data, performance.now() + POLL_MS];
  try {
    if (!board) {
      const instance = await WebAssembly.instantiate(task.module, { host });
      wasm = /** @type {Exports} */ (instance.exports);
      board = wasm.start(crypto.getRandomValues(new BigUint64Array(1))[0]);
    }
    wasm.answer(board);
    postMessage({});
  } catch (error) {
    // Rust was left halfway, with its locks held.
    board = 0;
    postMessage(error instanceof Missing ? { missing: error.message } : { failure: String(error) });
  }
});
