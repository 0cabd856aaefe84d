// Carries the page's requests to `tabiya serve`.
//
// All of a tab's searches share one WebSocket. A browser allows six HTTP connections to a host
// over all its tabs, so six streamed answers would hold up every other request.

/** @import { Transport } from "./api.js" */

import { Wait } from "./waiting.js";

const API = new URL("api/v1/", import.meta.url);
const UNREACHABLE = "Tabiya is not answering. Your game is safe: start tabiya serve again.";

/** @typedef {{id: number, event?: unknown}} Message one without an event ends its search */

/** Told null if the socket closes. @type {Map<number, (message: Message | null) => void>} */
const conversations = new Map();
let lastId = 0;
/** @type {Promise<WebSocket | null> | null} */
let connection = null;

/** @returns {Promise<WebSocket | null>} */
async function connect() {
  // Browsers wait ever longer after each failed WebSocket, so none is tried until the server is up.
  if (!(await fetch(import.meta.url, { method: "HEAD" }).catch(() => null)))
    return (connection = null);
  const socket = new WebSocket(`${API}socket`.replace(/^http/, "ws"));
  socket.addEventListener("message", ({ data }) => {
    const message = JSON.parse(data);
    conversations.get(message.id)?.(message);
  });
  return new Promise((resolve) => {
    socket.addEventListener("open", () => resolve(socket));
    socket.addEventListener("close", () => {
      resolve((connection = null));
      for (const hear of conversations.values()) hear(null);
    });
  });
}

/** @type {Transport["post"]} */
export const post = (route, body) =>
  fetch(API + route, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) })
    .then((response) => response.json())
    .catch(() => Promise.reject(new Wait(UNREACHABLE)));

/** @type {Transport["converse"]} */
export async function converse(route, body, signal, onEvent) {
  const socket = await (connection ??= connect());
  signal.throwIfAborted();
  if (!socket) throw new Wait(UNREACHABLE);
  const id = ++lastId;
  try {
    await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      conversations.set(id, (message) => {
        if (!message) return reject(new Wait(UNREACHABLE));
        if (!message.event) return resolve(null);
        try {
          onEvent(message.event);
        } catch (error) {
          reject(error);
        }
      });
      socket.send(JSON.stringify({ id, route, body }));
    });
  } finally {
    conversations.delete(id);
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ id }));
  }
}
