// The games on offer. A variant is a built-in game's name, or else the whole text of a rule file,
// so whatever holds a variant holds its rules.

import * as api from "../api.js";
import { find, html } from "../dom.js";
import { onOtherTab, preference, setPreference } from "../keep/store.js";
import { onChange, state } from "../state.js";
import { readRuleFile } from "./file.js";

/** @typedef {{value: string, title: string, pitch: string}} Offer */

/** @type {Offer[]} */
const BUILT_IN = [
  { value: "equinox", title: "Equinox", pitch: "Build your army in your own half, within quotas." },
  {
    value: "randomopening",
    title: "Random Opening",
    pitch: "Drop pieces almost anywhere. Sharp from the first move.",
  },
  {
    value: "placement",
    title: "Placement",
    pitch: "The pawns are set. Arrange the rank behind them.",
  },
  {
    value: "equinox-g1",
    title: "Equinox g1",
    pitch: "Equinox, castling with a rook on the g-file.",
  },
  { value: "chess", title: "Chess", pitch: "The ordinary game, with nothing to place." },
];

/** The server's rule files, and any that the browser had no room to keep. @type {string[]} */
const unkept = [];
/** The game on the board when the menus were last filled. */
let listedFor = "";
/** The kept rules at that time. */
let listedKept = "";

/** @param {string} variant */
export const isRuleFile = (variant) => variant.includes("\n");

/** @param {string} variant */
export const variantName = (variant) =>
  isRuleFile(variant) ? readRuleFile(variant).name : variant;

/** @param {string} variant */
export const variantTitle = (variant) =>
  BUILT_IN.find(({ value }) => value === variant)?.title ?? variantName(variant);

/** @returns {string[]} */
export const keptVariants = () => preference("rule-files", []);

/**
 * Rules take the place of no others but those that they are an edit of, whatever their name.
 * @param {string} variant
 * @param {string} origin what they were made from
 * @returns {boolean} whether the browser had room
 */
export function keepVariant(variant, origin) {
  const isEdit = variantName(origin) === variantName(variant);
  const kept = keptVariants().map((known) => (isEdit && known === origin ? variant : known));
  const isKept = setPreference(
    "rule-files",
    kept.includes(variant) ? [...new Set(kept)] : [variant, ...kept],
  );
  if (!isKept) unkept.push(variant);
  listVariants();
  return isKept;
}

/** @param {string} variant */
export function forgetVariant(variant) {
  const others = keptVariants().filter((kept) => kept !== variant);
  setPreference("rule-files", others);
  listVariants();
}

/** @returns {Offer[]} */
function offers() {
  const own = [...new Set([...unkept, ...keptVariants()])];
  const names = own.map(variantName);
  const all = own.map((value, at) => {
    // The list has the newest first, and the oldest of a name keeps it plain.
    const number = names.slice(at).filter((name) => name === names[at]).length;
    const title = number > 1 ? `${names[at]} (${number})` : names[at];
    return { value, title, pitch: "Your own rules." };
  });
  if (isRuleFile(listedFor) && !own.includes(listedFor)) {
    const title = `${variantName(listedFor)} (this game)`;
    all.push({ value: listedFor, title, pitch: "The rules of the game on the board." });
  }
  return [...BUILT_IN, ...all];
}

/** Each menu keeps its choice, if that is still on offer. */
function listVariants() {
  const all = offers();
  listedKept = keptVariants().join();
  const picked = document.querySelector("#variants :checked")?.getAttribute("value");
  const choice = all.find(({ value }) => value === picked) ?? all[0];
  const card = (/** @type {Offer} */ { value, title, pitch }) => {
    const checked = value === choice.value;
    const input = html("input", { type: "radio", name: "variant", value, checked });
    return html("label", {}, input, html("b", {}, title), html("small", {}, pitch));
  };
  find("#variants").replaceChildren(...all.map(card));
  for (const menu of document.querySelectorAll("select")) {
    if (!menu.matches(".variants")) continue;
    const fitting = all.filter(({ value }) => value !== menu.dataset.without);
    const options = fitting.map(({ value, title }) =>
      html("option", { value, selected: value === menu.value }, title),
    );
    menu.replaceChildren(...menu.querySelectorAll("[value=auto]"), ...options);
  }
}

export async function addServedVariants() {
  unkept.push(...(await api.servedVariants()));
  listVariants();
}

export function startVariants() {
  listVariants();
  onOtherTab(() => keptVariants().join() === listedKept || listVariants());
  onChange(() => {
    if (state.game.variant === listedFor) return;
    listedFor = state.game.variant;
    listVariants();
  });
}
