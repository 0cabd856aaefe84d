// The site's large files: the engine and its networks. Each is downloaded once, and then kept.

/** @import { Packed, Release } from "./release.js" */

import { sleep } from "../dom.js";
import { isEmbedded } from "../keep/store.js";
import { Wait, persist } from "../waiting.js";
import { release } from "./release.js";

/** Of the whole site. This file is in `app/VERSION/site/`. */
export const ROOT = new URL("../../../", import.meta.url);

/** A file that is kept arrives sooner than this, and with no word. */
const PROGRESS_MS = 250;
/** A connection that is silent for so long is taken for cut. */
const SILENCE_MS = 20_000;
const REPLACED =
  "This version of Tabiya is no longer on offer. Reload the page: your game is safe.";

/** @typedef {{chunks: Uint8Array<ArrayBuffer>[], size: number}} Received */

/** What has come of each file that is not whole yet. @type {Map<Packed, Received>} */
const partial = new Map();
/** @type {Map<Packed, Promise<Blob>>} */
const arriving = new Map();

/** Those that have arrived, unpacked. @type {Record<string, Blob>} */
export const networks = {};

/** Only the site calls into this file. */
const site = () => /** @type {Release} */ (release);

/** It fails if the checksum is wrong. @param {Blob} packed */
const unpack = (packed) =>
  new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).blob();

/** A network comes as its words' low bytes, and then the high ones. @param {Blob} split */
async function joinWords(split) {
  const parts = new Uint8Array(await split.arrayBuffer());
  const [bytes, highs] = [new Uint8Array(parts.length), Math.ceil(parts.length / 2)];
  for (let word = 0; word < highs; word++) {
    bytes[2 * word] = parts[word];
    bytes[2 * word + 1] = parts[highs + word] - (parts[word] >> 7);
  }
  return new Blob([bytes]);
}

/** Goes on from where it was cut, if the host can. @param {Packed} file */
async function download(file) {
  const received = partial.get(file) ?? { chunks: [], size: 0 };
  partial.set(file, received);
  const connection = new AbortController();
  const watch = () => setTimeout(() => connection.abort(), SILENCE_MS);
  let timer = watch();
  try {
    const headers = received.size > 0 ? { Range: `bytes=${received.size}-` } : undefined;
    const response = await fetch(new URL(file.path, ROOT), { headers, signal: connection.signal });
    if (response.status === 404) throw new Error(REPLACED, { cause: REPLACED });
    if (response.status !== 206) Object.assign(received, { chunks: [], size: 0 });
    if (!response.ok || !response.body) throw new Error(response.statusText);
    const reader = response.body.getReader();
    for (let next; !(next = await reader.read()).done; timer = watch()) {
      clearTimeout(timer);
      received.chunks.push(next.value);
      received.size += next.value.length;
    }
  } finally {
    clearTimeout(timer);
  }
  partial.delete(file);
  return new Blob(received.chunks);
}

/** @param {Packed} file */
async function load(file) {
  const address = new URL(file.path, ROOT);
  // There may be no cache, as on plain HTTP, or no room in it. That costs only a download.
  const opened = (/** @type {Blob} */ packed) =>
    file === site().engine ? unpack(packed) : unpack(packed).then(joinWords);
  const kept = await globalThis.caches
    ?.match(address)
    .then(async (response) => response && opened(await response.blob()))
    .catch(() => null);
  if (kept) return kept;
  const packed = await download(file);
  const unpacked = await opened(packed);
  if (!isEmbedded) {
    await globalThis.caches
      ?.open(`${ROOT} ${site().version}`)
      .then((cache) => cache.put(address, new Response(packed)))
      .catch(() => null);
  }
  return unpacked;
}

/** One try, which all who want the file share. @param {Packed} file */
function arrival(file) {
  const forget = (/** @type {unknown} */ error) => (arriving.delete(file), Promise.reject(error));
  const shared = arriving.get(file) ?? load(file).catch(forget);
  arriving.set(file, shared);
  return shared;
}

/** @param {number} bytes */
const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

/**
 * Shows the progress, and tries until the file is there.
 * @type {(file: Packed, title: string, signal?: AbortSignal) => Promise<Blob>}
 */
const obtain = (file, title, signal) =>
  persist(async (waitsFor) => {
    const whole = arrival(file).catch((error) => {
      if (error.cause === REPLACED) throw error;
      throw new Wait(`Tabiya cannot download ${title}, and will go on once you are online.`);
    });
    for (;;) {
      const blob = await Promise.race([whole, sleep(PROGRESS_MS)]);
      signal?.throwIfAborted();
      if (blob) return blob;
      const size = partial.get(file)?.size;
      if (size === undefined) continue;
      waitsFor(`Downloading ${title}: ${megabytes(size)} of ${megabytes(file.size)} MB`);
    }
  });

export const engine = async () =>
  WebAssembly.compile(await (await obtain(site().engine, "its engine")).arrayBuffer());

/** @type {(name: string, signal?: AbortSignal) => Promise<void>} */
export async function obtainNetwork(name, signal) {
  const title = name === "play" ? "its network for play" : "its network for these drops";
  networks[name] = await obtain(site().networks[name], title, signal);
}

/** Quietly, and one at a time. Play comes first, since every game gets there. */
export async function keepAllNetworks() {
  for (const name of new Set(["play", ...Object.keys(site().networks)])) {
    networks[name] = await arrival(site().networks[name]);
  }
}
