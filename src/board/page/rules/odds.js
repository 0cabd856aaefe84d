// Odds: any game with drops, in which one side plays a man short.

/** @import { Side } from "../model.js" */

import * as api from "../api.js";
import { ROLES, SIDES, sideOf } from "../board/pieces.js";
import { capitalised, find, html } from "../dom.js";
import { readRuleFile, writeRuleFile } from "./file.js";
import { partSides, rulesOf, setStartingMen, startingMen } from "./men.js";

/** A rule file's name may take no more. */
const LONGEST_NAME_BYTES = 48;
/** Of the men that start on the board, custom gives up the f-pawn, or the queen's knight or rook. */
const FILES_GIVEN_FIRST = { pawn: "fabcdegh", piece: "abcdefgh" };

/** @type {(side: Side, letter: string) => string} */
const title = (side, letter) =>
  `${capitalised(side)} without ${letter === "Q" ? "the" : "a"} ${ROLES[letter]}`;

export function listOdds() {
  const options = SIDES.flatMap((side) =>
    [..."PNRQ"].map((letter) => html("option", { value: side[0] + letter }, title(side, letter))),
  );
  find("#choose-odds select").append(...options);
}

/** @type {(name: string, ending: string) => string} */
function fitted(name, ending) {
  const letters = [...name];
  while (new Blob([...letters, ending]).size > LONGEST_NAME_BYTES) letters.pop();
  return letters.join("") + ending;
}

/**
 * @param {string} variant
 * @param {string} piece the man that is given up, as in `wQ`
 * @returns {Promise<string>} the variant without it
 */
export async function withOdds(variant, piece) {
  const file = readRuleFile((await api.rules(new Blob([variant]))).file);
  const [side, letter] = [sideOf(piece), piece[1]];
  partSides(file);
  const [rules, men] = [rulesOf(file, side), startingMen(file)];
  const files = FILES_GIVEN_FIRST[letter === "P" ? "pawn" : "piece"];
  const [square] = [...men.keys()]
    .filter((at) => men.get(at) === piece)
    .sort((one, other) => files.indexOf(one[0]) - files.indexOf(other[0]));
  if (rules.army.includes(letter)) {
    rules.army = rules.army.replace(letter, "");
  } else if (men.delete(square)) {
    setStartingMen(file, men);
  } else {
    throw new Error(`${capitalised(side)} has no ${ROLES[letter]} to give up in this game`);
  }
  file.name = fitted(file.name, `, ${title(side, letter)}`);
  const lines = writeRuleFile(file).map(({ text }) => text);
  return (await api.rules(new Blob([lines.join("\n")]))).variant;
}
