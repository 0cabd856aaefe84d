// Saved armies: a side's finished setup, for the engine to place as a sparring partner.

/** @import { Army, Side } from "../model.js" */

import * as api from "../api.js";
import { SIDES } from "../board/pieces.js";
import { capitalised, download, find, html, messageOf, onClick, onFile } from "../dom.js";
import { scoreOf } from "../game/game.js";
import { oneLine } from "../game/notes.js";
import { isOnMainLine } from "../game/tree.js";
import { onOtherTab, preference, setPreference } from "../keep/store.js";
import { state } from "../state.js";
import { confirm, showDialog } from "../ui/dialogs.js";
import { undoableRow } from "../ui/undoable.js";
import { offerNewGame } from "./lobby.js";

const nameField = find("#army-name", HTMLInputElement);

/** With the deleted ones. @returns {Army[]} */
const allArmies = () => preference("armies", []);

export const savedArmies = () => allArmies().filter((army) => !army.isDeleted);

/** @type {Awaited<ReturnType<typeof api.builtInArmies>>} */
let builtIn = [];

export const addBuiltInArmies = async () => (builtIn = await api.builtInArmies());

/** The saved ones, and those that come with the game. @type {(variant: string) => Army[]} */
export const armiesFor = (variant) => [
  ...savedArmies(),
  ...builtIn
    .filter((army) => army.variant === variant)
    .map(({ name, text }) => ({ name: `${capitalised(name)} (built in)`, text })),
];

/** Adds an army, under a name that no other has, not even one that may be brought back. @param {Army} army */
export function addArmy(army) {
  const [armies, wanted] = [allArmies(), oneLine(army.name) || "My army"];
  let name = wanted;
  for (let count = 2; armies.some((known) => known.name === name); count++) {
    name = `${wanted} ${count}`;
  }
  return setPreference("armies", [{ ...army, name }, ...armies]);
}

const drawForgetButton = () =>
  (find("#forget-armies").hidden = !allArmies().some((army) => army.isDeleted));

/** @param {Army} army */
function row({ name, text, isDeleted = false }) {
  const spar = () => offerNewGame({ variant: state.game.variant, opponent: "engine", army: name });
  const setDeleted = (/** @type {boolean} */ toDelete) => {
    const changed = { name, text, ...(toDelete && { isDeleted: true }) };
    const armies = allArmies().map((known) => (known.name === name ? changed : known));
    const isDone = setPreference("armies", armies);
    drawForgetButton();
    return isDone;
  };
  const parts = [
    html(
      "button",
      { class: "game", title: "Play against this army", click: spar },
      html("b", {}, name),
      html("b", { class: "link" }, "Spar"),
      html("small", {}, text),
    ),
    html("button", { class: "download", click: () => download(`${name}.txt`, text) }, "File"),
  ];
  return undoableRow(parts, isDeleted, setDeleted);
}

function list() {
  find("#army-error").textContent = "";
  find("#army-list").replaceChildren(...allArmies().map(row));
  drawForgetButton();
}

async function forgetDeleted() {
  if (await confirm("Remove the deleted armies for good?", "Remove")) {
    setPreference("armies", savedArmies());
  }
  list();
}

/** @type {(name: string, reading: Promise<{text: string}>) => Promise<void>} */
async function save(name, reading) {
  try {
    if (!addArmy({ name, text: (await reading).text })) {
      throw new Error("The browser could not store this army. Delete older games to make room.");
    }
    nameField.value = "";
    list();
  } catch (error) {
    find("#army-error").textContent = messageOf(error);
  }
}

/** From the line on the board. @param {Side} side */
function saveSide(side) {
  const { game } = state;
  const last = isOnMainLine(game.tree, game.cursor) ? game.tree.end : game.cursor;
  return save(nameField.value, api.armyOf(scoreOf(game, last), side));
}

export function startArmies() {
  onClick("#open-armies", () => (list(), showDialog("#armies")));
  onClick("#forget-armies", forgetDeleted);
  onOtherTab(() => find("#armies", HTMLDialogElement).open && list());
  for (const side of SIDES) onClick(`#save-${side}-army`, () => saveSide(side));
  onFile("#army-file", (file) => {
    save(
      nameField.value || file.name.replace(/\.\w+$/, ""),
      api.readArmy(state.game.variant, file),
    );
  });
}
