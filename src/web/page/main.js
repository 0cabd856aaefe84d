// Puts the page together and opens the first game.

import { open } from "./actions.js";
import { drawAnalysis, listenToAnalysis } from "./analysis.js";
import { onWait } from "./api.js";
import { drawBoard } from "./board.js";
import { startClocks } from "./clock.js";
import { drawControls, listenToControls } from "./controls.js";
import { find, messageOf, onClick } from "./dom.js";
import { syncSearches } from "./engine.js";
import { newGame } from "./game.js";
import { listenToLobby, offerNewGame } from "./lobby.js";
import { drawMoves } from "./moves.js";
import { listenToPointer } from "./pointer.js";
import { drawReview, listenToReview } from "./review.js";
import { drawRules, listVariants } from "./rules.js";
import { drawSeats } from "./seats.js";
import { listenToSharing, takeLinkedGame } from "./share.js";
import { onChange, state, update } from "./state.js";
import { keepInTab, preference, setPreference, tabGame } from "./store.js";

/**
 * A header button for a remembered yes or no.
 * @type {(name: string, fallback: boolean, apply?: (isOn: boolean) => void) => void}
 */
function toggle(name, fallback, apply) {
  const button = find(`#${name}`);
  const set = (/** @type {boolean} */ isOn) => {
    button.ariaPressed = String(isOn);
    apply?.(isOn);
  };
  set(preference(name, fallback));
  onClick(`#${name}`, () => {
    const isOn = button.ariaPressed !== "true";
    setPreference(name, isOn);
    set(isOn);
  });
}

function listenToDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
    dialog.addEventListener("pointerdown", ({ target }) => target === dialog && dialog.close());
  }
}

/** @returns {Promise<boolean>} whether the address held a link, good or bad */
async function followLink() {
  try {
    const game = await takeLinkedGame();
    if (game) document.querySelector("dialog[open]")?.closest("dialog")?.close();
    return game !== null && (await open(game));
  } catch (error) {
    update({ notice: { text: `The link cannot be opened: ${messageOf(error)}` } });
    return true;
  }
}

/** The running turn's time is the one thing that is not stored as it changes. */
function keepClock() {
  try {
    keepInTab(state.game);
  } catch {
    // The last move has already said that storing fails.
  }
}

toggle("sound", true);
toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches, (isDark) => {
  document.documentElement.style.colorScheme = isDark ? "dark" : "light";
});
onWait((waiting) => {
  find("#waiting").textContent = waiting;
  update({ waiting });
});
listVariants();
// The hands come before the board, whose drops fly in from them.
const views = [drawControls, drawSeats, drawBoard, drawMoves, drawRules, drawAnalysis, drawReview];
[...views, syncSearches].forEach(onChange);
startClocks();

const kept = tabGame();
const isResumed = kept !== null && (await open(kept));
if (!isResumed) await open(newGame({ variant: "equinox" }));
listenToPointer();
listenToControls();
listenToAnalysis();
listenToReview();
listenToLobby();
listenToSharing();
listenToDialogs();
addEventListener("hashchange", followLink);
addEventListener("pagehide", keepClock);
if (!(await followLink()) && !isResumed) offerNewGame();
document.body.classList.add("ready");
