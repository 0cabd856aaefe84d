// The tabs under the engine's lines.

/** @import { Tab } from "../model.js" */

import { find, onClick } from "../dom.js";
import { onChange, state, update } from "../state.js";

/** @type {Tab[]} */
const TABS = ["why", "notes", "review", "explorer"];

/** @param {Tab} tab */
export const isOpen = (tab) => state.game.analysing && state.tab === tab;

function draw() {
  for (const tab of TABS) {
    find(`#tab-${tab}`).ariaPressed = String(tab === state.tab);
    find(`#${tab}`).hidden = tab !== state.tab;
  }
}

export function startTabs() {
  for (const tab of TABS) onClick(`#tab-${tab}`, () => update({ tab, preview: null }));
  onChange(draw);
}
