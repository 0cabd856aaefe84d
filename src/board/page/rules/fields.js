// The controls of the rules' form. Each changes the draft in place, and its event says so.

/** @import { RuleFile, RuleQuota } from "../model.js" */

import { pieceImage } from "../board/pieces.js";
import { capitalised, html } from "../dom.js";

/** `most` is what a chess set has. */
const MEN = [
  { letter: "K", name: "king", least: 1, most: 1 },
  { letter: "Q", name: "queen", least: 0, most: 1 },
  { letter: "R", name: "rook", least: 0, most: 2 },
  { letter: "B", name: "bishop", least: 0, most: 2 },
  { letter: "N", name: "knight", least: 0, most: 2 },
  { letter: "P", name: "pawn", least: 0, most: 8 },
];
/** @type {Record<string, string>} */
const ALLOWANCES = {
  "doubled-pawns": "Two pawns on one file",
  "connected-rooks": "Rooks that see each other",
  "same-colour-bishops": "Both bishops on one colour",
  "attacks-on-kings": "Attacks on kings while placing",
  "attacking-drops": "Drops that attack an enemy man",
};

/** @type {(least: number, most: number) => number[]} */
const span = (least, most) => Array.from({ length: most - least + 1 }, (_, step) => least + step);

/** A row with room for its own error. @type {(name: string, ...parts: HTMLElement[]) => HTMLElement} */
const field = (name, ...parts) =>
  html("div", { "data-field": name }, ...parts, html("p", { class: "error", role: "alert" }));

/** @type {(title: string, ...rows: HTMLElement[]) => HTMLElement} */
const section = (title, ...rows) => html("section", {}, html("h3", {}, title), ...rows);

/** @type {(isOn: boolean, set: (isOn: boolean) => void, label?: string) => HTMLElement} */
function checkbox(isOn, set, label) {
  const change = () => set(box.matches(":checked"));
  const box = html("input", { type: "checkbox", checked: isOn, "aria-label": label, change });
  return box;
}

/** @type {(label: string, isOn: boolean, set: (isOn: boolean) => void) => HTMLElement} */
const tick = (label, isOn, set) => html("label", { class: "tick" }, checkbox(isOn, set), label);

/**
 * @template T
 * @param {string} label
 * @param {[T, string][]} choices each value with its words
 * @param {T} value
 * @param {(value: T) => void} set
 */
function menu(label, choices, value, set) {
  const change = () => set(choices[/** @type {HTMLSelectElement} */ (select).selectedIndex][0]);
  const options = choices.map(([it, words]) => html("option", { selected: it === value }, words));
  const select = html("select", { "aria-label": label, change }, ...options);
  return select;
}

/** @type {(label: string, numbers: number[], value: number, set: (value: number) => void) => HTMLElement} */
function numberMenu(label, numbers, value, set) {
  /** @type {[number, string][]} */
  const choices = [...new Set([...numbers, value])].map((number) => [number, String(number)]);
  return menu(label, choices, value, set);
}

/**
 * A row of switches, any number of which are on.
 * @template T
 * @param {string} label
 * @param {{value: T, name: string, face: Node | string}[]} all
 * @param {T[]} chosen
 * @param {(chosen: T[]) => void} set
 */
function switches(label, all, chosen, set) {
  const one = (/** @type {(typeof all)[number]} */ { value, name, face }) => {
    const flip = (/** @type {boolean} */ isOn) =>
      set((chosen = isOn ? [...chosen, value] : chosen.filter((other) => other !== value)));
    return html("label", {}, checkbox(chosen.includes(value), flip, name), face);
  };
  return html("fieldset", { class: "segments", "aria-label": label }, ...all.map(one));
}

/** @type {(label: string, chosen: number[], set: (ranks: number[]) => void) => HTMLElement} */
function ranks(label, chosen, set) {
  const all = span(1, 8).map((value) => ({ value, name: `Rank ${value}`, face: String(value) }));
  return switches(label, all, chosen, set);
}

/** @type {(draft: RuleFile, man: (typeof MEN)[number]) => HTMLElement} */
function manRow(draft, { letter, name, least, most }) {
  const setCount = (/** @type {number} */ count) =>
    (draft.army = draft.army.replaceAll(letter, "") + letter.repeat(count));
  const count = draft.army.split(letter).length - 1;
  return field(
    `zones.${name}`,
    pieceImage(`w${letter}`),
    numberMenu(`${capitalised(name)}s`, span(least, most), count, setCount),
    ranks(`Ranks for a ${name}`, draft.zones[name], (chosen) => (draft.zones[name] = chosen)),
  );
}

/** @type {(quota: RuleQuota, index: number, remove: () => void) => HTMLElement} */
function quotaRow(quota, index, remove) {
  // A code of its own described what the quota used to count.
  const recount = (/** @type {Partial<RuleQuota>} */ changes) =>
    delete Object.assign(quota, changes).code;
  const men = MEN.map(({ letter, name }) => ({
    ...{ value: letter, name: `${capitalised(name)}s` },
    face: pieceImage(`w${letter}`),
  }));
  return field(
    `quotas.${index}`,
    html("span", {}, "At most"),
    numberMenu("At most", span(0, 16), quota.most, (most) => (quota.most = most)),
    switches("Men counted", men, [...quota.men], (chosen) => recount({ men: chosen.join("") })),
    html("button", { type: "button", class: "link", "aria-label": "Remove", click: remove }, "✕"),
    html("span", {}, "on ranks"),
    ranks("Ranks counted", quota.ranks, (chosen) => recount({ ranks: chosen })),
  );
}

/** @param {RuleFile["play"]} play */
function playRows(play) {
  /** @type {(key: "first" | "castling", label: string, choices: [string, string][]) => HTMLElement} */
  const choice = (key, label, choices) => {
    const select = menu(label, choices, play[key], (value) => (play[key] = value));
    return field(`play.${key}`, html("label", { class: "field" }, label, select));
  };
  const lookAhead = tick(
    "Refuse a drop after which the army cannot be finished",
    play["look-ahead"],
    (isOn) => (play["look-ahead"] = isOn),
  );
  return [
    field("play.look-ahead", lookAhead),
    choice("first", "First move after the drops", [
      ["white", "White"],
      ["black", "Black"],
    ]),
    choice("castling", "Castling", [
      ["corners", "With corner rooks"],
      ["g1", "With a- and g-file rooks"],
      ["none", "None"],
    ]),
  ];
}

/**
 * @param {RuleFile} draft
 * @param {() => void} redraw is called when the rows must change
 */
export function fields(draft, redraw) {
  const { quotas, allow } = draft;
  const input = () => (draft.name = /** @type {HTMLInputElement} */ (name).value);
  const name = html("input", { id: "rule-name", value: draft.name, spellcheck: "false", input });
  const dropped = MEN.filter(({ letter }) => letter !== "P" || draft.base !== "placement");
  const add = () => (quotas.push({ men: "P", ranks: [4], most: 2 }), redraw());
  const allowance = (/** @type {string} */ key) =>
    field(
      `allow.${key}`,
      tick(ALLOWANCES[key], allow[key], (isOn) => (allow[key] = isOn)),
    );
  return [
    field("name", html("label", { class: "field" }, "Name", name)),
    section(
      "Each side's army, and its ranks from its own edge",
      ...dropped.map((man) => manRow(draft, man)),
      field("army"),
    ),
    section(
      "Quotas",
      ...quotas.map((quota, at) => quotaRow(quota, at, () => (quotas.splice(at, 1), redraw()))),
      html("button", { id: "add-quota", type: "button", click: add }, "Add a quota"),
    ),
    section("Allow", ...Object.keys(allow).map(allowance)),
    section("Play", ...playRows(draft.play)),
  ];
}
