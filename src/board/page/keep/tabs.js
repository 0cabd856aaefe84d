// The game on the board follows what other tabs do to it, and is taken up again after a reload.

/** @import { Version } from "../model.js" */
/** @import { StoredVersion } from "./format.js" */

import { catchUp, open } from "../game/changes.js";
import { play } from "../game/moves.js";
import { parkVersions, revisionOf, versions } from "../game/versions.js";
import { state } from "../state.js";
import { fromStoredVersion, toStoredVersion } from "./format.js";
import { keepDraft, onOtherTab, tabDraft, tabGame } from "./store.js";

/**
 * What a page leaves for the next one in its tab.
 * @typedef {{revision: string, undo: StoredVersion[], redo: StoredVersion[], move?: string}} Handover
 */

/** For each of Undo and Redo. A tab's storage holds about five million. */
const MOST_CHARACTERS = 1_500_000;

/** As many of the nearest as there is room for. @param {Version[]} all */
function nearest(all) {
  const kept = [];
  let size = 0;
  for (const version of all.toReversed()) {
    const stored = toStoredVersion(version);
    size += JSON.stringify(stored).length;
    if (size > MOST_CHARACTERS) break;
    kept.unshift(stored);
  }
  return kept;
}

function handOver() {
  if (!state.game) return;
  const [undo, redo] = [versions.undo, versions.redo].map(nearest);
  // A move that is on the board may still be waiting for the server.
  const move = state.practice || state.game.shared ? undefined : state.pending?.uci;
  keepDraft("handover", { revision: revisionOf(state.game), undo, redo, move });
}

/** @returns {Promise<boolean>} whether this tab had a game */
export async function resumeTab() {
  const [game, left] = [tabGame(), /** @type {Handover | null} */ (tabDraft("handover"))];
  if (!game) return false;
  if (left) {
    const [undo, redo] = [left.undo, left.redo].map((all) => all.map(fromStoredVersion));
    parkVersions(left.revision, { undo, redo });
  }
  if (!(await open(game))) return false;
  keepDraft("handover", null);
  if (left?.move && left.revision === revisionOf(game)) await play(left.move);
  return true;
}

export function startTabSync() {
  addEventListener("pagehide", handOver);
  onOtherTab(catchUp);
}
