// The games on offer. A variant is a built-in game's name, or else the whole text of a rule file,
// so whatever holds a variant holds its rules.

import * as api from "../api.js";
import { find, html } from "../dom.js";
import { preference, setPreference } from "../keep/store.js";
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

/** It takes the place of any of its name. Games keep the rules that they had. @param {string} variant */
export function keepVariant(variant) {
  const others = keptVariants().filter((kept) => variantName(kept) !== variantName(variant));
  if (!setPreference("rule-files", [variant, ...others])) unkept.push(variant);
  listVariants();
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
  const all = own.map((value) => ({ value, title: variantName(value), pitch: "Your own rules." }));
  if (isRuleFile(listedFor) && !own.includes(listedFor)) {
    const title = `${variantName(listedFor)} (this game)`;
    all.push({ value: listedFor, title, pitch: "The rules of the game on the board." });
  }
  return [...BUILT_IN, ...all];
}

/** Each menu keeps its choice, if that is still on offer. */
function listVariants() {
  const all = offers();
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
  onChange(() => {
    if (state.game.variant === listedFor) return;
    listedFor = state.game.variant;
    listVariants();
  });
}
