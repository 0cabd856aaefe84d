// Answers the page's requests in the browser itself. A review and a ranking of drops are spread over
// several Workers, and tell the same events as a server's.

/** @import { Transport } from "../api.js" */

import { WIDTH, rulesPool, run, searchPool } from "./workers.js";

/** @typedef {(body: any, signal: AbortSignal, onEvent: (event: any) => void) => Promise<void>} Search */

/** @type {Transport["post"]} */
export async function post(route, body) {
  let answer;
  await run(rulesPool, decodeURIComponent(route), body, (event) => (answer = event));
  return answer;
}

/** @type {(route: string) => Search} */
const whole = (route) => (body, signal, onEvent) => run(searchPool, route, body, onEvent, signal);

/** @type {(work: (part: number) => Promise<unknown>) => Promise<unknown>} */
const onEachWorker = (work) => Promise.all(Array.from({ length: WIDTH }, (_, part) => work(part)));

/** Each turn goes to the next free Worker, and is told in the game's order. @type {Search} */
async function review(body, signal, onEvent) {
  const count = body.game.moves.length;
  /** @type {{judged: unknown, finding: unknown}[]} */
  const turns = [];
  let [taken, told] = [0, 0];
  await onEachWorker(async () => {
    for (let part; (part = taken++) < count;) {
      await whole("review/part")({ ...body, part }, signal, (event) => {
        if (event.error) return onEvent(event);
        turns[part] = event;
        for (; turns[told]; told++)
          onEvent({ done: (told + 1) / count, judged: turns[told].judged });
      });
    }
  });
  const last = await post("review/join", { ...body, findings: turns.map((it) => it.finding) });
  if (last.review) {
    const moves = turns.map(({ judged }) => judged);
    Object.assign(last.review, { drops: moves.splice(0, last.review.drops.length), moves });
  }
  onEvent(last);
}

/** Each Worker ranks its share of the drops, and a depth is told once all have reached it. @type {Search} */
async function analysis(body, signal, onEvent) {
  const { game } = body;
  const { legal, placing } = await post("position", { game, brief: true });
  // A ranking runs for long, so it leaves one Worker for a hint or a reason.
  const parts = placing ? Math.min(searchPool.size - 1, legal.length) : 1;
  if (parts < 2) return whole("analysis")(body, signal, onEvent);

  /** For each part, what it found at each depth. @type {{nodes: number, lines: unknown[]}[][]} */
  const found = Array.from({ length: parts }, () => []);
  const linesAt = (/** @type {number} */ depth) => found.flatMap((it) => it[depth]?.lines ?? []);
  let [depth, joined] = [0, Promise.resolve()];
  const hear = (/** @type {number} */ part, /** @type {any} */ event) => {
    if (event.error) return onEvent(event);
    found[part][event.depth] = event;
    if (!found.every((it) => it[depth + 1])) return;
    depth++;
    const nodes = found.reduce((sum, it) => sum + it[depth].nodes, 0);
    const request = { game, depth, nodes, lines: linesAt(depth), earlier: linesAt(depth - 1) };
    joined = joined.then(() => post("analysis/join", request)).then(onEvent);
    // It is awaited below.
    joined.catch(() => {});
  };
  const rank = (/** @type {number} */ part) =>
    whole("analysis/part")({ game, part, parts }, signal, (event) => hear(part, event));
  await Promise.all(found.map((_, part) => rank(part)));
  await joined;
}

/** @type {Record<string, Search | undefined>} */
const SPREAD = { review, analysis };

/** @type {Transport["converse"]} */
export async function converse(route, body, signal, onEvent) {
  // When one part fails, the others are called off.
  const parts = new AbortController();
  const abort = () => parts.abort(signal.reason);
  signal.throwIfAborted();
  signal.addEventListener("abort", abort);
  try {
    const hear = (/** @type {unknown} */ event) => signal.aborted || onEvent(event);
    await (SPREAD[route] ?? whole(route))(body, parts.signal, hear);
    signal.throwIfAborted();
  } finally {
    signal.removeEventListener("abort", abort);
    parts.abort();
  }
}
