// The dialog that shows a game's rules and changes them. The server checks each change.

/** @import { RuleFile, Rules } from "../model.js" */

import * as api from "../api.js";
import { capitalised, download, find, html, messageOf, onClick } from "../dom.js";
import { offerNewGame } from "../play/lobby.js";
import { state, update } from "../state.js";
import { closeDialogs, confirm, showDialog } from "../ui/dialogs.js";
import { fields } from "./fields.js";
import { readRuleFile, writeRuleFile } from "./file.js";
import { forgetVariant, isRuleFile, keepVariant, keptVariants, variantName } from "./variants.js";

const dialog = find("#rule-form", HTMLDialogElement);
const source = find("#rule-source", HTMLSelectElement);
const picker = find("#rule-file", HTMLInputElement);

/** @type {RuleFile} */
let draft;
/** What the draft was made from. While that is asked for again, the changes stay. */
let origin = "";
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
  const asked = api.rules(new Blob([lines.map(({ text }) => text).join("\n")])).then(
    (rules) => (verdict === asked && show(rules), rules),
    (error) => {
      const field = lines[error.cause?.line - 1]?.field;
      if (verdict === asked) show({ error: messageOf(error).replace(/^line \d+: /, ""), field });
      return null;
    },
  );
  return (verdict = asked);
}

function redraw() {
  find("#rule-fields").replaceChildren(...fields(draft, redraw));
  return check();
}

/** A built-in game's copy needs a name of its own. @param {string} base */
function freeName(base) {
  const taken = keptVariants().map(variantName);
  let name = `my-${base}`;
  for (let count = 2; taken.includes(name); count++) name = `my-${base}-${count}`;
  return name;
}

/** @param {Rules} rules */
function edit({ variant, file }) {
  [draft, origin, source.value] = [readRuleFile(file), variant, variant];
  if (!isRuleFile(variant)) draft.name = freeName(variant);
  find("#rule-forget").hidden = !keptVariants().includes(variant);
  find("#rule-file-error").textContent = "";
  return redraw();
}

/** @param {string} variant */
const startFrom = async (variant) => edit(await api.rules(new Blob([variant])));

/** @param {string} variant */
async function offerRules(variant) {
  if (variant !== origin) await startFrom(variant === "chess" ? "equinox" : variant);
  closeDialogs();
  showDialog("#rule-form");
}

/** A file that is refused leaves the form as it was. @param {Blob} file */
export async function openRuleFile(file) {
  await edit(await api.rules(file));
  if (dialog.open) return;
  closeDialogs();
  showDialog("#rule-form");
}

/** @param {(rules: Rules) => void} use */
async function keepAnd(use) {
  const rules = await verdict;
  if (!rules) return;
  keepVariant(rules.variant);
  await edit(rules);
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

  find("#rule-fields").addEventListener("change", check);
  find("#rule-fields").addEventListener("input", ({ target }) => {
    if (target === find("#rule-name")) check();
  });
  source.addEventListener("change", () => startFrom(source.value));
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
