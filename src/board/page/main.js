// Puts the page together and opens the first game.
//
// board/, table/   a board that knows no game; the game on the page
// game/            the game as plain data, and the queue through which it changes
// play/, study/, rules/, friends/   one module for each feature
// keep/            the browser's store, PGN and links
// site/            what runs in place of a server
// ui/, style/      dialogs and style sheets

import { onWait } from "./api.js";
import { startSharedActions } from "./friends/actions.js";
import { startInvitations } from "./friends/dialogs.js";
import { startMirror } from "./friends/mirror.js";
import { open } from "./game/changes.js";
import { followLink, startLoading } from "./keep/load.js";
import { startSaving } from "./keep/save.js";
import { startShelf } from "./keep/shelf.js";
import { isEmbedded } from "./keep/store.js";
import { resumeTab, startTabSync } from "./keep/tabs.js";
import { addBuiltInArmies, startArmies } from "./play/armies.js";
import { startClocks } from "./play/clock.js";
import { startEndings } from "./play/endings.js";
import { startHints } from "./play/hint.js";
import { firstGame, offerNewGame, startLobby } from "./play/lobby.js";
import { startOpenings } from "./play/openings.js";
import { startOpponent } from "./play/opponent.js";
import { startPremoves } from "./play/premove.js";
import { startRuleForm } from "./rules/form.js";
import { addServedVariants, startVariants } from "./rules/variants.js";
import { openEmbedded, startEmbedding } from "./site/embed.js";
import { startSite } from "./site/install.js";
import { update } from "./state.js";
import { startEditor } from "./study/editor.js";
import { startEdits } from "./study/edits.js";
import { startExplorer } from "./study/explorer.js";
import { startLines } from "./study/lines.js";
import { startNotes } from "./study/notes.js";
import { startPractice } from "./study/practice.js";
import { startReview } from "./study/review.js";
import { startTabs } from "./study/tabs.js";
import { startWhy } from "./study/why.js";
import { startBars } from "./table/bars.js";
import { startControls } from "./table/controls.js";
import { startKeys } from "./table/keys.js";
import { startMoveList } from "./table/move-list.js";
import { startPointer } from "./table/pointer.js";
import { startPromotion } from "./table/promotion.js";
import { startRules } from "./table/rules.js";
import { startSeats } from "./table/seats.js";
import { startStage } from "./table/stage.js";
import { startStatus } from "./table/status.js";
import { startDialogs } from "./ui/dialogs.js";
import { guardGestures } from "./ui/gesture.js";
import { startHeader } from "./ui/header.js";

// Each part draws itself on every change, in this order. The hands come before the board, whose
// drops fly in from them.
const PARTS = [
  [guardGestures, startDialogs, startHeader, startSite],
  [startControls, startSeats, startStage, startStatus, startPromotion, startMoveList],
  [startBars, startVariants, startRules, startRuleForm, startPointer, startKeys],
  [startClocks, startOpponent, startPremoves, startHints, startEndings, startLobby, startArmies],
  [startOpenings, startMirror, startInvitations, startSharedActions],
  [startTabs, startLines, startWhy, startNotes, startEdits, startReview, startPractice],
  [startExplorer, startEditor, startLoading, startSaving, startShelf, startTabSync, startEmbedding],
];
for (const start of PARTS.flat()) start();
onWait((waiting) => update({ waiting }));

await Promise.all([addServedVariants(), addBuiltInArmies()]);
if (isEmbedded) {
  await openEmbedded();
} else {
  const isResumed = await resumeTab();
  if (!isResumed) await open(firstGame());
  if (!(await followLink()) && !isResumed) offerNewGame();
}
document.body.classList.add("ready");
