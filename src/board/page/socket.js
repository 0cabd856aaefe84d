// All of a tab's searches share one WebSocket. A browser allows six HTTP connections to a host
// over all its tabs, so six streamed answers would hold up every other request.

/** @typedef {{id: number, event?: unknown}} Message one without an event ends its search */

/** Told null if the socket closes. @type {Map<number, (message: Message | null) => void>} */
const conversations = new Map();
let lastId = 0;
/** @type {Promise<WebSocket | null> | null} */
let connection = null;

/** @returns {Promise<WebSocket | null>} */
async function connect() {
  // Browsers wait ever longer after each failed WebSocket, so none is tried until the server is up.
  if (!(await fetch("/", { method: "HEAD" }).catch(() => null))) return (connection = null);
  const socket = new WebSocket(`ws://${location.host}/api/v1/socket`);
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

/**
 * Posts to a route, and passes on each line of its answer.
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} signal
 * @param {(event: any) => void} onEvent
 * @returns {Promise<boolean>} whether the answer came whole
 */
export async function converse(route, body, signal, onEvent) {
  const socket = await (connection ??= connect());
  signal.throwIfAborted();
  if (!socket) return false;
  const id = ++lastId;
  try {
    return await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      conversations.set(id, (message) => {
        if (!message?.event) return resolve(message !== null);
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
