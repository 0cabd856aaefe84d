// Small helpers for building the page. Text always goes in as text, never as markup.

/** @typedef {Record<string, string | number | boolean | undefined | (() => unknown)>} Attributes */
/** @typedef {Node | string | null | false} Child */

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {new () => T} [_kind] tells the type checker what is found
 * @returns {T}
 */
export function find(selector, _kind) {
  const element = document.querySelector(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return /** @type {T} */ (element);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes a function listens to the event of that name
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
function present(children) {
  return children.filter((child) => child !== null && child !== false);
}

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(element: HTMLElement, style: Record<string, string>) => HTMLElement} */
export function styled(element, style) {
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
  return element;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Rebuilds an element's children only if their inputs changed, since rebuilding would swallow a
 * click that is under way.
 * @param {Element} element
 * @param {unknown} inputs
 * @param {() => Child[]} build
 * @returns {boolean} whether they changed
 */
export function redraw(element, inputs, build) {
  const key = JSON.stringify(inputs);
  if (drawnFrom.get(element) === key) return false;
  drawnFrom.set(element, key);
  element.replaceChildren(...present(build()));
  return true;
}

/** @type {(selector: string, action: () => unknown) => void} */
export const onClick = (selector, action) =>
  find(selector).addEventListener("click", () => action());

/**
 * The picker is emptied each time, or it would say nothing of a file that is chosen again.
 * @type {(selector: string, action: (file: File) => unknown) => void}
 */
export function onFile(selector, action) {
  const picker = find(selector, HTMLInputElement);
  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    picker.value = "";
    if (file) action(file);
  });
}

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** 128 unguessable bits. `randomUUID` is missing from a page that came by plain HTTP. */
export function randomHex() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @type {(ms: number) => Promise<void>} */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Resolves once what has just been drawn is on the screen. @type {() => Promise<void>} */
export const painted = () =>
  new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Leaves the element alone if it has this text. @type {(element: Element, text: string) => void} */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {(name: string, text: string) => void} */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
