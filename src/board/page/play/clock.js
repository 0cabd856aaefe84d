// The players' clocks. They stand still in analysis, and while the page is closed or cut off.

/** @import { Side } from "../model.js" */

import { SIDES } from "../board/pieces.js";
import { LOW_MS, clockText } from "../board/time.js";
import { find, setText } from "../dom.js";
import { bankedTime, isAtEnd } from "../game/game.js";
import { keepView } from "../keep/store.js";
import { isRunning, onChange, state } from "../state.js";
import { end } from "./endings.js";

const TICK_MS = 50;
/** The most that a crash of the browser can give back. */
const KEEP_MS = 250;

let lastTick = performance.now();
let lastKept = lastTick;
let wasTicking = false;

/** @param {Side} side */
export function timeLeft(side) {
  const { game, live, spent } = state;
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
  wasTicking = !!game.clock && isRunning() && !waiting && hasMoved;
  for (const side of SIDES) {
    const [face, ms] = [find(`.seat.${side} .clock`), timeShown(side)];
    setText(face, ms === undefined ? "" : clockText(ms));
    face.classList.toggle("running", wasTicking && side === live.turn);
    face.classList.toggle("low", ms !== undefined && ms < LOW_MS);
  }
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
  // A move that is already on its way may still beat the flag.
  const hasFallen = () => !!state.game.clock && timeLeft(state.live.turn) === 0;
  if (hasFallen()) end(() => (hasFallen() ? state.live.flag_fall : null));
}

export function startClocks() {
  onChange(draw);
  setInterval(() => tick(KEEP_MS), TICK_MS);
  addEventListener("pagehide", () => tick(0));
}
