// The players' clocks. They stand still in analysis, and while the page is closed or cut off. In a
// shared game they only show the server's.

/** @import { Side } from "../model.js" */

import { SIDES } from "../board/pieces.js";
import { LOW_MS, clockText } from "../board/time.js";
import { capitalised, find, setText } from "../dom.js";
import { bankedTime, isAtEnd, people } from "../game/game.js";
import { keepView } from "../keep/store.js";
import { isRunning, onChange, state, update } from "../state.js";
import { alarm } from "../table/sound.js";
import { end } from "./endings.js";

const TICK_MS = 50;
/** The most that a crash of the browser can give back. */
const KEEP_MS = 250;

let lastTick = performance.now();
let lastKept = lastTick;
let wasTicking = false;
/** The clocks that have given their warning, each by its game's root and its side. */
const warned = new Set();

/** An eighth of the time, from ten seconds to a minute. */
const lowMs = () => Math.min(Math.max((state.game.clock?.initial ?? 0) / 8, LOW_MS), 60_000);

/** @param {Side} side */
export function timeLeft(side) {
  const { game, live, spent, room } = state;
  if (room?.game.left) {
    const since = room.game.running === side ? performance.now() - room.read : 0;
    return Math.max(0, room.game.left[SIDES.indexOf(side)] - since);
  }
  const banked = bankedTime(game, side, game.tree.end) ?? game.clock?.initial ?? 0;
  return Math.max(0, banked - (side === live.turn ? spent : 0));
}

/** In analysis, the time that a side had at the move on the board. @param {Side} side */
function timeShown(side) {
  const { game } = state;
  if (game.clock && (!game.analysing || isAtEnd(game))) return timeLeft(side);
  return bankedTime(game, side, game.cursor);
}

function draw() {
  const { game, live, waiting } = state;
  if (!wasTicking) lastTick = performance.now();
  const hasMoved = bankedTime(game, live.turn, game.tree.end) !== undefined;
  wasTicking = game.shared
    ? !!state.room?.game.running
    : !!game.clock && isRunning() && !waiting && hasMoved;
  for (const side of SIDES) {
    const [face, ms] = [find(`.seat.${side} .clock`), timeShown(side)];
    setText(face, ms === undefined ? "" : clockText(ms));
    face.classList.toggle("running", wasTicking && side === live.turn);
    face.classList.toggle("low", ms !== undefined && ms < lowMs());
  }
}

function warnIfLow() {
  const [{ game, live }, sides] = [state, people(state.game)];
  const [clock, left] = [`${game.tree.root} ${live.turn}`, timeLeft(live.turn)];
  if (left === 0 || left >= lowMs() || !sides.includes(live.turn) || warned.has(clock)) return;
  warned.add(clock);
  alarm();
  const who = sides.length === 1 ? "You are" : `${capitalised(live.turn)} is`;
  update({ notice: { text: `${who} low on time.` } });
}

/** @param {number} keepAfter milliseconds since the time was last stored */
function tick(keepAfter) {
  if (!wasTicking) return;
  const now = performance.now();
  state.spent += now - lastTick;
  lastTick = now;
  if (now - lastKept >= keepAfter) {
    keepView(state.game, state.spent);
    lastKept = now;
  }
  draw();
  warnIfLow();
  // A move that is already on its way may still beat the flag.
  const hasFallen = () =>
    !!state.game.clock && !state.game.shared && timeLeft(state.live.turn) === 0;
  if (hasFallen()) end(() => (hasFallen() ? state.live.flag_fall : null));
}

export function startClocks() {
  onChange(draw);
  setInterval(() => tick(KEEP_MS), TICK_MS);
  addEventListener("pagehide", () => tick(0));
}
