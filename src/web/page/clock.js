// The players' clocks. They stand still in analysis, and while the page is closed or cut off.

/** @import { Side } from "./model.js" */

import { end } from "./actions.js";
import { find } from "./dom.js";
import { SIDES, bankedTime } from "./game.js";
import { isRunning, onChange, state } from "./state.js";

const TICK_MS = 50;
const LOW_MS = 10_000;

let lastTick = performance.now();
let wasTicking = false;

/** @param {Side} side */
export function timeLeft(side) {
  const { game, live } = state;
  const banked = bankedTime(game, side) ?? game.clock?.initial ?? 0;
  return Math.max(0, banked - (side === live.turn ? game.spent : 0));
}

/** @param {number} ms */
function format(ms) {
  const seconds = Math.floor(ms / 1000);
  const tenths = ms < LOW_MS ? `.${Math.floor(ms / 100) % 10}` : "";
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}${tenths}`;
}

function draw() {
  const { game, live, waiting } = state;
  if (!wasTicking) lastTick = performance.now();
  wasTicking = isRunning() && !waiting && bankedTime(game, live.turn) !== undefined;
  for (const side of SIDES) {
    const face = find(`.seat.${side} .clock`);
    const text = format(timeLeft(side));
    face.hidden = !game.clock;
    if (face.textContent !== text) face.textContent = text;
    face.classList.toggle("running", wasTicking && side === live.turn);
    face.classList.toggle("low", timeLeft(side) < LOW_MS);
  }
}

function tick() {
  if (!wasTicking) return;
  const now = performance.now();
  state.game.spent += now - lastTick;
  lastTick = now;
  draw();
  // A move that is already on its way may still beat the flag.
  const hasFallen = () => timeLeft(state.live.turn) === 0;
  if (hasFallen()) end(() => (hasFallen() ? state.live.flag_fall : null));
}

export function startClocks() {
  onChange(draw);
  setInterval(tick, TICK_MS);
}
