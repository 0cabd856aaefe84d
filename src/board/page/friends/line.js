// The connection to a shared game, which mends itself, and the tokens that hold this browser's seats.

/** @import { Action, Room } from "../model.js" */

import { capitalised, randomHex, sleep } from "../dom.js";
import { preference, setPreference } from "../keep/store.js";
import { host } from "./host.js";

const RETRY_MS = 1000;
/** The server speaks every ten seconds, and answers at once. */
const SILENCE_MS = { idle: 25_000, waiting: 5000 };

/** This page's own address, without a file's name or a link. */
const HERE = new URL(".", location.href).href;
const GAMES = `${HERE}api/v1/games`;

export const hasEngine = host?.hasEngine ?? true;

/** @param {string} id */
export const linkTo = (id) => `${host?.address ? `${host.address}/` : HERE}#game=${id}`;

/** @param {string} id */
export const qrCodeOf = (id) => `${GAMES}/${id}/qr.svg`;

/** By game. They come before the store's, which may be full or switched off. @type {Map<string, string>} */
const tokens = new Map();

/** From links. Whoever made one knows it, so it may hold a seat but never take one. @type {Map<string, string>} */
const linked = new Map();

/** @type {(id: string) => string | null} */
export const tokenOf = (id) => linked.get(id) ?? tokens.get(id) ?? preference(`seat:${id}`, null);

/** For this page alone, until it has proved to hold a seat. @type {(id: string, token: string) => unknown} */
export const tryToken = (id, token) => linked.set(id, token);

/** @type {(id: string, token: string) => void} */
export function keepToken(id, token) {
  linked.delete(id);
  tokens.set(id, token);
  if (preference(`seat:${id}`, null) !== token) setPreference(`seat:${id}`, token);
}

/** @param {{code: string, message: string}} cause */
const refusal = (cause) => new Error(capitalised(cause.message).replace(/\.?$/, "."), { cause });

/** @param {object} terms @returns {Promise<string>} the new game's id */
export async function invite(terms) {
  const token = randomHex();
  const answer = await fetch(GAMES, { method: "POST", body: JSON.stringify({ ...terms, token }) })
    .then((response) => response.json())
    .catch(() => Promise.reject(new Error("The server is not answering.")));
  if (answer.error) throw refusal(answer.error);
  keepToken(answer.id, token);
  return answer.id;
}

/** @typedef {{action: Action, settle: (error?: Error) => void, sendings: number}} Request */

/** All that is not yet answered is sent again after a cut, which the server makes safe. */
class Line {
  /** @type {Request[]} */
  #unanswered = [];
  /** Sends on the socket that is open. @type {((action?: Action) => void) | null} */
  #say = null;

  /** @param {Action} action @returns {Promise<void>} */
  ask(action) {
    return new Promise((resolve, reject) => {
      const settle = (/** @type {Error | undefined} */ error) =>
        error ? reject(error) : resolve();
      this.#unanswered.push({ action, settle, sendings: this.#say ? 1 : 0 });
      this.#say?.(action);
    });
  }

  /** @param {{code: string, message: string} | undefined} error */
  #answer(error) {
    const request = this.#unanswered.shift();
    // What was done the first time is refused the second, and the game shows how things stand.
    const isEcho = (request?.sendings ?? 0) > 1 && /^(offer|over)$/.test(error?.code ?? "");
    request?.settle(error && error.code !== "stale" && !isEcho ? refusal(error) : undefined);
  }

  /**
   * Lasts as long as one socket does, and fails if the game is not there.
   * @type {(id: string, signal: AbortSignal, onRoom: (room: Room) => void) => Promise<void>}
   */
  async listen(id, signal, onRoom) {
    // Browsers wait ever longer after each failed WebSocket, so none is tried until the server is up.
    const probe = await fetch(GAMES, { method: "HEAD", signal }).catch(() => null);
    if (!probe || probe.status >= 500 || signal.aborted) return;
    const socket = new WebSocket(`${GAMES}/${id}`.replace(/^http/, "ws"));
    const ended = new AbortController();
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer;
    /** @type {string | null} */
    let token = null;
    try {
      await new Promise((resolve, reject) => {
        const watch = () => {
          clearTimeout(timer);
          timer = setTimeout(resolve, SILENCE_MS[this.#unanswered.length ? "waiting" : "idle"]);
        };
        const say = (/** @type {Action | undefined} */ action = undefined) => {
          socket.send(JSON.stringify({ token: (token = tokenOf(id)), do: action }));
          watch();
        };
        const hear = (/** @type {MessageEvent} */ { data }) => {
          const message = JSON.parse(data);
          if (message.error?.code === "not-found") return reject(refusal(message.error));
          if (message.error?.code === "busy") return resolve(null);
          if (message.done || message.error) this.#answer(message.error);
          watch();
          if (!message.game) return;
          if (!message.side && token === linked.get(id)) linked.delete(id);
          // Another tab may have taken the seat.
          if ((tokenOf(id) ?? token) !== token) return say();
          onRoom({ ...message, id, read: performance.now() - message.age });
        };
        const greet = () => {
          (this.#say = say)();
          for (const request of this.#unanswered) (request.sendings++, say(request.action));
        };
        const until = { signal: ended.signal };
        socket.addEventListener("open", greet, until);
        socket.addEventListener("message", hear, until);
        socket.addEventListener("close", resolve, until);
        signal.addEventListener("abort", resolve, until);
        watch();
      });
    } finally {
      ended.abort();
      clearTimeout(timer);
      this.#say = null;
      socket.close();
    }
  }
}

/** To the game on the board. */
let line = new Line();

/** Resolves once the server has stored it. @param {Action} action */
export const send = (action) => line.ask(action);

/**
 * Follows a game through any cuts, until it is called off or the game is gone.
 * @type {(id: string, signal: AbortSignal, onRoom: (room: Room) => void, onCut: () => void) => Promise<void>}
 */
export async function follow(id, signal, onRoom, onCut) {
  const own = (line = new Line());
  while (!signal.aborted) {
    await own.listen(id, signal, onRoom);
    if (!signal.aborted) onCut();
    // Not all at once, after a restart.
    await sleep(RETRY_MS * (0.2 + Math.random()));
  }
}

/** One look at a game. @param {string} id @returns {Promise<Room>} */
export async function glance(id) {
  const done = new AbortController();
  /** @type {Room | undefined} */
  let seen;
  await new Line().listen(id, done.signal, (room) => ((seen = room), done.abort()));
  if (!seen) throw new Error("the server is not answering");
  return seen;
}
