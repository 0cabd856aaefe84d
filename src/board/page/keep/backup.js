// One file that takes the games, armies and rules from one browser or address to another. Importing
// only adds: it replaces nothing, and the same file twice adds nothing more.

/** @import { Game } from "../model.js" */

import * as api from "../api.js";
import { counted, download, messageOf } from "../dom.js";
import { addArmy, savedArmies } from "../play/armies.js";
import { keepVariant, keptVariants, variantTitle } from "../rules/variants.js";
import { fromStored, toStored } from "./format.js";
import { toPgn } from "./pgn.js";
import { shelveCopy, shelvedGames } from "./store.js";

const KIND = "tabiya-collection";
const VERSION = 1;
/** Several times what a browser can store. */
const MOST_BYTES = 32 << 20;
const NO_ROOM = "the browser has no room for it";

export function exportCollection() {
  const collection = {
    kind: KIND,
    version: VERSION,
    // The oldest first, so that adding them one by one keeps their order.
    rules: keptVariants().toReversed(),
    armies: savedArmies().toReversed(),
    games: shelvedGames().toReversed().map(toStored),
  };
  download("tabiya-collection.json", JSON.stringify(collection));
}

/** @param {Blob} file */
export const isCollection = async (file) =>
  new RegExp(`^\\s*\\{.*"kind"\\s*:\\s*"${KIND}"`, "s").test(await file.slice(0, 256).text());

/** @type {(file: Blob) => Promise<Record<string, unknown[]>>} */
async function read(file) {
  if (file.size > MOST_BYTES) throw new Error(`The file is larger than ${MOST_BYTES >> 20} MB.`);
  let collection;
  try {
    collection = JSON.parse(await file.text());
  } catch {
    if (await isCollection(file)) throw new Error("The file is cut short or damaged.");
  }
  if (collection?.kind !== KIND)
    throw new Error("Export did not make this file. Load opens a PGN.");
  if (collection.version !== VERSION) throw new Error("A newer Tabiya made this file.");
  if (![collection.rules, collection.armies, collection.games].every(Array.isArray)) {
    throw new Error("The file is cut short or damaged.");
  }
  return collection;
}

/** Each of these resolves to whether the thing was new. @param {unknown} text */
async function addRules(text) {
  if (keptVariants().some((kept) => kept === text)) return false;
  const { variant } = await api.rules(new Blob([String(text)]));
  if (keptVariants().includes(variant)) return false;
  if (!keepVariant(variant, "")) throw new Error(NO_ROOM);
  return true;
}

/** @param {any} army */
async function addNewArmy(army) {
  const { name, text } = army ?? {};
  if (typeof name !== "string" || typeof text !== "string") throw new Error("it is damaged");
  // One whose name was taken has been given a number.
  const isNamesake = (/** @type {string} */ its) => [its, its.replace(/ \d+$/, "")].includes(name);
  if (savedArmies().some((known) => known.text === text && isNamesake(known.name))) return false;
  if (!addArmy({ name, text })) throw new Error(NO_ROOM);
  return true;
}

/** Whether what the rules do not vet has the right types. @param {Game} game */
function isSound({ id, saved, levels, clock, army, review, bottom }) {
  const texts = [id, ...(army ? [army.name, army.text] : [])];
  const numbers = [saved, levels.white ?? 1, levels.black ?? 1];
  if (clock) numbers.push(clock.initial, clock.increment);
  return (
    texts.every((text) => typeof text === "string") &&
    numbers.every(Number.isFinite) &&
    ["white", "black"].includes(bottom) &&
    (!review || Array.isArray(review.plies))
  );
}

/** @param {unknown} stored */
async function addGame(stored) {
  const game = fromStored(stored, null);
  if (!game || !isSound(game)) throw new Error("it is damaged");
  // Writing it out puts its variant, moves, notes and tags to the test.
  await toPgn(game);
  variantTitle(game.variant);
  const outcome = shelveCopy(game);
  if (outcome === "full") throw new Error(NO_ROOM);
  return outcome === "added";
}

/**
 * Adds all that it can.
 * @param {Blob} file
 * @returns {Promise<{summary: string, errors: string[]}>}
 */
export async function importCollection(file) {
  const [{ rules, armies, games }, errors] = [await read(file), /** @type {string[]} */ ([])];
  let known = 0;
  /** @type {(all: unknown[], noun: string, add: (one: unknown) => Promise<boolean>) => Promise<string>} */
  const addAll = async (all, noun, add) => {
    let added = 0;
    for (const [at, one] of all.entries()) {
      await add(one).then(
        (isNew) => (isNew ? added++ : known++),
        (error) => errors.push(`Left out ${noun} ${at + 1}: ${messageOf(error)}`),
      );
    }
    return counted(added, noun).replace("armys", "armies");
  };
  const ofRules = await addAll(rules, "rule file", addRules);
  const ofArmies = await addAll(armies, "army", addNewArmy);
  const ofGames = await addAll(games, "game", addGame);
  const rest = known > 0 ? ` ${known} ${known === 1 ? "was" : "were"} here already.` : "";
  return { summary: `Added ${ofGames}, ${ofArmies} and ${ofRules}.${rest}`, errors };
}
