// The dialog that shows a game's rules and changes them. The server checks each change.

/** @import { RuleFile, Rules } from "../model.js" */

import * as api from "../api.js";
import { capitalised, download, find, html, messageOf, onClick, randomHex } from "../dom.js";
import { keepDraft, tabDraft } from "../keep/store.js";
import { offerNewGame } from "../play/lobby.js";
import { state, update } from "../state.js";
import { closeDialogs, confirm, showDialog } from "../ui/dialogs.js";
import { fields } from "./fields.js";
import { readRuleFile, writeRuleFile } from "./file.js";
import { hasUnevenStart, partSides } from "./men.js";
import { forgetVariant, isRuleFile, keepVariant, keptVariants, variantName } from "./variants.js";
import { inFormsWords } from "./wording.js";

const dialog = find("#rule-form", HTMLDialogElement);
const source = find("#rule-source", HTMLSelectElement);
const picker = find("#rule-file", HTMLInputElement);

/**
 * Rules that are in the form and nowhere else.
 * @typedef {{draft: RuleFile, origin: string, isChanged: boolean}} Unfinished
 */

/** @type {RuleFile} */
let draft;
/** What the draft was made from. */
let origin = "";
/** The rules that the dialog was last opened for. */
let asked = "equinox";
/** The form comes back to it, however the dialog was closed. */
let unfinished = /** @type {Unfinished | null} */ (tabDraft("rules"));
/** The server's word on the latest change: null if it refused it. @type {Promise<Rules | null>} */
let verdict = Promise.resolve(null);

/** @param {{sentences?: string[], error?: string, field?: string}} answer */
function show({ sentences, error, field }) {
  const beside = dialog.querySelector(`[data-field="${field}"] > .error`);
  for (const line of dialog.querySelectorAll("[data-field] > .error")) {
    line.textContent = line === beside ? `${capitalised(error ?? "")}.` : "";
  }
  find("#rule-error").textContent = error ? `${capitalised(error)}.` : "";
  find("#rule-words").classList.toggle("stale", !sentences);
  if (sentences) find("#rule-words ol").replaceChildren(...sentences.map((s) => html("li", {}, s)));
  for (const id of ["#rule-save", "#rule-play"]) find(id).toggleAttribute("disabled", !sentences);
}

function check() {
  const lines = writeRuleFile(draft);
  /** @type {Promise<Rules | null>} */
  const answer = api.rules(new Blob([lines.map(({ text }) => text).join("\n")])).then(
    (rules) => (verdict === answer && show(rules), rules),
    (error) => {
      const field = lines[error.cause?.line - 1]?.field;
      if (verdict === answer) show({ error: inFormsWords(messageOf(error)), field });
      return null;
    },
  );
  return (verdict = answer);
}

/** @param {Unfinished | null} value */
function setUnfinished(value) {
  keepDraft("rules", (unfinished = value));
  find("#rule-words h3").textContent = value ? "Your draft in words" : "In words";
  if (!value) find("#rule-resumed").hidden = true;
}

function onEdit() {
  setUnfinished({ draft, origin, isChanged: true });
  return check();
}

function drawFields() {
  const focused = document.activeElement?.id;
  find("#rule-fields").replaceChildren(...fields(draft, drawFields, onEdit));
  if (focused) document.getElementById(focused)?.focus();
}

/** A built-in game's copy needs a name that a friend's copy will not have. @param {string} base */
const freshName = (base) => `my-${base}-${randomHex().slice(0, 4)}`;

/** @type {(file: RuleFile, from: string) => Promise<unknown>} */
function fill(file, from) {
  [draft, origin, source.value] = [file, from, from];
  find("#rule-forget").hidden = !keptVariants().includes(from);
  find("#rule-file-error").textContent = "";
  drawFields();
  return check();
}

/** @type {(rules: Rules, isKept?: boolean) => Promise<unknown>} */
function edit({ variant, file }, isKept = true) {
  const copy = readRuleFile(file);
  if (copy.black || hasUnevenStart(copy)) partSides(copy);
  if (!isRuleFile(variant)) copy.name = freshName(variant);
  setUnfinished(isKept ? null : { draft: copy, origin: variant, isChanged: false });
  return fill(copy, variant);
}

/** @param {string} variant */
const startFrom = async (variant) => edit(await api.rules(new Blob([variant])));

const mayDiscard = async () =>
  !unfinished?.isChanged ||
  confirm(`Discard your changes to ${unfinished.draft.name}?`, "Discard", "Keep them");

/** @param {string} variant */
async function offerRules(variant) {
  asked = variant === "chess" ? "equinox" : variant;
  find("#rule-resumed").hidden = !unfinished;
  setUnfinished(unfinished);
  await (unfinished ? fill(unfinished.draft, unfinished.origin) : startFrom(asked));
  closeDialogs();
  showDialog("#rule-form");
}

/**
 * A file that is refused leaves the form as it was.
 * @param {Blob} file
 * @returns {Promise<boolean>} false if the user keeps a draft instead
 */
export async function openRuleFile(file) {
  const rules = await api.rules(file);
  if (!(await mayDiscard())) return false;
  find("#rule-resumed").hidden = true;
  await edit(rules, keptVariants().includes(rules.variant));
  if (!dialog.open) {
    closeDialogs();
    showDialog("#rule-form");
  }
  return true;
}

/** @param {string} variant */
async function switchTo(variant) {
  if (await mayDiscard()) await startFrom(variant);
  else source.value = origin;
}

/** @param {(rules: Rules) => void} use */
async function keepAnd(use) {
  const rules = await verdict;
  if (!rules) return;
  await edit(rules, keepVariant(rules.variant, origin));
  use(rules);
}

async function forget() {
  if (!(await confirm(`Forget ${variantName(origin)}? Its games keep their rules.`, "Forget"))) {
    return;
  }
  forgetVariant(origin);
  await startFrom(draft.base);
}

export function startRuleForm() {
  /** @param {() => string} variant */
  const offer = (variant) => () =>
    offerRules(variant()).catch((error) => update({ notice: { text: messageOf(error) } }));
  const ofGame = offer(() => state.game.variant);
  onClick("#change-rules", ofGame);
  // On a narrow screen the words come after the form.
  onClick("#variant-name", () => ofGame().then(() => find("#rule-words").scrollIntoView()));
  onClick(
    "#own-rules",
    offer(() => find("#variants :checked", HTMLInputElement).value),
  );

  // Choosing a side or a brush changes no rule.
  find("#rule-fields").addEventListener("change", ({ target }) => {
    if (target instanceof Element && !target.matches("[type=radio]")) onEdit();
  });
  find("#rule-fields").addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement && target.type === "text") onEdit();
  });
  source.addEventListener("change", () => switchTo(source.value));
  onClick("#rule-discard", () => switchTo(asked));
  picker.addEventListener("change", () => {
    const [file] = picker.files ?? [];
    const complain = (/** @type {unknown} */ error) =>
      (find("#rule-file-error").textContent = `${file.name}, ${messageOf(error)}`);
    // Emptied, so that the same file can be chosen again once it is mended.
    if (file)
      openRuleFile(file)
        .catch(complain)
        .then(() => (picker.value = ""));
  });
  onClick("#rule-forget", forget);
  onClick("#rule-save", () => keepAnd(({ file }) => download(`${draft.name}.toml`, file)));
  onClick("#rule-play", () => keepAnd(({ variant }) => offerNewGame({ variant })));
}
