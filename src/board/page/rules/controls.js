// The kinds of control that the rules' form is made of.

import { html } from "../dom.js";

/** @type {(least: number, most: number) => number[]} */
export const span = (least, most) =>
  Array.from({ length: most - least + 1 }, (_, step) => least + step);

/** A row with room for its own error. @type {(name: string, ...parts: HTMLElement[]) => HTMLElement} */
export const field = (name, ...parts) =>
  html("div", { "data-field": name }, ...parts, html("p", { class: "error", role: "alert" }));

/** @type {(title: string, ...rows: HTMLElement[]) => HTMLElement} */
export const section = (title, ...rows) => html("section", {}, html("h3", {}, title), ...rows);

/** @type {(isOn: boolean, set: (isOn: boolean) => void, label?: string) => HTMLElement} */
function checkbox(isOn, set, label) {
  const change = () => set(box.matches(":checked"));
  const box = html("input", { type: "checkbox", checked: isOn, "aria-label": label, change });
  return box;
}

/** @type {(label: string, isOn: boolean, set: (isOn: boolean) => void) => HTMLElement} */
export const tick = (label, isOn, set) =>
  html("label", { class: "tick" }, checkbox(isOn, set), label);

/**
 * @template T
 * @param {string} label
 * @param {[T, string][]} choices each value with its words
 * @param {T} value
 * @param {(value: T) => void} set
 */
export function menu(label, choices, value, set) {
  const change = () => set(choices[/** @type {HTMLSelectElement} */ (select).selectedIndex][0]);
  const options = choices.map(([it, words]) => html("option", { selected: it === value }, words));
  const select = html("select", { "aria-label": label, change }, ...options);
  return select;
}

/** @type {(label: string, numbers: number[], value: number, set: (value: number) => void) => HTMLElement} */
export function numberMenu(label, numbers, value, set) {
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
export function switches(label, all, chosen, set) {
  const one = (/** @type {(typeof all)[number]} */ { value, name, face }) => {
    const flip = (/** @type {boolean} */ isOn) =>
      set((chosen = isOn ? [...chosen, value] : chosen.filter((other) => other !== value)));
    return html("label", {}, checkbox(chosen.includes(value), flip, name), face);
  };
  return html("fieldset", { class: "segments", "aria-label": label }, ...all.map(one));
}

/** @type {(label: string, chosen: number[], set: (ranks: number[]) => void) => HTMLElement} */
export function ranks(label, chosen, set) {
  const all = span(1, 8).map((value) => ({ value, name: `Rank ${value}`, face: String(value) }));
  return switches(label, all, chosen, set);
}

/**
 * A row of buttons, one of which is on.
 * @template {string} T
 * @param {string} name
 * @param {{value: T, name: string, face: Node | string}[]} all
 * @param {T} chosen
 * @param {(chosen: T) => void} set
 */
export function radios(name, all, chosen, set) {
  const one = (/** @type {(typeof all)[number]} */ { value, name: label, face }) => {
    const attributes = { type: "radio", name, id: `${name}-${value}`, "aria-label": label };
    const input = html("input", {
      ...attributes,
      checked: value === chosen,
      change: () => set(value),
    });
    return html("label", {}, input, face);
  };
  return html("fieldset", { class: "segments" }, ...all.map(one));
}

/** @type {(id: string, label: string, value: string, set: (text: string) => void) => HTMLElement} */
export function textBox(id, label, value, set) {
  const input = () => set(/** @type {HTMLInputElement} */ (box).value);
  const box = html("input", { id, value, spellcheck: "false", input });
  return html("label", { class: "field" }, label, box);
}
