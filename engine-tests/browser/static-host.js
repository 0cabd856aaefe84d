// Serves a built site as a plain host would: under a sub-path, with no special header and no
// compression.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const BASE = "/someone/tabiya/";

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".json": "application/json",
  ".png": "image/png",
};

/**
 * @param {string} folder
 * @param {object} [settings] what takes the place of the flags of `tabiya serve`
 */
export async function startHost(folder, settings = {}) {
  const host = {
    folder,
    address: "",
    /** What was asked for, from which byte, and how many were sent. @type {{path: string, from: number, size: number}[]} */
    log: [],
    /** How many bytes of a file to send before the connection is cut. @type {(path: string, size: number) => number | Promise<number>} */
    allowance: () => Infinity,
    /** What a cut waits for. @type {Promise<unknown>} */
    beforeCut: Promise.resolve(),
    stop: () => (server.close(), server.closeAllConnections()),
  };
  const server = createServer(async ({ url = "", headers }, response) => {
    const path = new URL(url, host.address).pathname.slice(BASE.length) || "index.html";
    let file = url.startsWith(BASE) && (await readFile(join(host.folder, path)).catch(() => null));
    if (!file) return response.writeHead(404).end();
    if (path.endsWith("/release.js")) {
      file = Buffer.from(`${file}release.settings = ${JSON.stringify(settings)};`);
    }
    const from = Number(/^bytes=(\d+)-$/.exec(headers.range ?? "")?.[1] ?? 0);
    const rest = file.subarray(from);
    const sent = rest.subarray(0, await host.allowance(path, rest.length));
    host.log.push({ path, from, size: sent.length });
    response.writeHead(from ? 206 : 200, {
      "content-type": TYPES[extname(path)] ?? "application/octet-stream",
      "content-length": rest.length,
      ...(from && { "content-range": `bytes ${from}-${file.length - 1}/${file.length}` }),
    });
    if (sent.length === rest.length) response.end(sent);
    else response.write(sent, () => host.beforeCut.then(() => response.socket?.end()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  host.address = `http://127.0.0.1:${port}${BASE}`;
  return host;
}
